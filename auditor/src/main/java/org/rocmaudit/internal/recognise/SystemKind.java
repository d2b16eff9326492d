package org.rocmaudit.internal.recognise;

import java.io.IOException;
import java.util.List;
import java.util.Set;
import org.rocmaudit.internal.facts.SubjectKind;
import org.rocmaudit.internal.read.Content;
import org.rocmaudit.internal.read.image.LayerStack;

/** A root file system or a layer of one, or whatever else a prefix says. The archives in it stay closed. */
final class SystemKind extends InputKind<Source.Folder> {
    static final Set<String> SIGNS =
            Set.of("/var/lib/dpkg/status", "/var/lib/dpkg/status.d", "/etc/os-release", "/etc/ld.so.cache");

    SystemKind() {
        super(Source.Folder.class);
    }

    static boolean isSign(String path) {
        return SIGNS.contains(path);
    }

    @Override
    boolean recognises(Source.Folder folder, Opening opening) {
        return !opening.isGuessing() || guess(folder) != SubjectKind.TREE;
    }

    @Override
    List<Content> read(Source.Folder folder, Opening opening) throws IOException {
        return opening.loose(opening.name().kindOr(guess(folder)), folder.entries());
    }

    private static SubjectKind guess(Source.Folder folder) {
        boolean tar = folder.form() == Source.Form.TAR;
        if (tar && folder.entries().stream().anyMatch(LayerStack::isWhiteout)) {
            return SubjectKind.LAYER;
        }
        if (folder.form() == Source.Form.ZIP || !folder.has(SystemKind::isSign)) {
            return SubjectKind.TREE;
        }
        // An upper layer may hold dpkg's status too, and an extract its status.d, but neither a C library.
        boolean onlyStatusFiles = !folder.has(path -> isSign(path) && !path.endsWith("/status.d"));
        return (!tar && !onlyStatusFiles)
                        || folder.has(path -> path.endsWith("/libc.so.6") || path.endsWith("/os-release"))
                ? SubjectKind.ROOTFS
                : SubjectKind.LAYER;
    }
}
