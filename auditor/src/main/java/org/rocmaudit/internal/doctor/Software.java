package org.rocmaudit.internal.doctor;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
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
    static Software of(List<String> paths, Surroundings system, String workingDirectory) {
        List<String> named = paths.isEmpty() ? activeEnvironment(system.variables()) : paths;
        if (named.isEmpty()) {
            return new Software("the system's ROCm", List.of(), List.of(), true);
        }
        List<String> programs = new ArrayList<>();
        List<Node> environments = new ArrayList<>();
        List<String> descriptions = new ArrayList<>();
        for (String typed : named) {
            String path = placesOf(typed, system, workingDirectory)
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

    /** A bare name is a program on PATH before it is anything here, as in a shell. */
    private static Stream<String> placesOf(String typed, Surroundings system, String workingDirectory) {
        String path = typed.startsWith("/") ? typed : PosixPath.join(workingDirectory, typed.replaceFirst("^\\./", ""));
        return typed.contains("/")
                ? Stream.of(path)
                : Stream.concat(Interpreters.placesOf(typed, system).stream(), Stream.of(path));
    }

    boolean hasScript(FileTree tree) {
        return programs.stream()
                .flatMap(path -> tree.find(path).stream())
                .anyMatch(file -> !file.facts().interpreterLine().isEmpty());
    }

    /** A venv's link to a Python that an upgrade has removed. */
    Optional<Node> danglingPython(FileTree tree) {
        return environments.stream()
                .flatMap(environment -> tree.findEntry(environment.path() + "/bin/python").stream())
                .filter(python -> tree.find(python.path()).isEmpty())
                .findFirst();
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
