package org.rocmaudit.internal.judge.start;

import static java.util.Objects.requireNonNullElse;

import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.rocmaudit.internal.judge.kernels.SystemView;
import org.rocmaudit.internal.judge.load.EntryPoint;
import org.rocmaudit.internal.judge.load.GpuLinks;
import org.rocmaudit.internal.judge.load.Loading;
import org.rocmaudit.internal.judge.load.loader.LoadedObject;
import org.rocmaudit.internal.judge.load.loader.OpensTable;
import org.rocmaudit.internal.model.facts.ElfFacts;
import org.rocmaudit.internal.model.facts.ElfKind;
import org.rocmaudit.internal.model.facts.Launch;
import org.rocmaudit.internal.model.facts.Lookup;
import org.rocmaudit.internal.model.facts.Node;
import org.rocmaudit.internal.model.facts.SubjectKind;
import org.rocmaudit.internal.model.result.Cause;
import org.rocmaudit.internal.model.subject.Subject;

/**
 * The result of simulating the start of an image: whether its command runs, and can read the files that it needs.
 *
 * @param program the last file that the command is known to start
 * @param python the interpreter, if the command comes to Python code
 * @param reached the files that it loads or is known to open
 * @param reachesNoGpu whether all the files that the command can load or open are known, and none is for a GPU
 */
public record Startup(
        Kind kind,
        @Nullable Node program,
        @Nullable EntryPoint python,
        Set<Node> reached,
        @Nullable StartFailure failure,
        boolean reachesNoGpu,
        ScriptEffects scriptEffects) {
    /** What an image's command comes to. */
    public enum Kind {
        /** Nothing, a bare shell or interpreter, or a command that only waits. */
        IDLE,
        PROGRAM,
        /** A script that cannot be followed, and so may start anything. */
        SCRIPT
    }

    static final String GRANT_ACCESS_REMEDY = "let that user in with chmod a+rX, or use COPY --chown";

    private static final Startup NO_FAILURE =
            new Startup(Kind.IDLE, null, null, Set.of(), null, false, ScriptEffects.NONE);

    /**
     * The entry points of --entry, if there are any, replace the command and run as the image's user.
     *
     * @param command null if there is none, or if entry points replace it
     */
    public static Startup of(Subject subject, SystemView system, @Nullable Command command) {
        Launch launch =
                subject.kind() == SubjectKind.IMAGE ? subject.surroundings().launch() : null;
        if (launch == null) {
            return NO_FAILURE;
        }
        try {
            Account account = Account.of(launch.user(), system.tree());
            if (command != null) {
                return start(command, account, system);
            }
            requireUsable(system.loading().entries(), account, system);
            return NO_FAILURE;
        } catch (StartFailure failure) {
            return new Startup(Kind.IDLE, null, null, Set.of(), failure, false, ScriptEffects.NONE);
        }
    }

    /** What it means for a binary that ld.so.cache lacks its library. Nothing, if the start fails anyway. */
    public Optional<Cause> causeOfStaleCache() {
        if (failure != null || scriptEffects.renewsLdCache()) {
            return Optional.empty();
        }
        return Optional.of(kind == Kind.SCRIPT ? Cause.LD_CACHE_MAY_BE_STALE : Cause.STALE_LD_CACHE);
    }

    /** Whether a program of this name runs whatever script it is given, as python3 and sh do. */
    public static boolean isInterpreter(String name) {
        return Stream.of(Launchers.Group.PYTHON, Launchers.Group.SHELL, Launchers.Group.INTERPRETER)
                .anyMatch(group -> group.includes(name));
    }

    private static Startup start(Command command, Account imageUser, SystemView system) throws StartFailure {
        for (EntryPoint file : command.files()) {
            requireOwnArchitecture(file, command, system);
        }
        StartFailure failure = command.failure();
        if (failure != null) {
            throw failure;
        }
        EntryPoint last = command.program();
        Node program = last == null ? null : last.file();
        Collection<EntryPoint> all = system.loading().withOpenedFiles(command.files());
        Collection<EntryPoint> own = system.loading().withOpenedFiles(last == null ? List.of() : List.of(last));
        requireUsable(all.stream().filter(file -> !own.contains(file)).toList(), imageUser, system);
        requireUsable(own, command.account(), system);
        Set<Node> reached = system.touchedBy(all);
        if (program != null && command.kind() == Kind.PROGRAM && isFullyKnown(program, system.touchedBy(own), system)) {
            boolean loads = system.loading().of(program).faults().isEmpty();
            return new Startup(
                    Kind.PROGRAM,
                    program,
                    null,
                    reached,
                    null,
                    loads && reached.stream().noneMatch(GpuLinks::isForAGpu),
                    command.scriptEffects());
        }
        // A shell or script may start any GPU software in the image.
        if (command.account().user() != 0) {
            requireReadable(gpuSoftwareOpenTo(command.account(), system), command.account(), system);
        }
        return new Startup(
                command.kind(),
                program,
                command.python(),
                reached,
                null,
                /* reachesNoGpu= */ false,
                command.scriptEffects());
    }

    private static void requireOwnArchitecture(EntryPoint entry, Command command, SystemView system)
            throws StartFailure {
        if (entry.file().isLoadable() && system.loading().of(entry.file()).skip() == Loading.Skip.OTHER_ARCHITECTURE) {
            throw new StartFailure(
                    command.describe(entry) + " is for another architecture", "build it for the image's own");
        }
    }

    private static void requireUsable(Collection<EntryPoint> entries, Account account, SystemView system)
            throws StartFailure {
        requireReadable(entries, account, system);
        for (EntryPoint entry : entries) {
            if (entry.named()) {
                new LibraryAccess(account, system).require(entry);
            }
        }
    }

    /** Whether the command is a program that can reach no GPU software other than the files in {@code touched}. */
    private static boolean isFullyKnown(Node command, Set<Node> touched, SystemView system) {
        return touched.stream()
                        .allMatch(file -> file.elf().isPresent() ? OpensTable.isFullyKnown(file) : !file.isUnreadable())
                && isProgram(command)
                && system.loading().of(command).skip() == null;
    }

    /**
     * The GPU binaries that the account may use, and those on ld.so's search path. One that is locked away elsewhere
     * may be meant for another user.
     */
    private static List<EntryPoint> gpuSoftwareOpenTo(Account account, SystemView system) {
        return system.loader().ownBinaries().stream()
                .filter(GpuLinks::isForAGpu)
                .filter(binary -> account.barrierTo(binary, accessTo(binary)).isEmpty()
                        || system.loader().isOnSearchPath(binary))
                .map(binary -> new EntryPoint(binary, binary.path(), false))
                .toList();
    }

    private static void requireReadable(Collection<EntryPoint> entries, Account account, SystemView system)
            throws StartFailure {
        if (account.user() == 0) {
            return;
        }
        for (Node file : neededBy(entries, system)) {
            // A program without any execute bit has its own finding.
            if (isProgram(file) && file.entry().lacksExecuteBit()) {
                continue;
            }
            int access = accessTo(file);
            Node barrier = account.barrierTo(file, access).orElse(null);
            if (barrier != null && !hasReadableCopy(file, account, system)) {
                throw new StartFailure(
                        "the user " + account.name() + " may not " + (access == Account.READ ? "read " : "execute ")
                                + file + ": " + account.describeBarrier(barrier, file),
                        GRANT_ACCESS_REMEDY);
            }
        }
    }

    /** The entries, what they link, and whatever else they touch that is for a GPU. */
    private static Set<Node> neededBy(Collection<EntryPoint> entries, SystemView system) {
        Set<Node> needed = new LinkedHashSet<>();
        for (EntryPoint entry : entries) {
            needed.add(entry.file());
            if (entry.file().isLoadable()) {
                for (LoadedObject object : system.loader()
                        .closureWithoutDlopen(entry.file(), entry.path())
                        .objects()) {
                    needed.add(object.node());
                    needed.addAll(object.found().lookup().links());
                }
            }
        }
        for (Node file : system.touchedBy(entries)) {
            if (GpuLinks.isForAGpu(file) || file.facts().tensileIndex() != null) {
                needed.add(file);
                system.kernels(file)
                        .ifPresent(kernels -> needed.addAll(kernels.sidecars().files()));
            }
            system.images(file).ifPresent(images -> needed.addAll(codeBelow(images.path(), system)));
        }
        return needed;
    }

    private static List<Node> codeBelow(String directory, SystemView system) {
        return system.tree().find(directory).map(Node::descendants).orElse(List.of()).stream()
                .filter(GpuLinks::isForAGpu)
                .toList();
    }

    private static int accessTo(Node file) {
        return isProgram(file) ? Account.EXECUTE : Account.READ;
    }

    public static boolean isProgram(Node file) {
        ElfFacts elf = file.facts().elf();
        return elf != null && elf.kind() == ElfKind.PROGRAM;
    }

    /** ld.so skips a library that it may not open, so a readable copy in a default directory will do. */
    private static boolean hasReadableCopy(Node file, Account account, SystemView system) {
        ElfFacts elf = system.tree().find(file.path()).flatMap(Node::elf).orElse(null);
        return elf != null
                && system.loader()
                        .inDefaultDirectories(requireNonNullElse(elf.linkage().soname(), file.name()), elf.abi())
                        .map(Lookup::node)
                        .filter(copy -> account.barrierTo(copy, Account.READ).isEmpty())
                        .isPresent();
    }
}
