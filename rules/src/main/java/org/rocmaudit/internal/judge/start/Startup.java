package org.rocmaudit.internal.judge.start;

import static java.util.Objects.requireNonNullElse;

import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.rocmaudit.internal.judge.kernels.SystemView;
import org.rocmaudit.internal.judge.load.EntryPoint;
import org.rocmaudit.internal.judge.load.GpuLinks;
import org.rocmaudit.internal.judge.load.loader.LoadedObject;
import org.rocmaudit.internal.judge.load.loader.OpensTable;
import org.rocmaudit.internal.model.facts.ElfFacts;
import org.rocmaudit.internal.model.facts.ElfKind;
import org.rocmaudit.internal.model.facts.Launch;
import org.rocmaudit.internal.model.facts.Lookup;
import org.rocmaudit.internal.model.facts.Node;
import org.rocmaudit.internal.model.facts.SubjectKind;
import org.rocmaudit.internal.model.subject.Subject;

/**
 * How an image fares when it is started.
 *
 * @param command the file that is started, where that is known
 * @param reachesNoGpu whether all that the command can reach is known, and none of it is for a GPU
 */
public record Startup(@Nullable Node command, @Nullable StartFailure failure, boolean reachesNoGpu) {
    static final String GRANT = "let that user in with chmod a+rX, or use COPY --chown";

    private static final Startup NO_OBJECTION = new Startup(null, null, false);

    /** Entry points take the place of the command, and run as the same user. */
    public static Startup of(Subject subject, SystemView system) {
        Launch launch =
                subject.kind() == SubjectKind.IMAGE ? subject.surroundings().launch() : null;
        if (launch == null) {
            return NO_OBJECTION;
        }
        try {
            Account account = Account.of(launch.user(), system.tree());
            if (!system.loading().entries().isEmpty()) {
                requireReadable(system.loading().entries(), account, system);
                return NO_OBJECTION;
            }
            return start(
                    launch.command().isEmpty() ? List.of() : new Command(launch, account, system).files(),
                    account,
                    system);
        } catch (StartFailure failure) {
            return new Startup(null, failure, false);
        }
    }

    private static Startup start(List<EntryPoint> files, Account account, SystemView system) throws StartFailure {
        Collection<EntryPoint> reach = system.loading().reachOf(files);
        Set<Node> touched = system.touchedBy(reach);
        boolean isKnown = files.size() == 1
                && touched.stream()
                        .allMatch(file -> file.elf().isPresent() ? OpensTable.isFullyKnown(file) : !file.isUnreadable())
                && files.get(0)
                        .file()
                        .elf()
                        .filter(elf -> elf.kind() == ElfKind.PROGRAM)
                        .isPresent()
                && system.loading().of(files.get(0).file()).skip() == null
                && system.loader().binaries().stream()
                        .noneMatch(binary -> GpuLinks.isForAGpu(binary)
                                && system.assumptions().isPreloaded(binary));
        requireReadable(reach, account, system);
        if (!isKnown && account.user() != 0) {
            requireReadable(gpuSoftwareOpenTo(account, system), account, system);
        }
        boolean loads =
                isKnown && system.loading().of(files.get(0).file()).faults().isEmpty();
        return new Startup(
                files.isEmpty() ? null : files.get(0).file(),
                null,
                loads && touched.stream().noneMatch(GpuLinks::isForAGpu));
    }

    /** A shell may start any of these. What is locked away outside the search path may be meant for another user. */
    private static List<EntryPoint> gpuSoftwareOpenTo(Account account, SystemView system) {
        return system.loader().binaries().stream()
                .filter(binary -> binary.origin().judged() && GpuLinks.isForAGpu(binary))
                .filter(binary -> account.barrierTo(binary, accessTo(binary)).isEmpty()
                        || system.loader().isOnSearchPath(binary))
                .map(binary -> new EntryPoint(binary, binary.path(), false))
                .toList();
    }

    private static void requireReadable(Collection<EntryPoint> entries, Account account, SystemView system)
            throws StartFailure {
        for (Node file : account.user() == 0 ? Set.<Node>of() : neededBy(entries, system)) {
            // A program without any execute bit has its own finding.
            int access = accessTo(file);
            Node barrier = access == Account.READ || !file.entry().lacksExecuteBit()
                    ? account.barrierTo(file, access).orElse(null)
                    : null;
            if (barrier != null && !hasReadableCopy(file, account, system)) {
                throw new StartFailure(
                        "the user " + account.name() + " may not " + (access == Account.READ ? "read " : "execute ")
                                + file + ": " + account.describeBarrier(barrier, file),
                        GRANT);
            }
        }
    }

    /** The entries, what they link, and whatever else they touch that is for a GPU. */
    private static Set<Node> neededBy(Collection<EntryPoint> entries, SystemView system) {
        Set<Node> needed = new LinkedHashSet<>();
        for (EntryPoint entry : entries) {
            needed.add(entry.file());
            if (entry.file().elf().filter(ElfFacts::isLoadable).isPresent()) {
                for (LoadedObject object : system.loader()
                        .closureWithoutDlopen(entry.file(), entry.path())
                        .objects()) {
                    needed.add(object.node());
                    needed.addAll(object.found().lookup().links());
                }
            }
        }
        system.touchedBy(entries).stream()
                .filter(file -> GpuLinks.isForAGpu(file) || file.facts().tensileIndex() != null)
                .forEach(needed::add);
        return needed;
    }

    private static int accessTo(Node file) {
        return file.elf().filter(elf -> elf.kind() == ElfKind.PROGRAM).isPresent() ? Account.EXECUTE : Account.READ;
    }

    /** ld.so passes over a file that it may not open, and ends in its own directories. */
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
