package org.rocmaudit.internal.doctor;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.rocmaudit.internal.judge.application.StartedPython;
import org.rocmaudit.internal.judge.load.Interpreters;
import org.rocmaudit.internal.model.facts.FileTree;
import org.rocmaudit.internal.model.facts.LibraryRole;
import org.rocmaudit.internal.model.facts.Node;
import org.rocmaudit.internal.model.facts.PosixPath;
import org.rocmaudit.internal.model.subject.Owners;
import org.rocmaudit.internal.model.subject.Surroundings;
import org.rocmaudit.internal.model.target.RuntimePart;
import org.rocmaudit.internal.model.text.UsageException;

/**
 * What {@code doctor} examines on a system.
 *
 * @param programs the paths of the programs and libraries that the user named
 * @param environments the directories of which everything that has to do with a GPU must run
 * @param isSystemsRocm whether nothing was named or is active, so that ROCm's own libraries answer
 */
record Software(String description, List<String> programs, List<Node> environments, boolean isSystemsRocm) {
    /** Where ROCm's libraries lie, in AMD's packages and in those of distributions. */
    private static final List<String> LIBRARY_DIRECTORIES = List.of(
            "/opt/rocm*/lib", "/opt/rocm*/core*/lib", "/usr/local/lib", "/usr/lib/*-linux-*", "/usr/lib64", "/usr/lib");

    /** Without paths, takes the active venv or conda environment, or else the system's ROCm. */
    static Software of(List<String> paths, Surroundings system) {
        List<String> named = paths.isEmpty() ? activeEnvironment(system.variables()) : paths;
        if (named.isEmpty()) {
            return new Software("the system's ROCm", List.of(), List.of(), true);
        }
        List<String> programs = new ArrayList<>();
        List<Node> environments = new ArrayList<>();
        List<String> descriptions = new ArrayList<>();
        for (String typed : named) {
            String path = Interpreters.placesOf(typed, system).stream()
                    .filter(place -> system.tree().find(place).isPresent())
                    .findFirst()
                    .orElseThrow(() -> new UsageException(typed
                            + (paths.isEmpty()
                                    ? " is the active environment, and does not exist"
                                    : ": no such program or environment")));
            Node environment = environmentFor(path, system).orElse(null);
            if (environment == null) {
                programs.add(path);
            } else {
                environments.add(environment);
                environments.addAll(inheritedPackages(environment, system.tree()));
            }
            descriptions.add(environment == null ? path : "the environment " + environment.path());
        }
        return new Software(String.join(" and ", descriptions), programs, environments, false);
    }

    /** A venv is usually made and activated from within conda's environment. */
    private static List<String> activeEnvironment(Map<String, String> variables) {
        return Stream.of("VIRTUAL_ENV", "CONDA_PREFIX")
                .map(name -> variables.getOrDefault(name, ""))
                .filter(path -> !path.isEmpty())
                .limit(1)
                .toList();
    }

    /** A directory is an environment. Its Python, and a script for that Python, stand for it. */
    private static Optional<Node> environmentFor(String path, Surroundings system) {
        FileTree tree = system.tree();
        Node named = tree.find(path).orElseThrow();
        if (named.isDirectory()) {
            return Optional.of(named);
        }
        return Stream.concat(Stream.of(path), Interpreters.of(named, system).stream())
                .filter(program -> PosixPath.name(program).startsWith("python"))
                .flatMap(python -> tree.find(PosixPath.parent(python) + "/..").stream())
                .filter(prefix -> prefix.hasChild("pyvenv.cfg") || prefix.hasChild(Owners.CONDA_META))
                .findFirst();
    }

    /** The packages that a venv takes from the Python that it was made with, unless it has its own of that name. */
    private static List<Node> inheritedPackages(Node venv, FileTree tree) {
        String settings = tree.text(venv.path() + "/pyvenv.cfg").orElse("");
        String home = StartedPython.homeIn(settings).orElse(null);
        if (home == null || StartedPython.isIsolatedBy(settings)) {
            return List.of();
        }
        Set<String> names = new HashSet<>();
        packagesIn(venv.path(), tree).forEach(own -> names.add(own.name()));
        return Stream.of(home + "/../local", home + "/..")
                .flatMap(prefix -> packagesIn(prefix, tree))
                .filter(inherited -> inherited.isDirectory() && names.add(inherited.name()))
                .toList();
    }

    private static Stream<Node> packagesIn(String prefix, FileTree tree) {
        return tree.pathsMatching(prefix, List.of("lib*", "python3*", "*-packages")).stream()
                .flatMap(directory -> tree.childrenOf(directory).stream());
    }

    static Stream<Node> libraryDirectories(FileTree tree) {
        return LIBRARY_DIRECTORIES.stream()
                .flatMap(pattern -> tree.pathsMatching("/", PosixPath.components(pattern)).stream())
                .flatMap(path -> tree.find(path).stream())
                .distinct();
    }

    /** The ROCm libraries of $ROCM_PATH or /opt/rocm, or else those of the first directory that has a HIP. */
    static List<Node> systemsRocm(Surroundings system) {
        FileTree tree = system.tree();
        Stream<Node> chosen = Stream.of(system.variables().getOrDefault("ROCM_PATH", "/opt/rocm"), "/opt/rocm")
                .flatMap(prefix -> tree.find(prefix + "/lib").stream());
        return Stream.concat(chosen, libraryDirectories(tree))
                .filter(directory ->
                        directory.children().stream().anyMatch(file -> LibraryRole.is(RuntimePart.HIP, file.name())))
                .limit(1)
                .flatMap(directory -> directory.children().stream())
                .filter(file -> file.name().contains(".so") && LibraryRole.isRocm(file.name()))
                .flatMap(file -> tree.find(file.path()).stream())
                .distinct()
                .toList();
    }
}
