package org.rocmaudit.internal.judge;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.rocmaudit.internal.judge.contents.Declaration;
import org.rocmaudit.internal.judge.contents.Inventory;
import org.rocmaudit.internal.judge.demand.Policy;
import org.rocmaudit.internal.judge.gaps.Gaps;
import org.rocmaudit.internal.judge.kernels.SystemView;
import org.rocmaudit.internal.judge.kernels.runtime.GpuRuntime;
import org.rocmaudit.internal.judge.load.ClosureReview;
import org.rocmaudit.internal.judge.load.Loading;
import org.rocmaudit.internal.judge.load.loader.Attempt;
import org.rocmaudit.internal.judge.load.loader.Loader;
import org.rocmaudit.internal.judge.load.loader.Need;
import org.rocmaudit.internal.judge.start.Command;
import org.rocmaudit.internal.judge.start.Startup;
import org.rocmaudit.internal.judge.verdict.JudgedUnit;
import org.rocmaudit.internal.judge.verdict.UnitFacts;
import org.rocmaudit.internal.judge.verdict.Units;
import org.rocmaudit.internal.judge.verdict.Verdicts;
import org.rocmaudit.internal.model.facts.FileTree;
import org.rocmaudit.internal.model.facts.Node;
import org.rocmaudit.internal.model.result.Result;
import org.rocmaudit.internal.model.result.SubjectVerdict;
import org.rocmaudit.internal.model.subject.Machine;
import org.rocmaudit.internal.model.subject.Subject;
import org.rocmaudit.internal.model.target.GpuTarget;

/** Judges one subject. It gives the {@link Result} for any GPUs, and the {@link Audit} that the rules read. */
public final class Judge {
    private final SystemView system;
    private final Units units;
    private final Verdicts verdicts;
    private final List<Judge> installed;
    private final Audit audit;

    /** An image is judged with the variables and working directory that its launchers give the program. */
    public static Judge of(Subject subject, Policy policy) {
        Command command = Command.of(subject).orElse(null);
        Subject started = command == null ? subject : subject.in(command.surroundings());
        SystemView system = new SystemView(started.surroundings(), policy.table(), policy.host(), List.of());
        return new Judge(started, policy, system, command);
    }

    Judge(Subject subject, Policy policy, SystemView system) {
        this(subject, policy, system, null);
    }

    private Judge(Subject subject, Policy policy, SystemView system, @Nullable Command command) {
        this.system = system;
        ClosureReview closures = new ClosureReview(subject, system.loader(), system.loading());
        units = new Units(
                subject,
                system,
                Startup.of(subject, system, command),
                policy.demand().onlyPlatformUsesGpu());
        List<Node> unreadable = new ArrayList<>(
                subject.files().stream().filter(Node::isUnreadable).toList());
        unreadable.addAll(unreadableContextNeededBy(closures, system));
        installed = subject.installed().stream()
                .map(each -> new Judge(each, policy, system))
                .toList();
        List<Audit> ofInstalled = installed.stream().map(Judge::audit).toList();

        boolean allWasRead = subject.wasRead()
                && unreadable.isEmpty()
                && ofInstalled.stream().allMatch(Audit::isComplete);
        verdicts = new Verdicts(subject, units, system, allWasRead);
        Inventory inventory = new Inventory(subject, policy, system, units);
        Declaration declaration = new Declaration(subject, policy, inventory.kernelSource(), system.hasEntryPoints());
        Gaps gaps = new Gaps(subject, policy, system, units, verdicts, inventory, declaration);
        audit = new Audit(
                subject,
                policy,
                system.assumptions(),
                inventory,
                declaration,
                closures,
                system.runtimes(),
                units.startup(),
                units.application(),
                system.owners(),
                units.bystanders(),
                gaps,
                unreadable,
                ofInstalled);
    }

    /** A file of the context, such as a library given with --with, has to be readable only if an answer needs it. */
    private static List<Node> unreadableContextNeededBy(ClosureReview closures, SystemView system) {
        FileTree tree = system.tree();
        if (!tree.isReadOnDemand() && tree.nodes().stream().noneMatch(Node::isUnreadable)) {
            return List.of();
        }
        Set<Node> needed = new HashSet<>();
        Loader.SharedWalk walk = system.loader().new SharedWalk();
        for (Loading loading : closures.loadings()) {
            needed.addAll(loading.unreadable());
            for (Need miss : walk.closureAtRunTime(
                            loading.binary(), loading.root().path())
                    .misses()) {
                system.loader().unreadableFor(miss).ifPresent(needed::add);
            }
            needed.addAll(system.sidecarFiles(loading.root()));
            for (Attempt library : loading.gpu().libraries()) {
                needed.addAll(system.sidecarFiles(library));
            }
            for (Node library : loading.gpu().optional()) {
                system.kernels(library)
                        .ifPresent(kernels -> needed.addAll(kernels.sidecars().files()));
            }
        }
        needed.addAll(tree.inaccessible());
        return needed.stream()
                .filter(file -> !file.origin().judged() && file.isUnreadable())
                .sorted(Node.IN_TREE_ORDER)
                .toList();
    }

    public Audit audit() {
        return audit;
    }

    public Result on(Machine machine) {
        return verdicts.on(machine);
    }

    /** The result for every GPU that the target table or the subject names. It has no GPUs if the subject has no units. */
    public Result onKnownGpus() {
        return on(Machine.of(units.all().isEmpty() ? List.of() : audit.gaps().knownGpus()));
    }

    /** The same verdict as a {@link Result} for this one GPU would hold. */
    public SubjectVerdict on(GpuTarget gpu) {
        return verdicts.on(gpu);
    }

    /** The runtimes that its units would call. */
    public List<GpuRuntime> calledRuntimes() {
        return units.all().stream()
                .map(JudgedUnit::facts)
                .filter(UnitFacts::callsRuntime)
                .map(UnitFacts::runtime)
                .distinct()
                .toList();
    }

    /** This judge, and for a whole system those of the packages in it. */
    public List<Judge> withInstalled() {
        return Stream.concat(Stream.of(this), installed.stream()).toList();
    }

    /** For the commands that ask which files a program needs. Rules and reports do not use it. */
    public SystemView system() {
        return system;
    }
}
