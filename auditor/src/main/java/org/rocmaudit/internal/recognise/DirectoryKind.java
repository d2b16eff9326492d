package org.rocmaudit.internal.recognise;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import org.rocmaudit.internal.facts.SubjectKind;
import org.rocmaudit.internal.read.Content;
import org.rocmaudit.internal.read.cache.Blob;
import org.rocmaudit.internal.read.run.ReadTools;
import org.rocmaudit.internal.read.scan.DirectoryScanner;
import org.rocmaudit.internal.read.scan.Replay;

/** A local directory. */
final class DirectoryKind extends InputKind<Source.Named> {
    DirectoryKind() {
        super(Source.Named.class);
    }

    @Override
    boolean recognises(Source.Named source, Opening opening) {
        return source.name().isPath() && Files.isDirectory(opening.path());
    }

    @Override
    List<Content> read(Source.Named source, Opening opening) throws IOException {
        Path top = opening.path();
        boolean system = SystemKind.SIGNS.stream()
                .anyMatch(sign -> Files.exists(top.resolve(sign.substring(1)), LinkOption.NOFOLLOW_LINKS));
        boolean root = source.name().kindOr(system ? SubjectKind.ROOTFS : SubjectKind.TREE) == SubjectKind.ROOTFS;
        DirectoryScanner.Scan scan = scan(opening, path -> root && DirectoryScanner.isVirtual(path));
        Members members = Members.of(
                path -> Optional.of(scan.places().getOrDefault(path, top.resolve(path.substring(1))))
                        .filter(Files::exists)
                        .map(file -> Blob.of(file, opening.tools().progress()::advance)),
                opening.tools());
        return opening.replayedBy(Replay.ofDirectory(top, opening.tools().progress()::advance))
                .open(new Source.Folder(Source.Form.DIRECTORY, scan.entries(), members));
    }

    static DirectoryScanner.Scan scan(Opening opening, Predicate<String> foreign) throws IOException {
        Wanted wanted = opening.wanted();
        ReadTools tools = opening.tools();
        return DirectoryScanner.scan(
                opening.path(),
                new DirectoryScanner.Bounds(foreign, wanted::excludes, wanted.oneFileSystem()),
                tools.files(),
                tools.workers(),
                tools.progress()::advance);
    }
}
