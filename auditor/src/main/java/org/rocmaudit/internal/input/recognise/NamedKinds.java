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
final class NamedKinds {
    private NamedKinds() {}

    static List<Content> read(InputName name, ReadRequest opening) throws IOException {
        if (name.prefix() == InputName.Prefix.REGISTRY) {
            return List.of(new Content.Layered(
                    name.shown(), Registry.pull(name.place(), opening.wanted().platform(), opening.tools())));
        }
        if (opening.isGuessing() && Files.isRegularFile(opening.path().resolve("DEBIAN/control"))) {
            return stagedPackage(opening);
        }
        return name.isPath() && Files.isDirectory(opening.path())
                ? directory(name, opening)
                : fileOrPipe(name, opening);
    }

    /** A directory such as debian/libfoo1, once dh_gencontrol has run. */
    private static List<Content> stagedPackage(ReadRequest opening) throws IOException {
        Path postinst = opening.path().resolve("DEBIAN/postinst");
        return List.of(new Content.Packaged(
                new DebPackage(
                        DebReader.parseControl(Files.readAllBytes(opening.path().resolve("DEBIAN/control"))),
                        Files.isRegularFile(postinst) ? Names.decode(Files.readAllBytes(postinst)) : "",
                        scan(opening, "/DEBIAN"::equals).entries()),
                Rereader.ofDirectory(opening.path(), opening.tools().progress()::advance)));
    }

    private static List<Content> directory(InputName name, ReadRequest opening) throws IOException {
        Path top = opening.path();
        boolean system = FolderKinds.SYSTEM_SIGNS.stream()
                .anyMatch(sign -> Files.exists(top.resolve(sign.substring(1)), LinkOption.NOFOLLOW_LINKS));
        boolean root = name.kindOr(system ? SubjectKind.ROOTFS : SubjectKind.TREE) == SubjectKind.ROOTFS;
        DirectoryScanner.Scan scan = scan(opening, path -> root && DirectoryScanner.isVirtual(path));
        Members members = Members.of(
                path -> Optional.of(scan.places().getOrDefault(path, Names.below(top, path)))
                        .filter(Files::exists)
                        .map(file -> Blob.of(file, opening.tools().progress()::advance)),
                opening.tools());
        return opening.replayedBy(Rereader.ofDirectory(top, opening.tools().progress()::advance))
                .open(new Source.Folder(Source.Form.DIRECTORY, scan.entries(), members));
    }

    private static DirectoryScanner.Scan scan(ReadRequest opening, Predicate<String> foreign) throws IOException {
        ReadScope wanted = opening.wanted();
        ReadTools tools = opening.tools();
        return DirectoryScanner.scan(
                opening.path(),
                new DirectoryScanner.Bounds(foreign, wanted::excludes, wanted.oneFileSystem()),
                tools.files(),
                tools.workers(),
                tools.progress()::advance);
    }

    private static List<Content> fileOrPipe(InputName name, ReadRequest opening) throws IOException {
        if (name.place().isEmpty()) {
            throw new BadInputException("it names no path");
        }
        if (!name.isPath()) {
            return opening.open(new Source.Data(Cursor.over(opening.standardInput()), null));
        }
        Path path = opening.path();
        if (Files.isRegularFile(path)) {
            ReadRequest ofFile =
                    opening.replayedBy(Rereader.ofFile(path, opening.tools().progress()::advance));
            return opening.tools().readFile(path, content -> ofFile.open(new Source.Data(content, path)));
        }
        try (InputStream pipe = Files.newInputStream(path)) {
            return opening.open(new Source.Data(Cursor.over(pipe), null));
        }
    }
}
