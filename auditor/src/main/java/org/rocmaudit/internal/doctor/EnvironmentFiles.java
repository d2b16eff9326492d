package org.rocmaudit.internal.doctor;

import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Stream;
import org.rocmaudit.internal.input.cache.FactsCache;
import org.rocmaudit.internal.judge.Judge;
import org.rocmaudit.internal.judge.kernels.SystemView;
import org.rocmaudit.internal.judge.load.EntryPoint;
import org.rocmaudit.internal.judge.load.Loading;
import org.rocmaudit.internal.model.facts.FileTree;
import org.rocmaudit.internal.model.facts.Node;
import org.rocmaudit.internal.model.subject.Owners;
import org.rocmaudit.internal.model.subject.Surroundings;
import org.rocmaudit.internal.model.text.Words;

/**
 * Chooses the files of an environment that decide its answer. Most of an environment is bystanders, and it takes a
 * judgement of all of it to tell them. So the choice is cached for as long as no file changes.
 */
final class EnvironmentFiles {
    /** These hold no binaries, and most of the files. */
    private static final Set<String> SOURCE_DIRECTORIES =
            Set.of("__pycache__", "include", "man", "locale", "terminfo", "zoneinfo", Owners.CONDA_META);

    private static final Set<String> SOURCE_SUFFIXES = Set.copyOf(Words.split(
            "py pyc pyi pxd pyx h hpp cuh c cpp cmake pc txt md rst json yaml xml html css js png svg csv tcl"));

    /** conda's base environment holds the other environments, and the packages that it has downloaded. */
    private static final Set<String> OF_CONDA_ITSELF = Set.of("envs", "pkgs");

    private final List<Node> all = new ArrayList<>();

    private record Choice(List<String> paths) {}

    EnvironmentFiles(List<Node> environments) {
        environments.forEach(this::addBelow);
    }

    private void addBelow(Node directory) {
        all.add(directory);
        for (Node child : directory.children()) {
            String name = child.name();
            boolean isPassedOver = SOURCE_DIRECTORIES.contains(name)
                    || (name.contains(".") && SOURCE_SUFFIXES.contains(name.substring(name.lastIndexOf('.') + 1)))
                    || (OF_CONDA_ITSELF.contains(name) && directory.hasChild(Owners.CONDA_META));
            if (!isPassedOver) {
                addBelow(child);
            }
        }
    }

    /** Every directory, link and file that may be a binary. */
    List<Node> all() {
        return all;
    }

    /** {@code judging} judges the system with some entry points. */
    List<EntryPoint> deciding(
            Surroundings system, Host host, FactsCache cache, Function<List<EntryPoint>, Judge> judging)
            throws IOException {
        if (all.isEmpty()) {
            return List.of();
        }
        FileTree tree = system.tree();
        // What a file loads depends on the system too.
        List<Path> files = Stream.concat(all.stream(), tree.find("/etc/ld.so.cache").stream())
                .filter(node -> !node.isSymlink() && node.status().facts() == null && !node.isDirectory())
                .map(node -> host.resolve(node.path()))
                .toList();
        String question =
                all.stream().map(node -> node.path() + node.status().link()).collect(joining("\0"))
                        + system.variables().get("LD_LIBRARY_PATH")
                        + system.variables().get("LD_PRELOAD");
        Choice choice = cache.getOrRead(files, question, Choice.class, () -> choose(tree, judging));
        Stream<Node> unlistable = all.stream().filter(node -> node.isDirectory() && node.isUnreadable());
        return entriesFor(Stream.concat(choice.paths().stream().flatMap(path -> tree.find(path).stream()), unlistable));
    }

    private Choice choose(FileTree tree, Function<List<EntryPoint>, Judge> judging) {
        List<EntryPoint> entries = entriesFor(tree.readAhead(all).stream()
                .flatMap(node -> node.isSymlink() ? tree.find(node.path()).stream() : Stream.of(node))
                .filter(EntryPoint::canBe));
        if (entries.isEmpty()) {
            return new Choice(List.of());
        }
        Judge judge = judging.apply(entries);
        SystemView system = judge.system();
        Set<String> paths = new TreeSet<>();
        for (EntryPoint entry : entries) {
            Node file = entry.file();
            if (!file.isLoadable()
                    || system.frameworks().includes(file)
                    || !judge.audit().bystanders().includes(file)) {
                paths.add(file.path());
                Optional.ofNullable(
                                file.isLoadable() ? system.loading().of(file).hosted() : null)
                        .map(Loading.HostDependency::host)
                        .ifPresent(program -> paths.add(program.path()));
            }
        }
        return new Choice(List.copyOf(paths));
    }

    static List<EntryPoint> entriesFor(Stream<Node> files) {
        return files.distinct()
                .map(file -> new EntryPoint(file, file.path(), /* named= */ false))
                .toList();
    }
}
