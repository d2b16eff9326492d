package org.rocmaudit.internal.judge.load.loader;

import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.rocmaudit.internal.model.facts.FileTree;
import org.rocmaudit.internal.model.facts.Node;
import org.rocmaudit.internal.model.facts.PosixPath;
import org.rocmaudit.internal.model.text.DataLine;
import org.rocmaudit.internal.model.text.Glob;

/** Reads the directories that ld.so.conf lists. ldconfig indexes them; ld.so itself never reads that file. */
final class LoaderConfig {
    private LoaderConfig() {}

    /** An input that is no whole system may lack ld.so.conf. Debian's includes all of ld.so.conf.d. */
    static List<String> directories(FileTree tree, boolean isWholeSystem) {
        Set<String> directories = new LinkedHashSet<>();
        Set<Node> seen = new HashSet<>();
        include("/etc/ld.so.conf", tree, directories, seen);
        if (!isWholeSystem) {
            include("/etc/ld.so.conf.d/*.conf", tree, directories, seen);
        }
        return List.copyOf(directories);
    }

    private static void include(String pattern, FileTree tree, Set<String> directories, Set<Node> seen) {
        String parent = PosixPath.parent(pattern);
        Glob glob = new Glob(PosixPath.name(pattern));
        for (Node file : tree.childrenOf(parent)) {
            if (!glob.matches(file.name()) || !seen.add(file)) {
                continue;
            }
            for (DataLine line : DataLine.parse(tree.text(file.path()).orElse(""))) {
                if (line.first().equals("include")) {
                    for (String next : line.from(1)) {
                        include(next.startsWith("/") ? next : PosixPath.join(parent, next), tree, directories, seen);
                    }
                } else if (line.first().startsWith("/")) {
                    directories.add(PosixPath.clean(String.join(" ", line.words())));
                }
            }
        }
    }
}
