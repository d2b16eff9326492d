package org.rocmaudit.internal.doctor;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.rocmaudit.internal.judge.application.StartedPython;
import org.rocmaudit.internal.model.facts.FileTree;
import org.rocmaudit.internal.model.facts.Node;
import org.rocmaudit.internal.model.subject.Owners;
import org.rocmaudit.internal.model.subject.Surroundings;
import org.rocmaudit.internal.model.text.Words;

/**
 * The packages that an environment's Python finds outside the environment: on PYTHONPATH and in ~/.local, which come
 * before its own, and in the Python that a venv was made with, which comes after.
 *
 * @param hidden the environment's own packages for which Python finds another copy first
 */
record ImportPath(List<Node> outside, Set<Node> hidden) {

    static ImportPath of(Node environment, Surroundings system) {
        FileTree tree = system.tree();
        Map<String, String> variables = system.variables();
        String settings = tree.text(environment.path() + "/pyvenv.cfg").orElse(null);
        List<Node> own =
                packageDirectories(environment.path(), "python3*", tree).toList();
        boolean isIsolated = settings != null && StartedPython.isIsolatedBy(settings);
        String python = own.isEmpty() ? "python3*" : own.get(0).parent().name();

        List<Node> directories = new ArrayList<>();
        if (!own.isEmpty()) {
            Words.fields(variables.getOrDefault("PYTHONPATH", ""), ':').stream()
                    .filter(entry -> entry.startsWith("/"))
                    .forEach(entry -> tree.find(entry).ifPresent(directories::add));
        }
        if (!own.isEmpty()
                && !isIsolated
                && variables.containsKey("HOME")
                && !variables.containsKey("PYTHONNOUSERSITE")) {
            packageDirectories(variables.get("HOME") + "/.local", python, tree).forEach(directories::add);
        }
        directories.addAll(own);
        if (settings != null && !isIsolated) {
            StartedPython.homeIn(settings).stream()
                    .flatMap(home -> Stream.of(home + "/../local", home + "/.."))
                    .flatMap(prefix ->
                            Stream.of(python, "python3").flatMap(name -> packageDirectories(prefix, name, tree)))
                    .forEach(directories::add);
        }
        return inOrder(directories.stream().distinct().toList(), own);
    }

    private static Stream<Node> packageDirectories(String prefix, String python, FileTree tree) {
        return tree.pathsMatching(prefix, List.of("lib*", python, "*-packages")).stream()
                .flatMap(path -> tree.find(path).stream())
                .distinct();
    }

    /** A directory of PYTHONPATH may be a whole project. Of that, only what replaces a package counts. */
    private static ImportPath inOrder(List<Node> directories, List<Node> own) {
        ImportPath path = new ImportPath(new ArrayList<>(), new HashSet<>());
        Set<String> found = new HashSet<>();
        for (Node directory : directories) {
            boolean hasInstalledPackages =
                    directory.children().stream().anyMatch(child -> child.name().endsWith(Owners.DIST_INFO));
            for (Node child : directory.children()) {
                if (own.contains(directory)) {
                    if (!found.add(child.name())) {
                        path.hidden().add(child);
                    }
                } else if ((hasInstalledPackages || own.stream().anyMatch(each -> each.hasChild(child.name())))
                        && (child.isDirectory() || child.name().contains(".so"))
                        && found.add(child.name())) {
                    path.outside().add(child);
                }
            }
        }
        return path;
    }
}
