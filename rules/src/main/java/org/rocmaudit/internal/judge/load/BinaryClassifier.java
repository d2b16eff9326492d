package org.rocmaudit.internal.judge.load;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.rocmaudit.internal.judge.load.loader.Attempt;
import org.rocmaudit.internal.judge.load.loader.Closure;
import org.rocmaudit.internal.judge.load.loader.Loader;
import org.rocmaudit.internal.judge.load.loader.Need;
import org.rocmaudit.internal.model.facts.ElfFacts;
import org.rocmaudit.internal.model.facts.ElfKind;
import org.rocmaudit.internal.model.facts.FileTree;
import org.rocmaudit.internal.model.facts.Launch;
import org.rocmaudit.internal.model.facts.Lookup;
import org.rocmaudit.internal.model.facts.Node;
import org.rocmaudit.internal.model.facts.PosixPath;
import org.rocmaudit.internal.model.subject.Assumptions;
import org.rocmaudit.internal.model.subject.Surroundings;
import org.rocmaudit.internal.model.text.Words;

/**
 * Recognises the binaries that ld.so may never have to load by themselves: firmware, and a package's private plug-ins
 * and helpers. A library that such a binary cannot find is no error.
 */
final class BinaryClassifier {
    private static final Set<String> PROGRAM_DIRECTORIES = Set.of("bin", "sbin", "libexec");
    private static final List<String> COMMAND_DIRECTORIES =
            List.of("/usr/bin", "/usr/sbin", "/usr/games", "/bin", "/sbin");

    private final Surroundings surroundings;
    private final FileTree tree;
    private final Loader loader;
    private final Assumptions assumptions;
    private @Nullable Set<Node> commands;

    BinaryClassifier(Surroundings surroundings, Loader loader, Assumptions assumptions) {
        this.surroundings = surroundings;
        this.tree = surroundings.tree();
        this.loader = loader;
        this.assumptions = assumptions;
    }

    /** Whether the file is at the top of the input, or below a directory named bin, sbin or libexec. */
    static boolean liesAmongPrograms(Node file) {
        return file.parent().isRoot()
                || PosixPath.components(PosixPath.parent(file.shippedPath())).stream()
                        .anyMatch(PROGRAM_DIRECTORIES::contains);
    }

    /** Whether the ELF file is not made for ld.so, and nothing in its name, directory or mode suggests otherwise. */
    boolean isFirmware(Node file) {
        ElfFacts elf = file.elf().orElseThrow();
        if (elf.looksMadeForLdSo() || !file.facts().code().isEmpty()) {
            return false;
        }
        return elf.kind() == ElfKind.PROGRAM
                ? file.entry().lacksExecuteBit() && !liesAmongPrograms(file)
                : !file.name().contains(".so");
    }

    /**
     * Whether the closure's root is a package's private plug-in or helper that has nothing to do with a GPU. Its host
     * may be in another package, and Depends often leaves its libraries out on purpose.
     */
    boolean isOptionalPart(Closure closure) {
        Node file = closure.root().node();
        boolean isProgram = closure.root().elf().kind() == ElfKind.PROGRAM;
        boolean isPrivate = isProgram ? !isCommand(file) : !isPublic(file);
        return isPrivate
                && assumptions.isDebianPackageFile(file)
                && closure.objects().stream().noneMatch(object -> GpuLinks.isForAGpu(object.node()))
                && closure.misses().stream().allMatch(miss -> mayComeFromElsewhere(miss, isProgram));
    }

    private boolean mayComeFromElsewhere(Need miss, boolean forProgram) {
        if (miss.endsIn(Attempt.Outcome::isFatal) || assumptions.wasRemoved(miss.name())) {
            return false;
        }
        List<Node> shipped =
                loader.librariesNamed(miss.name(), miss.requester().elf().abi());
        if (forProgram) {
            // A program has no host to load libraries for it, so one that is shipped out of its reach is a mistake.
            return shipped.isEmpty();
        }
        return shipped.stream()
                .flatMap(named -> tree.find(named.path()).stream())
                .noneMatch(GpuLinks::isForAGpu);
    }

    /** Whether other software can use the library: Python imports it, or ld.so finds it without an RPATH. */
    private boolean isPublic(Node library) {
        ElfFacts elf = library.elf().orElseThrow();
        return elf.canHostPlugins(library.name())
                || loader.isOnSearchPath(library)
                || loader.inDefaultDirectories(library.sonameOrName(), elf.abi())
                        .map(Lookup::node)
                        .filter(library::equals)
                        .isPresent();
    }

    /** Whether the program is in PATH or in the image's command, or is the interpreter of a script that is. */
    private boolean isCommand(Node program) {
        if (commands == null) {
            commands = findCommands();
        }
        return commands.contains(program);
    }

    private Set<Node> findCommands() {
        List<String> directories = new ArrayList<>(COMMAND_DIRECTORIES);
        directories.addAll(Words.split(surroundings.variables().getOrDefault("PATH", ""), ":"));
        List<String> paths = new ArrayList<>();
        for (String directory : directories) {
            tree.childrenOf(directory).forEach(file -> paths.add(file.path()));
        }
        Launch launch = surroundings.launch();
        if (launch != null) {
            for (String word : Words.split(Words.spaced(launch.command()))) {
                paths.addAll(Interpreters.placesOf(word, surroundings));
            }
        }
        Set<Node> found = new HashSet<>();
        for (String path : paths) {
            Node file = tree.find(path).orElse(null);
            if (file != null) {
                found.add(file);
                for (String interpreter : Interpreters.of(file, surroundings)) {
                    tree.find(interpreter).ifPresent(found::add);
                }
            }
        }
        return found;
    }
}
