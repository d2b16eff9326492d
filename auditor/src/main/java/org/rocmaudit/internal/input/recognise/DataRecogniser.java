package org.rocmaudit.internal.input.recognise;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.rocmaudit.internal.input.Content;
import org.rocmaudit.internal.input.cache.Blob;
import org.rocmaudit.internal.input.deb.ChangesFile;
import org.rocmaudit.internal.input.deb.DebReader;
import org.rocmaudit.internal.input.run.ReadTools;
import org.rocmaudit.internal.input.scan.ArReader;
import org.rocmaudit.internal.input.scan.ArchiveFormats;
import org.rocmaudit.internal.input.scan.ArchiveScanner;
import org.rocmaudit.internal.input.scan.FileFormats;
import org.rocmaudit.internal.input.scan.TarReader;
import org.rocmaudit.internal.input.scan.ZipReader;
import org.rocmaudit.internal.model.facts.Entry;
import org.rocmaudit.internal.model.facts.EntryType;
import org.rocmaudit.internal.model.facts.PosixPath;
import org.rocmaudit.internal.model.facts.SubjectKind;
import org.rocmaudit.internal.model.facts.Unopened;
import org.rocmaudit.internal.support.BadInputException;
import org.rocmaudit.internal.support.Names;
import org.rocmaudit.internal.support.bytes.Binary;
import org.rocmaudit.internal.support.bytes.Bytes;
import org.rocmaudit.internal.support.bytes.Cursor;
import org.rocmaudit.internal.support.bytes.Spool;
import org.rocmaudit.internal.support.compress.Compression;

/** Tells from the first bytes of a file or pipe what it is, and reads it or unwraps one level of it. */
final class DataRecogniser {
    private DataRecogniser() {}

    static List<Content> read(Source.Data source, ReadRequest request) throws IOException {
        ByteBuffer head = source.head();
        if (source.is(Unopened.PACKAGE)) {
            return List.of(new Content.Packaged(
                    DebReader.read(source.content(), request.files()),
                    request.rereader().asPackage(request.files().context())));
        }
        if (Compression.of(head) != Compression.NONE) {
            return readCompressed(source, request);
        }
        if (TarReader.recognises(head)) {
            return readTar(source, request);
        }
        if (source.is(Unopened.ZIP)) {
            return readZip(source, request);
        }
        Unopened format = ArchiveFormats.byMagic(head)
                .or(() -> ArchiveFormats.byName(request.name().location()))
                .orElse(null);
        if (format != null) {
            refuseIfUnsupported(format);
        }
        if (request.hasNoPrefix() && ChangesFile.recognises(head)) {
            return ChangesReader.read(source, request);
        }
        if (source.content().atEnd()) {
            throw new BadInputException("the input is empty");
        }
        // Packages and static libraries are both ar archives, so a truncated package could pass for a library.
        if (ChangesFile.isPackageName(request.name().location())
                || (head.limit() <= ArReader.MAGIC.length() && Binary.has(head, 0, ArReader.MAGIC))) {
            throw new BadInputException("truncated, or not a Debian package");
        }
        if (request.hasNoPrefix() && FileFormats.standsAlone(head)) {
            return readSingleFile(source, request);
        }
        if (Binary.has(head, 0, "MZ")) {
            throw new BadInputException("a Windows binary, which is not checked");
        }
        throw new BadInputException(
                request.hasNoPrefix()
                        ? "not a package, .changes file, archive, image, ELF file or GPU code"
                        : "expected a directory or a tar archive");
    }

    private static void refuseIfUnsupported(Unopened format) throws BadInputException {
        String advice =
                switch (format) {
                    case RPM ->
                        "RPM packages are not read; audit its files with: rpm2archive - <FILE | rocm-audit check layer:-";
                    case SQUASHFS ->
                        "SquashFS images are not read; unpack it with 'unsquashfs -d DIR FILE', and audit the directory";
                    case APPTAINER ->
                        "Apptainer images are not read; unpack it with 'apptainer build --sandbox DIR FILE', and audit rootfs:DIR";
                    case OTHER_ARCHIVE -> format.description() + "; unpack it, and audit the directory";
                    default -> null;
                };
        if (advice != null) {
            throw new BadInputException(advice);
        }
    }

    private static List<Content> readCompressed(Source.Data source, ReadRequest request) throws IOException {
        ReadRequest inner = request.withRereader(
                request.rereader().decompressed(request.files().context()));
        return request.files().context().decompressor().read(source.content(), content -> {
            Source.Data data = new Source.Data(content, null);
            ByteBuffer head = data.head();
            if (Compression.of(head) != Compression.NONE) {
                return inner.deeper().open(data);
            }
            boolean recognised = TarReader.recognises(head)
                    || ArchiveFormats.byMagic(head).isPresent()
                    || FileFormats.standsAlone(head);
            if (!recognised) {
                throw new BadInputException(
                        "the compressed data is not a tar archive, or anything else that can be audited");
            }
            return inner.open(data);
        });
    }

    private static List<Content> readTar(Source.Data source, ReadRequest outer) throws IOException {
        ReadRequest request =
                outer.withRereader(outer.rereader().asTar(outer.tools().limits()));
        boolean seekable = source.content().randomAccess().isPresent();
        return request.open(
                seekable ? scanSeekableTar(source, request.tools()) : StreamedMembers.scan(source.content(), request));
    }

    /** Only notes where each file lies, so that the archives among them can be read later, in parallel. */
    private static Source.Folder scanSeekableTar(Source.Data source, ReadTools tools) throws IOException {
        Cursor tar = source.content();
        Path file = source.file();
        Map<String, Blob> blobs = new HashMap<>();
        ArchiveScanner scanner = new ArchiveScanner((entry, content) -> {
            Bytes bytes = content.randomAccess().orElse(null);
            if (bytes != null && entry.type() == EntryType.FILE) {
                Blob blob = file == null
                        ? Blob.uncached(() -> Cursor.over(bytes))
                        : Blob.of(file, tar.position(), bytes.size(), tools.progress()::advance);
                blobs.put(entry.path(), blob);
            }
            return tools.files().member(entry, content);
        });
        List<Entry> entries = scanner.scan(tar, tools.limits());
        return new Source.Folder(
                Source.Form.TAR, entries, Members.of(path -> Optional.ofNullable(blobs.get(path)), tools));
    }

    /** A zip's directory comes last, so a zip from a stream is copied first. */
    private static List<Content> readZip(Source.Data source, ReadRequest outer) throws IOException {
        ReadRequest request =
                outer.withRereader(outer.rereader().asZip(outer.tools().limits()));
        ReadTools tools = request.tools();
        return Spool.withRandomAccess(source.content(), tools.limits(), bytes -> {
            try (ZipReader zip = new ZipReader(bytes)) {
                Members members = Members.of(
                        path -> zip.has(path) ? Optional.of(Blob.uncached(() -> zip.open(path))) : Optional.empty(),
                        tools);
                return request.open(
                        new Source.Folder(Source.Form.ZIP, zip.scan(tools.files(), tools.workers()), members));
            }
        });
    }

    /** One binary, or one file of GPU code. */
    private static List<Content> readSingleFile(Source.Data source, ReadRequest request) throws IOException {
        Path file = source.file();
        String name = file != null
                ? Names.of(file.getFileName())
                : PosixPath.name(request.name().location());
        Entry entry = file != null
                ? request.tools()
                        .disk()
                        .read("/" + name, file.toRealPath(), source.content().length())
                : Spool.withRandomAccess(
                        source.content(),
                        request.tools().limits(),
                        bytes -> request.files().scan("/" + name, Cursor.over(bytes)));
        return request.withRereader(request.rereader().named(entry.path())).loose(SubjectKind.FILE, List.of(entry));
    }
}
