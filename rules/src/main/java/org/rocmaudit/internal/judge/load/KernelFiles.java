package org.rocmaudit.internal.judge.load;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.rocmaudit.internal.judge.load.loader.Need;
import org.rocmaudit.internal.model.facts.FileTree;
import org.rocmaudit.internal.model.facts.LibraryRole;
import org.rocmaudit.internal.model.facts.Node;
import org.rocmaudit.internal.model.facts.PosixPath;
import org.rocmaudit.internal.model.text.DataLine;
import org.rocmaudit.internal.model.text.Resources;
import org.rocmaudit.internal.model.text.Words;

/** Where a library looks for kernels beside itself. The places are data, in kernel-files.txt. */
public final class KernelFiles {
    private static final List<DataLine> ROWS = DataLine.parse(Resources.text("kernel-files.txt"));

    private KernelFiles() {}

    private static Optional<List<String>> row(String kind, String libraryName) {
        for (DataLine row : ROWS) {
            String library = row.words().get(1);
            if (row.first().equals(kind)
                    && libraryName.startsWith(library)
                    && LibraryRole.stem(libraryName).equals(library)) {
                return Optional.of(row.from(2));
            }
        }
        return Optional.empty();
    }

    public static boolean usesTensile(Node library) {
        return row("tensile", library.name()).isPresent();
    }

    public static boolean opensShared(Node library, String name) {
        return row("shared", library.name())
                .filter(names -> names.contains(name))
                .isPresent();
    }

    static boolean isOptional(Need need) {
        return row("optional", need.requester().node().name())
                .filter(others -> others.contains(LibraryRole.stem(need.name())))
                .isPresent();
    }

    /** Whether a file lies among the images of a library whose callers can do without them. */
    public static boolean isImage(Node file) {
        return ROWS.stream()
                .anyMatch(row -> row.first().equals("images")
                        && file.path().contains("/" + row.words().get(2) + "/"));
    }

    public static Optional<String> images(Node library, Node loadedFrom) {
        return row("images", library.name()).map(places -> PosixPath.join(loadedFrom.path(), places.get(0)));
    }

    /** The directory that it would settle on. Where none exists, the one that it would complain of. */
    public static String tensile(Node library, Node loadedFrom, FileTree tree, Map<String, String> variables) {
        return tensileAsSpelled(library, loadedFrom, tree, variables)
                .map(path -> variables.containsValue(path)
                        ? path
                        : tree.find(path).orElseThrow().path())
                .orElse(PosixPath.join(loadedFrom.path(), shortName(library) + "/library"));
    }

    private static String shortName(Node library) {
        return LibraryRole.stem(library.name()).replaceFirst("^lib", "");
    }

    public static Optional<String> tensileAsSpelled(
            Node library, Node loadedFrom, FileTree tree, Map<String, String> variables) {
        String name = shortName(library);
        List<String> row = row("tensile", library.name()).orElse(List.of("", name + "/*/library", name + "/library"));
        for (String variable : Words.split(row.get(0), ",")) {
            String value = variables.get(variable);
            if (value != null) {
                return Optional.of(value);
            }
        }
        return row.stream()
                .skip(1)
                .flatMap(place -> expand(PosixPath.join(loadedFrom.path(), place), library, tree).stream())
                .filter(path -> tree.find(path).isPresent())
                .findFirst();
    }

    /** Two releases can be installed side by side, so a version that another one's file has is not this one's. */
    private static Optional<String> expand(String place, Node library, FileTree tree) {
        int star = place.lastIndexOf("/*/");
        if (star < 0) {
            return Optional.of(place);
        }
        String rest = place.substring(star + 2);
        List<Node> versions = tree.find(place.substring(0, star)).map(Node::children).orElse(List.of()).stream()
                .filter(directory -> Character.isDigit(directory.name().charAt(0))
                        && tree.find(directory.path() + rest).isPresent())
                .toList();
        List<Node> releases = library.parent().children().stream()
                .filter(file -> file.isFile() && LibraryRole.stem(file.name()).equals(LibraryRole.stem(library.name())))
                .toList();
        return versions.stream()
                .filter(directory -> isVersionOf(directory, library))
                .findFirst()
                .or(() -> versions.stream()
                        .filter(directory -> releases.stream().noneMatch(other -> isVersionOf(directory, other)))
                        .findFirst())
                .map(directory -> place.substring(0, star + 1) + directory.name() + rest);
    }

    private static boolean isVersionOf(Node directory, Node library) {
        int version = library.name().indexOf(".so.");
        return version >= 0
                && (directory.name() + ".").startsWith(library.name().substring(version + ".so.".length()) + ".");
    }
}
