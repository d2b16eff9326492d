package org.rocmaudit.internal.recognise;

import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.rocmaudit.internal.facts.Entry;
import org.rocmaudit.internal.facts.EntryType;
import org.rocmaudit.internal.facts.SubjectKind;
import org.rocmaudit.internal.io.BadInputException;
import org.rocmaudit.internal.io.Binary;
import org.rocmaudit.internal.io.Cursor;
import org.rocmaudit.internal.io.Names;
import org.rocmaudit.internal.io.compress.Compression;
import org.rocmaudit.internal.read.Content;
import org.rocmaudit.internal.read.deb.ChangesFile;
import org.rocmaudit.internal.read.deb.DebReader;
import org.rocmaudit.internal.read.image.ImageArchive;
import org.rocmaudit.internal.read.image.ImageChoice;
import org.rocmaudit.internal.read.image.ImageReader;
import org.rocmaudit.internal.read.image.LayerStack;
import org.rocmaudit.internal.read.image.Registry;
import org.rocmaudit.internal.read.run.ReadTools;
import org.rocmaudit.internal.read.scan.ArReader;
import org.rocmaudit.internal.read.scan.ArchiveScanner;
import org.rocmaudit.internal.read.scan.DirectoryScanner;
import org.rocmaudit.internal.read.scan.FileScanner;
import org.rocmaudit.internal.read.scan.TarReader;
import org.rocmaudit.internal.text.Words;

/** Recognises each input by its content and reads it. One that fails does not stop the others. */
public final class InputReader {
    private static final int HEAD = 1024;

    private final ReadTools reader;
    private final Path workingDirectory;
    private final InputStream standardInput;
    private final String platform;
    private final PackageFiles packages;
    private final Consumer<String> notices;

    public InputReader(
            ReadTools reader,
            Path workingDirectory,
            InputStream standardInput,
            String platform,
            Consumer<String> notices) {
        this.notices = notices;
        this.reader = reader;
        this.workingDirectory = workingDirectory;
        this.standardInput = standardInput;
        this.platform = platform;
        this.packages = new PackageFiles(reader);
    }

    public List<Content> readAll(List<String> inputs) throws IOException {
        List<InputName> names = inputs.stream()
                .map(text -> InputName.parse(text, workingDirectory))
                .toList();
        names.forEach(name -> reader.progress().expect(size(name)));
        return reader.workers().map(names, this::size, this::readOrFail).stream()
                .flatMap(List::stream)
                .toList();
    }

    private long size(InputName name) {
        Path path = workingDirectory.resolve(name.place());
        return Files.isRegularFile(path) ? path.toFile().length() : 0;
    }

    private List<Content> readOrFail(InputName name) {
        try {
            return read(name);
        } catch (IOException e) {
            SubjectKind guess = ChangesFile.isPackageName(name.place()) ? SubjectKind.PACKAGE : SubjectKind.FILE;
            return List.of(Content.Failed.of(name.shown(), name.kindOr(guess), e));
        }
    }

    private List<Content> read(InputName name) throws IOException {
        if (name.prefix() == InputName.Prefix.REGISTRY) {
            return List.of(new Content.Layered(name.shown(), Registry.pull(name.place(), platform, reader)));
        }
        if (name.place().isEmpty()) {
            throw new BadInputException("it names no path");
        }
        if (name.place().equals("-")) {
            return readStream(name, Cursor.over(standardInput), null);
        }
        Path path = workingDirectory.resolve(name.place());
        if (Files.isDirectory(path)) {
            return readDirectory(name, path);
        }
        if (Files.isRegularFile(path)) {
            return reader.readFile(path, file -> readStream(name, file, path));
        }
        try (InputStream pipe = Files.newInputStream(path)) {
            return readStream(name, Cursor.over(pipe), null);
        }
    }

    private List<Content> readDirectory(InputName name, Path directory) throws IOException {
        boolean guessing = name.prefix() == InputName.Prefix.NONE;
        if (name.prefix().isImage() || (guessing && Files.exists(directory.resolve("oci-layout")))) {
            return List.of(new Content.Layered(name.shown(), ImageReader.ofDirectory(directory, reader, choice(name))));
        }
        if (guessing && Files.isRegularFile(directory.resolve("DEBIAN/control"))) {
            return List.of(packages.staged(directory));
        }
        boolean system =
                isSystem(path -> Files.exists(directory.resolve(path.substring(1)), LinkOption.NOFOLLOW_LINKS));
        SubjectKind kind = name.kindOr(system ? SubjectKind.ROOTFS : SubjectKind.TREE);
        List<String> debs = guessing && !system ? PackageFiles.listIn(directory) : List.of();
        if (!debs.isEmpty()) {
            int others = requireNonNullElse(directory.toFile().list(), new String[0]).length - debs.size();
            if (others > 0) {
                notices.accept(name.shown() + ": taken as " + Words.count(debs.size(), "package") + ", with "
                        + Words.count(others, "other entry") + " not read (tree:" + name.shown() + " audits those)");
            }
            return packages.readAll(name.shown(), directory, debs);
        }
        List<Entry> entries = DirectoryScanner.scan(
                directory,
                path -> kind == SubjectKind.ROOTFS && DirectoryScanner.isVirtual(path),
                reader.files(),
                reader.workers(),
                reader.progress()::advance);
        // Packages further down, as in a pool, are what is meant only where there is nothing else to audit.
        List<String> nested = entries.stream()
                .map(entry -> entry.path().substring(1))
                .filter(ChangesFile::isPackageName)
                .toList();
        if (guessing && !system && !nested.isEmpty() && entries.stream().allMatch(entry -> entry.facts() == null)) {
            return packages.readAll(name.shown(), directory, nested);
        }
        return List.of(loose(name, kind, entries));
    }

    private static boolean isSystem(Predicate<String> exists) {
        return Stream.of("/var/lib/dpkg/status", "/var/lib/dpkg/status.d", "/etc/os-release", "/etc/ld.so.cache")
                .anyMatch(exists);
    }

    private List<Content> readStream(InputName name, Cursor source, @Nullable Path file) throws IOException {
        ByteBuffer head = source.peek(HEAD);
        if (!head.hasRemaining()) {
            throw new BadInputException("the input is empty");
        }
        boolean compressed = Compression.of(head) != Compression.NONE;
        if (ArReader.isPackage(head)) {
            return List.of(new Content.Packaged(DebReader.read(source, reader.files())));
        }
        if (compressed || TarReader.recognises(head)) {
            return List.of(readTar(name, source, compressed ? null : file));
        }
        boolean zip = Binary.has(head, 0, "PK\3\4") || Binary.has(head, 0, "PK\5\6");
        if (name.prefix() != InputName.Prefix.NONE && !zip) {
            throw new BadInputException("expected a directory or a tar archive");
        }
        if (file == null) {
            throw new BadInputException("only a package or a tar archive can be read from a pipe");
        }
        if (zip) {
            return List.of(loose(name, SubjectKind.TREE, ArchiveScanner.zip(file, reader.files(), reader.workers())));
        }
        if (FileScanner.recognises(head)) {
            return List.of(loneFile(name, source, file));
        }
        if (ChangesFile.recognises(head)) {
            return packages.readChanges(
                    name.shown(), file, Names.ofTextFile(reader.limits().readAll(source, "the file")));
        }
        throw new BadInputException("not a package, .changes file, archive, image, ELF file or GPU code");
    }

    private Content loneFile(InputName name, Cursor source, Path file) throws IOException {
        // What is left of a cut package must not pass as a small static library.
        if (ChangesFile.isPackageName(name.place())
                || (source.length() <= ArReader.MAGIC.length() && Binary.has(source.peek(8), 0, ArReader.MAGIC))) {
            throw new BadInputException("truncated, or not a Debian package");
        }
        Entry entry = reader.files().scan("/" + Names.of(file.getFileName()), source);
        return new Content.Loose(name.shown(), SubjectKind.FILE, List.of(entry));
    }

    private Content readTar(InputName name, Cursor source, @Nullable Path seekable) throws IOException {
        ImageArchive archive = reader.files().context().decompressor().read(source, tar -> {
            if (!TarReader.recognises(tar.peek(HEAD))) {
                throw new BadInputException("the compressed data is not a tar archive");
            }
            return ImageArchive.read(tar, seekable, reader);
        });
        if (name.prefix().isImage() || (name.prefix() == InputName.Prefix.NONE && archive.isImage())) {
            return new Content.Layered(name.shown(), archive.image(choice(name)));
        }
        List<Entry> entries = archive.entries();
        SubjectKind guess = SubjectKind.TREE;
        if (entries.stream().anyMatch(LayerStack::isWhiteout)) {
            guess = SubjectKind.LAYER;
        } else if (isSystem(
                path -> entries.stream().anyMatch(entry -> entry.path().equals(path)))) {
            // An upper layer may hold dpkg's status too, but no shell or C library.
            boolean whole = entries.stream()
                    .anyMatch(entry ->
                            entry.path().endsWith("/libc.so.6") || entry.path().endsWith("/os-release"));
            guess = whole ? SubjectKind.ROOTFS : SubjectKind.LAYER;
        }
        return loose(name, name.kindOr(guess), entries);
    }

    private static Content loose(InputName name, SubjectKind kind, List<Entry> entries) throws BadInputException {
        if (entries.stream().allMatch(entry -> entry.type() == EntryType.DIRECTORY)) {
            throw new BadInputException("the input is empty: it holds no file");
        }
        return new Content.Loose(name.shown(), kind, entries);
    }

    private ImageChoice choice(InputName name) {
        return new ImageChoice(name.reference(), platform);
    }
}
