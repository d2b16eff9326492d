package org.rocmaudit.internal.input.recognise;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.LongConsumer;
import java.util.function.Predicate;
import org.rocmaudit.internal.input.Content;
import org.rocmaudit.internal.input.cache.Blob;
import org.rocmaudit.internal.input.deb.DebPackage;
import org.rocmaudit.internal.input.deb.DebReader;
import org.rocmaudit.internal.input.deb.Stanza;
import org.rocmaudit.internal.input.image.Image;
import org.rocmaudit.internal.input.image.Registry;
import org.rocmaudit.internal.input.run.ReadTools;
import org.rocmaudit.internal.input.scan.DirectoryRereader;
import org.rocmaudit.internal.input.scan.DirectoryScanner;
import org.rocmaudit.internal.input.scan.Rereader;
import org.rocmaudit.internal.model.facts.SubjectKind;
import org.rocmaudit.internal.support.BadInputException;
import org.rocmaudit.internal.support.Names;
import org.rocmaudit.internal.support.bytes.Cursor;
import org.rocmaudit.internal.support.files.HostFiles;

/** The first step of recognising an input: is its name a registry reference, a directory, a file or a pipe? */
final class NameRecogniser {
    private NameRecogniser() {}

    static List<Content> read(ReadRequest request) throws IOException {
        InputName name = request.name();
        if (name.prefix() == InputName.Prefix.REGISTRY) {
            Image image = Registry.pull(name.location(), request.scope().platform(), request.tools());
            return List.of(new Content.Layered(name.shown(), image));
        }
        if (request.hasNoPrefix() && Files.isRegularFile(request.path().resolve("DEBIAN/control"))) {
            return List.of(readStagedPackage(request));
        }
        return request.isDirectory() ? readDirectory(request) : readFileOrPipe(request);
    }

    /** A directory such as debian/libfoo1, once dh_gencontrol has run. */
    private static Content readStagedPackage(ReadRequest request) throws IOException {
        Path top = request.path();
        Stanza control = DebReader.parseControl(HostFiles.readAllBytes(top.resolve("DEBIAN/control")));
        Path script = top.resolve("DEBIAN/postinst");
        String postinst = Files.isRegularFile(script) ? Names.decode(HostFiles.readAllBytes(script)) : "";
        DebPackage deb = new DebPackage(
                control, postinst, scan(request, "/DEBIAN"::equals).entries());
        return new Content.Packaged(
                deb, new DirectoryRereader(top, request.tools().progress()::advance));
    }

    private static List<Content> readDirectory(ReadRequest request) throws IOException {
        Path top = request.path();
        LongConsumer progress = request.tools().progress()::advance;
        // A system has to be known before the scan, so that what is mounted on its /proc or /run is never read.
        boolean hasMarker = FolderRecogniser.SYSTEM_MARKERS.stream()
                .anyMatch(marker -> Files.exists(top.resolve(marker.substring(1)), LinkOption.NOFOLLOW_LINKS));
        SubjectKind kind = request.name().kindOr(hasMarker ? SubjectKind.ROOTFS : SubjectKind.TREE);
        DirectoryScanner.Scan scan =
                scan(request, kind == SubjectKind.ROOTFS ? DirectoryScanner.mountedAtRunTime(top) : path -> false);
        Function<String, Optional<Blob>> files = path -> {
            Path file = scan.places().getOrDefault(path, Names.below(top, path));
            return Files.exists(file) ? Optional.of(Blob.of(file, progress)) : Optional.empty();
        };
        return request.withRereader(new DirectoryRereader(top, progress))
                .open(new Source.Folder(Source.Form.DIRECTORY, scan.entries(), Members.of(files, request.tools())));
    }

    private static DirectoryScanner.Scan scan(ReadRequest request, Predicate<String> skipped) throws IOException {
        ReadScope scope = request.scope();
        ReadTools tools = request.tools();
        DirectoryScanner.Bounds bounds = new DirectoryScanner.Bounds(skipped, scope::excludes, scope.oneFileSystem());
        return DirectoryScanner.scan(request.path(), bounds, tools.files(), tools.workers(), tools.progress()::advance);
    }

    private static List<Content> readFileOrPipe(ReadRequest request) throws IOException {
        if (request.name().location().isEmpty()) {
            throw new BadInputException("it names no path");
        }
        if (!request.name().isPath()) {
            return request.open(new Source.Data(Cursor.over(request.reader().standardInput()), null));
        }
        Path path = request.path();
        if (Files.isRegularFile(path)) {
            ReadRequest ofFile =
                    request.withRereader(Rereader.ofFile(path, request.tools().progress()::advance));
            return request.tools().readFile(path, content -> ofFile.open(new Source.Data(content, path)));
        }
        try (InputStream pipe = HostFiles.newInputStream(path)) {
            return request.open(new Source.Data(Cursor.over(pipe), null));
        }
    }
}
