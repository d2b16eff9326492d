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

/** Says where libraries such as rocBLAS look for their kernel files. The paths are listed in kernel-files.txt. */
public final class KernelFiles {
    private static final List<DataLine> ROWS = DataLine.parse(Resources.text("kernel-files.txt"));

    private KernelFiles() {}

    /** The words after the library's name in its row of this kind; none if it has no such row. */
    private static List<String> row(String kind, String libraryName) {
        for (DataLine row : ROWS) {
            String library = row.words().get(1);
            if (row.first().equals(kind)
                    && libraryName.startsWith(library)
                    && LibraryRole.stem(libraryName).equals(library)) {
                return row.from(2);
            }
        }
        return List.of();
    }

    public static boolean usesTensile(Node library) {
        return !row("tensile", library.name()).isEmpty();
    }

    /** Whether the library opens this file of its Tensile directory on every GPU. */
    public static boolean opensShared(Node library, String name) {
        return row("shared", library.name()).contains(name);
    }

    /** Whether the requester uses this library only on the GPUs that it supports, as rocBLAS uses hipBLASLt. */
    static boolean isOptional(Need need) {
        return row("optional", need.requester().node().name()).contains(LibraryRole.stem(need.name()));
    }

    /** Whether the file lies in a directory of kernel images, such as aotriton.images. */
    public static boolean isImage(Node file) {
        return ROWS.stream()
                .anyMatch(row -> row.first().equals("images")
                        && file.path().contains("/" + row.words().get(2) + "/"));
    }

    /** The path of the library's directory of kernel images, if it is a library that has one. */
    public static Optional<String> imageDirectory(Node library, Node loadedFrom) {
        List<String> places = row("images", library.name());
        return places.isEmpty() ? Optional.empty() : Optional.of(PosixPath.join(loadedFrom.path(), places.get(0)));
    }

    /** The Tensile directory that the library uses. If none exists, the one that it would report as missing. */
    public static String tensileDirectory(Node library, Node loadedFrom, FileTree tree, Map<String, String> variables) {
        String path = tensileAsSpelled(library, loadedFrom, tree, variables).orElse(null);
        if (path == null) {
            return PosixPath.join(loadedFrom.path(), shortName(library) + "/library");
        }
        // A path from an environment variable need not exist.
        return variables.containsValue(path)
                ? path
                : tree.find(path).orElseThrow().path();
    }

    public static String shortName(Node library) {
        return LibraryRole.stem(library.name()).replaceFirst("^lib", "");
    }

    /** The Tensile directory with links unresolved: the value of the library's variable, or the first that exists. */
    public static Optional<String> tensileAsSpelled(
            Node library, Node loadedFrom, FileTree tree, Map<String, String> variables) {
        String name = shortName(library);
        List<String> row = row("tensile", library.name());
        if (row.isEmpty()) {
            // A library that is not listed has no variable, and the usual layout.
            row = List.of("", name + "/*/library", name + "/library");
        }
        for (String variable : Words.split(row.get(0), ",")) {
            String value = variables.get(variable);
            if (value != null) {
                return Optional.of(value);
            }
        }
        return row.stream()
                .skip(1)
                .flatMap(place -> expandVersion(PosixPath.join(loadedFrom.path(), place), library, tree).stream())
                .filter(path -> tree.find(path).isPresent())
                .findFirst();
    }

    /**
     * Replaces the * in a path by the directory of the library's version. Failing that, any version will do that does
     * not belong to another release of the library, as two can be installed side by side.
     */
    private static Optional<String> expandVersion(String place, Node library, FileTree tree) {
        int star = place.lastIndexOf("/*/");
        if (star < 0) {
            return Optional.of(place);
        }
        String rest = place.substring(star + 2);
        List<Node> versions = tree.childrenOf(place.substring(0, star)).stream()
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

    /** For example, the directory 4.4.0 belongs to librocblas.so.4.4. */
    private static boolean isVersionOf(Node directory, Node library) {
        int version = library.name().indexOf(".so.");
        return version >= 0
                && (directory.name() + ".").startsWith(library.name().substring(version + ".so.".length()) + ".");
    }
}
