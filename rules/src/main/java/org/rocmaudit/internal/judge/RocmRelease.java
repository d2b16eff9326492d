package org.rocmaudit.internal.judge;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.rocmaudit.internal.facts.FileTree;
import org.rocmaudit.internal.facts.Node;
import org.rocmaudit.internal.text.Words;

/** The ROCm release in a tree. HIP's own version number differs from it, so it is not used. */
public final class RocmRelease {
    private static final Pattern PREFIX = Pattern.compile("/opt/rocm(?:-|/core-)([0-9]+(?:\\.[0-9]+)+)");

    private RocmRelease() {}

    public static Optional<String> of(FileTree tree) {
        List<Node> prefixes = new ArrayList<>();
        for (Node vendor : tree.find("/opt").map(Node::children).orElse(List.of())) {
            if (vendor.name().startsWith("rocm")) {
                prefixes.add(vendor);
                vendor.children().stream()
                        .filter(node -> node.name().startsWith("core-"))
                        .forEach(prefixes::add);
            }
        }
        prefixes.add(tree.root());
        Set<String> releases = new TreeSet<>();
        for (Node prefix : prefixes) {
            if (prefix.isDirectory() && (prefix.isRoot() || prefix.origin().judged())) {
                Matcher named = PREFIX.matcher(prefix.path());
                tree.text(prefix + "/.info/version")
                        .flatMap(text -> Words.split(text).stream().findFirst())
                        .or(() -> named.matches() ? Optional.of(named.group(1)) : Optional.empty())
                        .ifPresent(releases::add);
            }
        }
        return releases.isEmpty() ? Optional.empty() : Optional.of(String.join(", ", releases));
    }
}
