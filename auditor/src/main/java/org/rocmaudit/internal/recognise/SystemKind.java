package org.rocmaudit.internal.recognise;

import java.util.Set;
import org.rocmaudit.internal.facts.SubjectKind;
import org.rocmaudit.internal.read.image.LayerStack;

/** Tells a root file system, or a layer of one, from a tree. */
final class SystemKind {
    static final Set<String> SIGNS =
            Set.of("/var/lib/dpkg/status", "/var/lib/dpkg/status.d", "/etc/os-release", "/etc/ld.so.cache");

    private SystemKind() {}

    static boolean isSign(String path) {
        return SIGNS.contains(path);
    }

    static SubjectKind guess(Source.Folder folder) {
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
