package org.rocmaudit.internal.model.subject;

import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.rocmaudit.internal.model.facts.FileTree;
import org.rocmaudit.internal.model.facts.Node;
import org.rocmaudit.internal.model.text.Glob;

/**
 * What the user says of the system on which the input will run.
 *
 * @param libraries patterns for the libraries that the system provides, from --system-lib
 * @param hasUsualLibraries whether it also has the libraries of any Linux system, and those of GPU drivers
 * @param glibc the oldest release that it may have
 * @param opens what the input's files open there at run time
 */
public record HostSystem(
        List<Glob> libraries,
        boolean hasUsualLibraries,
        List<String> libraryPath,
        @Nullable String glibc,
        List<Opens> opens) {
    public static final HostSystem USUAL = new HostSystem(List.of(), true, List.of(), null, List.of());

    /** One --opens option: the files that match {@code opener} open those that match {@code opened}. */
    public record Opens(Glob opener, Glob opened) {
        /** The files that a pattern names, matched as for --without. Broken links are left out. */
        public static List<Node> matches(Glob pattern, FileTree tree) {
            Node literal = pattern.pattern().startsWith("/")
                    ? tree.find(pattern.pattern()).orElse(null)
                    : null;
            Stream<Node> named = literal != null
                    ? Stream.of(literal)
                    : tree.nodes().stream().filter(node -> pattern.matchesPath(node.path()));
            return named.filter(node -> tree.find(node.path()).isPresent()).toList();
        }
    }

    public HostSystem withGlibc(@Nullable String release) {
        return new HostSystem(libraries, hasUsualLibraries, libraryPath, release, opens);
    }
}
