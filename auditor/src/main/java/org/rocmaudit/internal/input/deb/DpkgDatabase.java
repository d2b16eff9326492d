package org.rocmaudit.internal.input.deb;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.rocmaudit.internal.model.facts.FileTree;
import org.rocmaudit.internal.model.facts.Node;
import org.rocmaudit.internal.support.BadInputException;

/** The packages that dpkg has installed in a tree, and the files that each owns. */
public final class DpkgDatabase {
    private static final String DIRECTORY = "/var/lib/dpkg/";

    private final FileTree tree;
    private final Map<String, Diversion> diversions = new HashMap<>();

    private record Diversion(String to, String byPackage) {}

    public DpkgDatabase(FileTree tree) {
        this.tree = tree;
        List<String> lines = lines("diversions");
        for (int i = 0; i + 2 < lines.size(); i += 3) {
            diversions.put(lines.get(i), new Diversion(lines.get(i + 1), lines.get(i + 2)));
        }
    }

    private List<String> lines(String name) {
        return tree.text(DIRECTORY + name).orElse("").lines().toList();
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

    static boolean isUnpacked(Stanza control) {
        return !control.text("Status").endsWith("not-installed")
                && !control.text("Status").endsWith("config-files");
    }

    /** Empty where the database has no list for the package. Paths are resolved, so merged /usr is no obstacle. */
    public Optional<List<Node>> filesOf(Stanza control) {
        String name = control.packageName();
        return tree.text(DIRECTORY + "info/" + name + ":" + control.architecture() + ".list")
                .or(() -> tree.text(DIRECTORY + "info/" + name + ".list"))
                .map(String::lines)
                .or(() -> tree.text(DIRECTORY + "status.d/" + name + ".md5sums")
                        .map(sums -> sums.lines()
                                .map(line -> "/"
                                        + line.substring(line.indexOf(' ') + 1).strip())))
                .map(paths -> paths.map(path -> diverted(path, name))
                        .flatMap(path -> tree.findEntry(path).stream())
                        .filter(node -> !node.isDirectory())
                        .distinct()
                        .toList());
    }

    private String diverted(String path, String owner) {
        Diversion diversion = diversions.get(path);
        return diversion == null || diversion.byPackage().equals(owner) ? path : diversion.to();
    }
}
