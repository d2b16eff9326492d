package org.rocmaudit.internal.input.deb;

import static java.util.Objects.requireNonNullElse;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.rocmaudit.internal.model.facts.FileTree;
import org.rocmaudit.internal.model.facts.Node;
import org.rocmaudit.internal.model.facts.PosixPath;
import org.rocmaudit.internal.support.BadInputException;

/** Reads dpkg's database in a scanned tree: the installed packages, and the files that each owns. */
public final class DpkgDatabase {
    private static final String DIRECTORY = "/var/lib/dpkg/";

    private final FileTree tree;
    private final Map<String, Diversion> diversions = new HashMap<>();

    private record Diversion(String to, String byPackage) {}

    public DpkgDatabase(FileTree tree) {
        this.tree = tree;
        // Each diversion takes three lines: the path, where the file goes instead, and the package that diverts it.
        List<String> lines =
                tree.text(DIRECTORY + "diversions").orElse("").lines().toList();
        for (int i = 0; i + 2 < lines.size(); i += 3) {
            diversions.put(lines.get(i), new Diversion(lines.get(i + 1), lines.get(i + 2)));
        }
    }

    public List<Stanza> installed() throws BadInputException {
        List<String> files = new ArrayList<>(List.of(DIRECTORY + "status"));
        // Distroless images keep one file for each package.
        for (Node file : tree.find(DIRECTORY + "status.d").map(Node::children).orElse(List.of())) {
            if (!file.name().endsWith(".md5sums")) {
                files.add(file.path());
            }
        }
        List<Stanza> packages = new ArrayList<>();
        for (String file : files) {
            try {
                packages.addAll(ControlParser.parse(tree.text(file).orElse("")));
            } catch (BadInputException e) {
                throw e.within(file);
            }
        }
        packages.removeIf(control -> !isUnpacked(control));
        return packages;
    }

    /** Whether the files of the package are on disk. The status file also lists packages that were removed. */
    static boolean isUnpacked(Stanza control) {
        return !control.text("Status").endsWith("not-installed")
                && !control.text("Status").endsWith("config-files");
    }

    /**
     * The files of a package that have one of these names. No other path is looked up, so that no other directory is
     * listed. Paths are resolved, so merged /usr is no obstacle.
     */
    public Stream<Node> filesOf(Stanza control, Set<String> names) {
        return listOf(control).stream()
                .flatMap(DpkgDatabase::pathsIn)
                .map(path -> diverted(path, control.packageName()))
                .filter(path -> names.contains(PosixPath.name(path)))
                .flatMap(path -> tree.findEntry(path).stream())
                .filter(node -> !node.isDirectory())
                .distinct();
    }

    /** Whether a package lists a file of this name, be that there or not. */
    public boolean lists(Stanza control, String name) {
        return listOf(control).stream().flatMap(DpkgDatabase::pathsIn).anyMatch(path -> path.endsWith("/" + name));
    }

    /** The file that lists a package's files. */
    public Optional<Node> listOf(Stanza control) {
        String name = control.packageName();
        return tree.find(DIRECTORY + "info/" + name + ":" + control.architecture() + ".list")
                .or(() -> tree.find(DIRECTORY + "info/" + name + ".list"))
                .or(() -> tree.find(DIRECTORY + "status.d/" + name + ".md5sums"));
    }

    /** Distroless images have only checksums, in lines such as "d41d8cd9...  usr/bin/foo". */
    private static Stream<String> pathsIn(Node list) {
        Stream<String> lines = requireNonNullElse(list.facts().text(), "").lines();
        return list.name().endsWith(".md5sums")
                ? lines.map(line -> "/" + line.substring(line.indexOf(' ') + 1).strip())
                : lines;
    }

    /** A diversion moves the file of every package but the one that made the diversion. */
    private String diverted(String path, String owner) {
        Diversion diversion = diversions.get(path);
        return diversion == null || diversion.byPackage().equals(owner) ? path : diversion.to();
    }
}
