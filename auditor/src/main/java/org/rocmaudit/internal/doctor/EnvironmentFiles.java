package org.rocmaudit.internal.doctor;

import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashSet;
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
import org.rocmaudit.internal.judge.load.loader.Closure;
import org.rocmaudit.internal.judge.load.loader.LoadedObject;
import org.rocmaudit.internal.model.facts.FileTree;
import org.rocmaudit.internal.model.facts.LibraryRole;
import org.rocmaudit.internal.model.facts.Node;
import org.rocmaudit.internal.model.subject.Owners;
import org.rocmaudit.internal.model.subject.Surroundings;
import org.rocmaudit.internal.model.text.Words;

/**
 * Chooses the files of an environment that decide its answer. Most of an environment is bystanders, and it takes a
 * judgement of all of it to tell them. So the choice is cached for as long as no file changes.
 */
final class EnvironmentFiles {
    /** The directories of share that hold no binaries, and many files. */
    private static final Set<String> DATA_DIRECTORIES = Set.of("man", "locale", "terminfo", "zoneinfo");

    private static final Set<String> SOURCE_SUFFIXES = Set.copyOf(Words.split(
            "py pyc pyi pxd pyx h hpp cuh c cpp cmake pc txt md rst json yaml xml html css js png svg csv tcl"));

    /** Beside headers and records, conda's base environment holds the other environments, and its downloads. */
    private static final Set<String> OF_CONDA_ITSELF = Set.of("include", Owners.CONDA_META, "envs", "pkgs");

    private final FileTree tree;
    private final Set<Node> all = new LinkedHashSet<>();
    private final Set<Node> hidden = new HashSet<>();

    /** {@code libraries} has what the chosen files loaded, which can then be read in parallel. */
    private record Choice(List<String> paths, List<String> libraries) {}

    EnvironmentFiles(List<Node> environments, Surroundings system) {
        tree = system.tree();
        for (Node environment : environments) {
            ImportPath imports = ImportPath.of(environment, system);
            hidden.addAll(imports.hidden());
            add(environment);
            imports.outside().forEach(this::add);
        }
    }

    private void add(Node node) {
        if (hidden.contains(node) || (hasSourceSuffix(node) && node.isFile()) || !all.add(node)) {
            return;
        }
        if (node.isSymlink() && leadsToPackages(node)) {
            tree.find(node.path()).ifPresent(this::add);
        }
        for (Node child : node.children()) {
            if (!holdsNoBinary(child)) {
                add(child);
            }
        }
    }

    /** People move packages to another disk. Other links may lead to anything, such as a store of models. */
    private static boolean leadsToPackages(Node link) {
        return link.name().matches("lib(64)?|python3[.0-9t]*|site-packages")
                || link.parent().name().endsWith("-packages");
    }

    private static boolean hasSourceSuffix(Node node) {
        int dot = node.name().lastIndexOf('.');
        return dot > 0 && SOURCE_SUFFIXES.contains(node.name().substring(dot + 1));
    }

    /** Decided by names alone, since looking at each of 30,000 files takes longer than all the rest. */
    private static boolean holdsNoBinary(Node node) {
        Node directory = node.parent();
        String name = node.name();
        if (directory.hasChild("__init__.py")) {
            return hasSourceSuffix(node) || name.equals("__pycache__") || name.equals("include");
        }
        if (directory.hasChild(Owners.CONDA_META)) {
            return OF_CONDA_ITSELF.contains(name);
        }
        return name.equals("__pycache__") || (directory.name().equals("share") && DATA_DIRECTORIES.contains(name));
    }

    /** Every directory, link and file that may be a binary. */
    List<Node> all() {
        return List.copyOf(all);
    }

    /** {@code judging} judges the system with some entry points. */
    List<EntryPoint> deciding(
            Surroundings system, Host host, FactsCache cache, Function<List<EntryPoint>, Judge> judging)
            throws IOException {
        if (all.isEmpty()) {
            return List.of();
        }
        List<Path> files = all.stream()
                .filter(node -> node.isFile() && node.status().facts() == null)
                .map(node -> host.resolve(node.path()))
                .toList();
        // A library that comes into a directory of LD_LIBRARY_PATH may take the place of one in the environment.
        Stream<Node> comingFirst = Words.fields(system.variables().getOrDefault("LD_LIBRARY_PATH", ""), ':').stream()
                .filter(directory -> !directory.isEmpty())
                .flatMap(directory -> tree.childrenOf(directory).stream());
        String question = Stream.concat(
                        all.stream().map(node -> node.path() + node.status().link()), comingFirst.map(Node::path))
                .collect(joining("\0"));
        Choice choice = cache.getOrRead(files, question, Choice.class, () -> choose(judging), any -> true);
        List<Node> chosen = filesAt(choice.paths());
        tree.readAhead(Stream.concat(chosen.stream(), filesAt(choice.libraries()).stream())
                .toList());
        Stream<Node> unlistable = all.stream().filter(node -> node.isDirectory() && node.isUnreadable());
        return entriesFor(Stream.concat(chosen.stream(), unlistable));
    }

    private Choice choose(Function<List<EntryPoint>, Judge> judging) {
        List<EntryPoint> entries = entriesFor(tree.readAhead(all()).stream()
                .flatMap(node -> node.isSymlink() ? tree.find(node.path()).stream() : Stream.of(node))
                .filter(EntryPoint::canBe));
        if (entries.isEmpty()) {
            return new Choice(List.of(), List.of());
        }
        Judge judge = judging.apply(entries);
        SystemView system = judge.system();
        Set<String> paths = new TreeSet<>();
        for (EntryPoint entry : entries) {
            Node file = entry.file();
            if (!file.isLoadable()) {
                paths.add(file.path());
            } else if (system.frameworks().includes(file)
                    || !judge.audit().bystanders().includes(file)
                    || dependsOnTheSystem(file, system)) {
                paths.add(file.path());
                Optional.ofNullable(system.loading().of(file).hosted())
                        .map(Loading.HostDependency::host)
                        .ifPresent(program -> paths.add(program.path()));
            }
        }
        List<String> libraries = filesAt(paths).stream()
                .filter(Node::isLoadable)
                .flatMap(binary -> system.loading().closure(binary).dependencies().stream())
                .map(library -> library.node().path())
                .distinct()
                .toList();
        return new Choice(List.copyOf(paths), libraries);
    }

    private List<Node> filesAt(Collection<String> paths) {
        return paths.stream().flatMap(path -> tree.find(path).stream()).toList();
    }

    /** Such a file could come to reach GPU code without any change in the environment, so it is judged every time. */
    private boolean dependsOnTheSystem(Node binary, SystemView system) {
        Closure closure = system.loading().closure(binary);
        return !closure.misses().isEmpty()
                || closure.objects().stream()
                        .map(LoadedObject::node)
                        .anyMatch(file -> !all.contains(file)
                                && !LibraryRole.SYSTEM.includes(file.name())
                                && !LibraryRole.isInterpreter(file.name()));
    }

    static List<EntryPoint> entriesFor(Stream<Node> files) {
        return files.distinct()
                .map(file -> new EntryPoint(file, file.path(), /* named= */ false))
                .toList();
    }
}
