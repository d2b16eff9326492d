package org.rocmaudit.internal.input.deb;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.rocmaudit.internal.model.facts.FileTree;
import org.rocmaudit.internal.model.facts.Node;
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

    /** Empty where the database has no list for the package. Paths are resolved, so merged /usr is no obstacle. */
    public Optional<List<Node>> filesOf(Stanza control) {
        String name = control.packageName();
        return listedPaths(control)
                .map(paths -> paths.map(path -> diverted(path, name))
                        .flatMap(path -> tree.findEntry(path).stream())
                        .filter(node -> !node.isDirectory())
                        .distinct()
                        .toList());
    }

    private Optional<Stream<String>> listedPaths(Stanza control) {
        String name = control.packageName();
        Optional<String> list = tree.text(DIRECTORY + "info/" + name + ":" + control.architecture() + ".list")
                .or(() -> tree.text(DIRECTORY + "info/" + name + ".list"));
        if (list.isPresent()) {
            return list.map(String::lines);
        }
        // Distroless images have only checksums, in lines such as "d41d8cd9...  usr/bin/foo".
        return tree.text(DIRECTORY + "status.d/" + name + ".md5sums")
                .map(sums -> sums.lines()
                        .map(line -> "/" + line.substring(line.indexOf(' ') + 1).strip()));
    }

    /** A diversion moves the file of every package but the one that made the diversion. */
    private String diverted(String path, String owner) {
        Diversion diversion = diversions.get(path);
        return diversion == null || diversion.byPackage().equals(owner) ? path : diversion.to();
    }
}
