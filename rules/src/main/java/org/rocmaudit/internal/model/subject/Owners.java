package org.rocmaudit.internal.model.subject;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.rocmaudit.internal.model.facts.FileTree;
import org.rocmaudit.internal.model.facts.Node;
import org.rocmaudit.internal.model.facts.PackageInfo;
import org.rocmaudit.internal.model.facts.PosixPath;

/**
 * Finds the Python and conda environments in a tree, and the package that owns each of their files. A Python
 * distribution lists its files in NAME-VERSION.dist-info/RECORD, and a conda package in
 * conda-meta/NAME-VERSION-BUILD.json.
 */
public final class Owners {
    public static final String DIST_INFO = ".dist-info";
    public static final String CONDA_META = "conda-meta";

    private final FileTree tree;
    private final Map<Node, Boolean> isSitePackages = new HashMap<>();
    private final Map<Node, Boolean> hasSeveralPackages = new HashMap<>();
    private final Map<Node, Map<Node, PackageInfo>> byEnvironment = new HashMap<>();

    public Owners(FileTree tree) {
        this.tree = tree;
    }

    /** Empty for a file that no Python distribution or conda package lists. */
    public Optional<PackageInfo> of(Node file) {
        for (Node environment : environmentsAround(file)) {
            PackageInfo owner =
                    byEnvironment.computeIfAbsent(environment, this::readLists).get(file);
            if (owner != null) {
                return Optional.of(owner);
            }
        }
        return Optional.empty();
    }

    /** Whether a package owns the file, and other packages are installed beside it. An unpacked wheel has none. */
    public boolean isOneOfSeveralPackages(Node file) {
        return of(file).isPresent()
                && environmentOf(file).filter(this::hasSeveralPackages).isPresent();
    }

    private boolean hasSeveralPackages(Node environment) {
        return hasSeveralPackages.computeIfAbsent(
                environment, key -> listsIn(environment).size() > 1);
    }

    /** The conda prefix that holds the file, or else its site-packages directory. */
    public Optional<Node> environmentOf(Node file) {
        List<Node> around = environmentsAround(file);
        return around.stream()
                .filter(Owners::isCondaPrefix)
                .findFirst()
                .or(() -> around.stream().findFirst());
    }

    /** The site-packages directories and conda prefixes above a file, nearest first. */
    private List<Node> environmentsAround(Node file) {
        List<Node> environments = new ArrayList<>(0);
        for (Node below = file; !below.isRoot(); below = below.parent()) {
            Node directory = below.parent();
            if (isCondaPrefix(directory) || isSitePackages.computeIfAbsent(directory, Owners::isSitePackages)) {
                environments.add(directory);
            }
        }
        return environments;
    }

    private static boolean isCondaPrefix(Node directory) {
        return directory.hasChild(CONDA_META);
    }

    /** The top of an input has no name, and pip's --target any, so the distributions in a directory count too. */
    private static boolean isSitePackages(Node directory) {
        return directory.name().equals("site-packages")
                || directory.name().equals("dist-packages")
                || directory.children().stream().anyMatch(child -> child.name().endsWith(DIST_INFO));
    }

    /** The path of each package's list of files, with the package's NAME-VERSION. */
    private Map<String, String> listsIn(Node environment) {
        Map<String, String> lists = new TreeMap<>();
        for (Node child : environment.children()) {
            if (child.name().endsWith(DIST_INFO)) {
                lists.put(
                        child.path() + "/RECORD",
                        child.name().substring(0, child.name().length() - DIST_INFO.length()));
            }
        }
        for (Node list : tree.childrenOf(PosixPath.join(environment.path(), CONDA_META))) {
            int beforeBuild = list.name().lastIndexOf('-');
            if (beforeBuild > 0) {
                lists.put(list.path(), list.name().substring(0, beforeBuild));
            }
        }
        return lists;
    }

    /** The facts of a list hold its paths, one on each line, as they count from the environment. */
    private Map<Node, PackageInfo> readLists(Node environment) {
        Map<Node, PackageInfo> owners = new HashMap<>();
        String top = environment.path();
        listsIn(environment).forEach((list, nameAndVersion) -> {
            int dash = nameAndVersion.lastIndexOf('-');
            PackageInfo owner = dash < 0
                    ? new PackageInfo(nameAndVersion, "")
                    : new PackageInfo(nameAndVersion.substring(0, dash), nameAndVersion.substring(dash + 1));
            for (String path : tree.text(list).orElse("").lines().toList()) {
                tree.findEntry(PosixPath.join(top, path)).ifPresent(file -> owners.putIfAbsent(file, owner));
            }
        });
        return owners;
    }
}
