package org.rocmaudit.internal.judge.load;

import static java.util.Objects.requireNonNullElse;

import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.rocmaudit.internal.judge.load.loader.Attempt;
import org.rocmaudit.internal.judge.load.loader.Closure;
import org.rocmaudit.internal.judge.load.loader.Loader;
import org.rocmaudit.internal.judge.load.loader.Need;
import org.rocmaudit.internal.model.facts.ElfFacts;
import org.rocmaudit.internal.model.facts.ElfKind;
import org.rocmaudit.internal.model.facts.FileTree;
import org.rocmaudit.internal.model.facts.Lookup;
import org.rocmaudit.internal.model.facts.Node;
import org.rocmaudit.internal.model.facts.PosixPath;
import org.rocmaudit.internal.model.subject.Assumptions;
import org.rocmaudit.internal.model.subject.Surroundings;
import org.rocmaudit.internal.model.text.Words;

/** Whether it is certain that ld.so will be asked to load a binary as it stands. Only then is a miss an error. */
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

    static boolean liesAmongPrograms(Node file) {
        return file.parent().isRoot()
                || PosixPath.components(PosixPath.parent(file.shippedPath())).stream()
                        .anyMatch(PROGRAM_DIRECTORIES::contains);
    }

    /** It is not made for ld.so, and neither its place nor its mode says otherwise. */
    boolean isFirmware(Node file) {
        ElfFacts elf = file.elf().orElseThrow();
        return !elf.looksMadeForLdSo()
                && file.facts().code().isEmpty()
                && (elf.kind() == ElfKind.PROGRAM
                        ? file.entry().lacksExecuteBit() && !liesAmongPrograms(file)
                        : !file.name().contains(".so"));
    }

    /**
     * A package's private plug-in or helper that has nothing to do with a GPU. Its host may be in another package, and
     * Depends often leaves its libraries out on purpose.
     */
    boolean isOptionalPart(Closure own) {
        Node file = own.root().node();
        boolean program = own.root().elf().kind() == ElfKind.PROGRAM;
        return !(program ? isCommand(file) : isPublic(file))
                && assumptions.isPackagesOwn(file)
                && own.objects().stream().noneMatch(object -> GpuLinks.isForAGpu(object.node()))
                && own.misses().stream().allMatch(miss -> mayComeFromElsewhere(miss, program));
    }

    /** Nothing loads a library for a program, so one that is here and out of its reach stays a mistake. */
    private boolean mayComeFromElsewhere(Need miss, boolean program) {
        List<Node> shipped =
                loader.librariesNamed(miss.name(), miss.requester().elf().abi());
        return !miss.endsIn(Attempt.Outcome::isFatal)
                && !assumptions.wasRemoved(miss.name())
                && (program
                        ? shipped.isEmpty()
                        : shipped.stream()
                                .flatMap(named -> tree.find(named.path()).stream())
                                .noneMatch(GpuLinks::isForAGpu));
    }

    private boolean isPublic(Node library) {
        ElfFacts elf = library.elf().orElseThrow();
        return elf.mayHost(library.name())
                || loader.isOnSearchPath(library)
                || loader.inDefaultDirectories(requireNonNullElse(elf.linkage().soname(), library.name()), elf.abi())
                        .map(Lookup::node)
                        .filter(library::equals)
                        .isPresent();
    }

    /** It is in PATH, or an image's command names it or has it for an interpreter. */
    private boolean isCommand(Node program) {
        if (commands == null) {
            Stream<String> inPath = Stream.concat(
                            COMMAND_DIRECTORIES.stream(),
                            Words.split(surroundings.variables().getOrDefault("PATH", ""), ":").stream())
                    .flatMap(directory -> tree.find(directory).stream())
                    .flatMap(directory -> directory.children().stream())
                    .map(Node::path);
            Stream<String> launched = Stream.ofNullable(surroundings.launch())
                    .flatMap(launch -> launch.command().stream())
                    .flatMap(word -> Words.split(word).stream())
                    .flatMap(word -> Interpreters.placesOf(word, surroundings).stream());
            commands = Stream.concat(inPath, launched)
                    .flatMap(path -> tree.find(path).stream())
                    .flatMap(file -> Stream.concat(
                            Stream.of(file),
                            Interpreters.of(file, surroundings).stream().flatMap(path -> tree.find(path).stream())))
                    .collect(Collectors.toSet());
        }
        return commands.contains(program);
    }
}
