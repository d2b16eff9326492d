package org.rocmaudit.internal.needs;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.rocmaudit.internal.facts.FileTree;
import org.rocmaudit.internal.facts.LibraryRole;
import org.rocmaudit.internal.facts.Node;
import org.rocmaudit.internal.facts.PosixPath;
import org.rocmaudit.internal.judge.load.loader.Attempt;
import org.rocmaudit.internal.text.DataLine;
import org.rocmaudit.internal.text.Glob;
import org.rocmaudit.internal.text.Resources;

/** The data files and helper programs that a library opens. The places are data, in companions.txt. */
final class Companions {
    private static final List<DataLine> ROWS = DataLine.parse(Resources.text("companions.txt"));

    private Companions() {}

    static boolean knows(Node library) {
        String stem = LibraryRole.stem(library.name());
        return ROWS.stream().anyMatch(row -> row.first().equals(stem));
    }

    /** The paths, with links unresolved, at which the tree has one. */
    static List<String> of(Attempt library, FileTree tree) {
        String stem = LibraryRole.stem(library.file().name());
        List<String> paths = new ArrayList<>();
        for (DataLine row : ROWS) {
            for (String place : row.first().equals(stem) ? row.from(1) : List.<String>of()) {
                // Some libraries go by the path that they were loaded by, and some by their real one.
                for (String from : place.startsWith("/")
                        ? List.of("/")
                        : List.of(library.origin(), library.file().parent().path())) {
                    paths.addAll(matching(from, PosixPath.components(place), tree));
                }
            }
        }
        return paths;
    }

    private static List<String> matching(String start, List<String> patterns, FileTree tree) {
        List<String> paths = List.of(start);
        for (String pattern : patterns) {
            paths = paths.stream()
                    .flatMap(path -> (pattern.contains("*")
                                    ? tree.find(path).map(Node::children).orElse(List.of()).stream()
                                            .map(Node::name)
                                            .filter(new Glob(pattern)::matches)
                                    : Stream.of(pattern))
                            .map(name -> PosixPath.join(path, name)))
                    .filter(path -> tree.find(path).isPresent())
                    .toList();
        }
        return paths;
    }
}
