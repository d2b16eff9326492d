package org.rocmaudit.internal.input.recognise;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayList;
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
import org.rocmaudit.internal.support.bytes.Cursor;
import org.rocmaudit.internal.support.bytes.Spool;
import org.rocmaudit.internal.support.compress.Compression;

/** What the bytes of a file or pipe can be, by their first ones. */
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
            return compressed(source, request);
        }
        if (TarReader.recognises(head)) {
            return tar(source, request);
        }
        if (source.is(Unopened.ZIP)) {
            return zip(source, request);
        }
        Optional<String> refusal = ArchiveFormats.byMagic(head)
                .or(() -> ArchiveFormats.byName(request.name().location()))
                .flatMap(DataRecogniser::refusal);
        if (refusal.isPresent()) {
            throw new BadInputException(refusal.get());
        }
        if (request.hasNoPrefix() && ChangesFile.recognises(head)) {
            return ChangesReader.read(source, request);
        }
        if (source.content().atEnd()) {
            throw new BadInputException("the input is empty");
        }
        // What is left of a cut package must not pass as a small static library.
        if (ChangesFile.isPackageName(request.name().location())
                || (head.limit() <= ArReader.MAGIC.length() && Binary.has(head, 0, ArReader.MAGIC))) {
            throw new BadInputException("truncated, or not a Debian package");
        }
        if (request.hasNoPrefix() && FileFormats.standsAlone(head)) {
            return loneFile(source, request);
        }
        throw new BadInputException(
                request.hasNoPrefix()
                        ? "not a package, .changes file, archive, image, ELF file or GPU code"
                        : "expected a directory or a tar archive");
    }

    private static Optional<String> refusal(Unopened format) {
        return Optional.ofNullable(
                switch (format) {
                    case RPM ->
                        "RPM packages are not read; audit its files with: rpm2archive - <FILE | rocm-audit check --at / -";
                    case SQUASHFS ->
                        "SquashFS images are not read; unpack it with 'unsquashfs -d DIR FILE', and audit the directory";
                    case APPTAINER ->
                        "Apptainer images are not read; unpack it with 'apptainer build --sandbox DIR FILE', and audit rootfs:DIR";
                    case OTHER_ARCHIVE -> format.description() + "; unpack it, and audit the directory";
                    default -> null;
                });
    }

    private static List<Content> compressed(Source.Data source, ReadRequest request) throws IOException {
        ReadRequest inner = request.withRereader(
                request.rereader().decompressed(request.files().context()));
        return request.files().context().decompressor().read(source.content(), content -> {
            Source.Data data = new Source.Data(content, null);
            ByteBuffer head = data.head();
            if (Compression.of(head) != Compression.NONE) {
                return inner.member("").open(data);
            }
            if (!TarReader.recognises(head)
                    && ArchiveFormats.byMagic(head).isEmpty()
                    && !FileFormats.standsAlone(head)) {
                throw new BadInputException(
                        "the compressed data is not a tar archive, or anything else that can be audited");
            }
            return inner.open(data);
        });
    }

    /** Where it lies in a file, the archives in it are only located, to be read later in parallel. */
    private static List<Content> tar(Source.Data source, ReadRequest outer) throws IOException {
        ReadRequest request =
                outer.withRereader(outer.rereader().asTar(outer.tools().limits()));
        Cursor tar = source.content();
        ReadTools tools = request.tools();
        List<Entry> entries = new ArrayList<>();
        if (tar.randomAccess().isEmpty()) {
            StreamedMembers members = new StreamedMembers(
                    request, request.hasNoPrefix() || request.name().prefix().isImage());
            TarReader.read(tar, tools.limits(), (entry, content) -> entries.add(members.read(entry, content)));
            return request.open(new Source.Folder(Source.Form.TAR, entries, members));
        }
        Map<String, Blob> files = new HashMap<>();
        TarReader.read(tar, tools.limits(), (entry, content) -> {
            Path file = source.file();
            long offset = tar.position();
            content.randomAccess()
                    .filter(any -> entry.type() == EntryType.FILE)
                    .ifPresent(bytes -> files.put(
                            entry.path(),
                            file == null
                                    ? Blob.uncached(() -> Cursor.over(bytes))
                                    : Blob.of(file, offset, bytes.size(), tools.progress()::advance)));
            entries.add(ArchiveScanner.member(entry, content, tools.files()));
        });
        return request.open(new Source.Folder(
                Source.Form.TAR, entries, Members.of(path -> Optional.ofNullable(files.get(path)), tools)));
    }

    /** Its directory comes last, so one that streams past is spooled. */
    private static List<Content> zip(Source.Data source, ReadRequest outer) throws IOException {
        ReadRequest request =
                outer.withRereader(outer.rereader().asZip(outer.tools().limits()));
        ReadTools tools = request.tools();
        return Spool.withRandomAccess(source.content(), tools.limits(), bytes -> {
            try (ZipReader zip = new ZipReader(bytes)) {
                Members members = Members.of(
                        path -> Optional.of(Blob.uncached(() -> zip.open(path))).filter(any -> zip.has(path)), tools);
                return request.open(
                        new Source.Folder(Source.Form.ZIP, zip.scan(tools.files(), tools.workers()), members));
            }
        });
    }

    /** One binary, or one file of GPU code. */
    private static List<Content> loneFile(Source.Data source, ReadRequest request) throws IOException {
        Path file = source.file();
        String name = file != null
                ? Names.of(file.getFileName())
                : PosixPath.name("/" + request.name().location());
        Entry entry = Spool.withRandomAccess(
                source.content(),
                request.tools().limits(),
                bytes -> request.files().scan("/" + name, Cursor.over(bytes)));
        return request.withRereader(request.rereader().named(entry.path())).loose(SubjectKind.FILE, List.of(entry));
    }
}
