package org.rocmaudit.internal.input.recognise;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import org.rocmaudit.internal.input.Content;
import org.rocmaudit.internal.input.cache.Blob;
import org.rocmaudit.internal.input.deb.DebPackage;
import org.rocmaudit.internal.input.deb.DebReader;
import org.rocmaudit.internal.input.image.Registry;
import org.rocmaudit.internal.input.run.ReadTools;
import org.rocmaudit.internal.input.scan.DirectoryScanner;
import org.rocmaudit.internal.input.scan.Rereader;
import org.rocmaudit.internal.model.facts.SubjectKind;
import org.rocmaudit.internal.support.BadInputException;
import org.rocmaudit.internal.support.Names;
import org.rocmaudit.internal.support.bytes.Cursor;

/** What a name on the command line can stand for. */
final class NameRecogniser {
    private NameRecogniser() {}

    static List<Content> read(InputName name, ReadRequest request) throws IOException {
        if (name.prefix() == InputName.Prefix.REGISTRY) {
            return List.of(new Content.Layered(
                    name.shown(), Registry.pull(name.location(), request.scope().platform(), request.tools())));
        }
        if (request.hasNoPrefix() && Files.isRegularFile(request.path().resolve("DEBIAN/control"))) {
            return stagedPackage(request);
        }
        return name.isPath() && Files.isDirectory(request.path())
                ? directory(name, request)
                : fileOrPipe(name, request);
    }

    /** A directory such as debian/libfoo1, once dh_gencontrol has run. */
    private static List<Content> stagedPackage(ReadRequest request) throws IOException {
        Path postinst = request.path().resolve("DEBIAN/postinst");
        return List.of(new Content.Packaged(
                new DebPackage(
                        DebReader.parseControl(Files.readAllBytes(request.path().resolve("DEBIAN/control"))),
                        Files.isRegularFile(postinst) ? Names.decode(Files.readAllBytes(postinst)) : "",
                        scan(request, "/DEBIAN"::equals).entries()),
                Rereader.ofDirectory(request.path(), request.tools().progress()::advance)));
    }

    private static List<Content> directory(InputName name, ReadRequest request) throws IOException {
        Path top = request.path();
        boolean system = FolderRecogniser.SYSTEM_MARKERS.stream()
                .anyMatch(sign -> Files.exists(top.resolve(sign.substring(1)), LinkOption.NOFOLLOW_LINKS));
        boolean root = name.kindOr(system ? SubjectKind.ROOTFS : SubjectKind.TREE) == SubjectKind.ROOTFS;
        DirectoryScanner.Scan scan = scan(request, path -> root && DirectoryScanner.isVirtual(path));
        Members members = Members.of(
                path -> Optional.of(scan.places().getOrDefault(path, Names.below(top, path)))
                        .filter(Files::exists)
                        .map(file -> Blob.of(file, request.tools().progress()::advance)),
                request.tools());
        return request.withRereader(Rereader.ofDirectory(top, request.tools().progress()::advance))
                .open(new Source.Folder(Source.Form.DIRECTORY, scan.entries(), members));
    }

    private static DirectoryScanner.Scan scan(ReadRequest request, Predicate<String> foreign) throws IOException {
        ReadScope scope = request.scope();
        ReadTools tools = request.tools();
        return DirectoryScanner.scan(
                request.path(),
                new DirectoryScanner.Bounds(foreign, scope::excludes, scope.oneFileSystem()),
                tools.files(),
                tools.workers(),
                tools.progress()::advance);
    }

    private static List<Content> fileOrPipe(InputName name, ReadRequest request) throws IOException {
        if (name.location().isEmpty()) {
            throw new BadInputException("it names no path");
        }
        if (!name.isPath()) {
            return request.open(new Source.Data(Cursor.over(request.standardInput()), null));
        }
        Path path = request.path();
        if (Files.isRegularFile(path)) {
            ReadRequest ofFile =
                    request.withRereader(Rereader.ofFile(path, request.tools().progress()::advance));
            return request.tools().readFile(path, content -> ofFile.open(new Source.Data(content, path)));
        }
        try (InputStream pipe = Files.newInputStream(path)) {
            return request.open(new Source.Data(Cursor.over(pipe), null));
        }
    }
}
