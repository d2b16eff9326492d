package org.rocmaudit.internal.recognise;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.rocmaudit.internal.io.Names;
import org.rocmaudit.internal.read.Content;
import org.rocmaudit.internal.read.deb.DebPackage;
import org.rocmaudit.internal.read.deb.DebReader;
import org.rocmaudit.internal.read.scan.Replay;

/** A directory such as debian/libfoo1, once dh_gencontrol has run. */
final class StagedPackageKind extends InputKind<Source.Named> {
    StagedPackageKind() {
        super(Source.Named.class);
    }

    @Override
    boolean recognises(Source.Named source, Opening opening) {
        return opening.isGuessing() && Files.isRegularFile(opening.path().resolve("DEBIAN/control"));
    }

    @Override
    List<Content> read(Source.Named source, Opening opening) throws IOException {
        Path postinst = opening.path().resolve("DEBIAN/postinst");
        return List.of(new Content.Packaged(
                new DebPackage(
                        DebReader.parseControl(Files.readAllBytes(opening.path().resolve("DEBIAN/control"))),
                        Files.isRegularFile(postinst) ? Names.decode(Files.readAllBytes(postinst)) : "",
                        DirectoryKind.scan(opening, "/DEBIAN"::equals).entries()),
                Replay.ofDirectory(opening.path(), opening.tools().progress()::advance)));
    }
}
