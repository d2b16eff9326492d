package org.rocmaudit.internal.judge.start;

import static java.util.Objects.requireNonNullElse;

import java.util.Collection;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.rocmaudit.internal.facts.ElfFacts;
import org.rocmaudit.internal.facts.ElfKind;
import org.rocmaudit.internal.facts.Launch;
import org.rocmaudit.internal.facts.Lookup;
import org.rocmaudit.internal.facts.Node;
import org.rocmaudit.internal.facts.SubjectKind;
import org.rocmaudit.internal.judge.kernels.SystemView;
import org.rocmaudit.internal.judge.load.EntryPoint;
import org.rocmaudit.internal.judge.load.GpuLinks;
import org.rocmaudit.internal.judge.load.loader.OpensTable;
import org.rocmaudit.internal.place.Subject;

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
                && files.get(0).file().elf().isPresent()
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
                .filter(binary -> account.barrierTo(binary, Account.READ).isEmpty()
                        || system.loader().isOnSearchPath(binary))
                .map(binary -> new EntryPoint(binary, binary.path(), false))
                .toList();
    }

    private static void requireReadable(Collection<EntryPoint> entries, Account account, SystemView system)
            throws StartFailure {
        for (Node file : account.user() == 0 ? Set.<Node>of() : system.touchedBy(entries)) {
            boolean program =
                    file.elf().filter(elf -> elf.kind() == ElfKind.PROGRAM).isPresent();
            Node barrier = account.barrierTo(file, program ? Account.EXECUTE : Account.READ)
                    .orElse(null);
            if (barrier != null
                    && !(program && file.entry().lacksExecuteBit())
                    && !hasReadableCopy(file, account, system)) {
                throw new StartFailure(
                        "the user " + account.name() + " may not " + (program ? "execute " : "read ") + file + ": "
                                + account.describeBarrier(barrier, file),
                        GRANT);
            }
        }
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
