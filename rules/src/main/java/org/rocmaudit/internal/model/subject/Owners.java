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
    private final Map<Node, Optional<PackageInfo>> byFile = new HashMap<>();

    /** By file name, so that only the paths of the files that are asked about have to be looked up. */
    private final Map<Node, Map<String, List<Listed>>> byEnvironment = new HashMap<>();

    private record Listed(String path, PackageInfo owner) {}

    public Owners(FileTree tree) {
        this.tree = tree;
    }

    /** Empty for a file that no Python distribution or conda package lists. */
    public Optional<PackageInfo> of(Node file) {
        return byFile.computeIfAbsent(
                file,
                key -> environmentsAround(file).stream()
                        .flatMap(
                                environment -> byEnvironment
                                        .computeIfAbsent(environment, this::readLists)
                                        .getOrDefault(file.name(), List.of())
                                        .stream())
                        .filter(listed -> tree.findEntry(listed.path())
                                .filter(file::equals)
                                .isPresent())
                        .map(Listed::owner)
                        .findFirst());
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
    private Map<String, List<Listed>> readLists(Node environment) {
        Map<String, List<Listed>> owners = new HashMap<>();
        String top = environment.path();
        Map<String, String> lists = listsIn(environment);
        tree.readAhead(lists.keySet().stream()
                .flatMap(list -> tree.find(list).stream())
                .toList());
        lists.forEach((list, nameAndVersion) -> {
            int dash = nameAndVersion.lastIndexOf('-');
            PackageInfo owner = dash < 0
                    ? new PackageInfo(nameAndVersion, "")
                    : new PackageInfo(nameAndVersion.substring(0, dash), nameAndVersion.substring(dash + 1));
            for (String path : tree.text(list).orElse("").lines().toList()) {
                owners.computeIfAbsent(PosixPath.name(path), name -> new ArrayList<>(1))
                        .add(new Listed(PosixPath.join(top, path), owner));
            }
        });
        return owners;
    }
}
