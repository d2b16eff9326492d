package org.rocmaudit.internal.judge.verdict;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.rocmaudit.internal.judge.kernels.SystemView;
import org.rocmaudit.internal.model.result.Answer;
import org.rocmaudit.internal.model.result.Cause;
import org.rocmaudit.internal.model.result.KernelSource;
import org.rocmaudit.internal.model.result.Result;
import org.rocmaudit.internal.model.result.Role;
import org.rocmaudit.internal.model.result.SubjectVerdict;
import org.rocmaudit.internal.model.result.Verdict;
import org.rocmaudit.internal.model.subject.Device;
import org.rocmaudit.internal.model.subject.EffectiveGpu;
import org.rocmaudit.internal.model.subject.GpuEnvironment;
import org.rocmaudit.internal.model.subject.Machine;
import org.rocmaudit.internal.model.subject.Subject;
import org.rocmaudit.internal.model.target.GpuTarget;
import org.rocmaudit.internal.model.target.TargetTable;

/** Decides whether a subject runs on a GPU. Nothing else makes a verdict. */
public final class Verdicts {
    private final Units units;
    private final SystemView system;
    private final TargetTable table;
    private final boolean allWasRead;
    private final boolean isForLinking;
    private final Map<GpuTarget, SubjectVerdict> bySeenTarget = new HashMap<>();

    public Verdicts(Subject subject, Units units, SystemView system, boolean allWasRead) {
        this.units = units;
        this.system = system;
        this.table = system.table();
        this.allWasRead = allWasRead;
        this.isForLinking = subject.isDevelopmentPackage();
    }

    public boolean allWasRead() {
        return allWasRead;
    }

    /** GPUs that the environment hides are left out, unless it hides them all. Equal GPUs appear once. */
    public Result on(Machine machine) {
        GpuEnvironment environment = system.environment().on(machine);
        List<Device> visible = environment.visibleAmong(machine.gpus());
        boolean allAreHidden = visible.isEmpty();
        Map<String, Result.OnGpu> byGpu = new LinkedHashMap<>();
        for (Device gpu : allAreHidden ? machine.gpus() : visible) {
            EffectiveGpu seenAs = allAreHidden ? environment.hidden(gpu) : environment.effectiveGpu(gpu);
            SubjectVerdict verdict = on(seenAs);
            GpuEnvironment.GfxOverride override =
                    verdict.answer().fails() && !allAreHidden ? workingOverride(gpu, visible, environment) : null;
            byGpu.putIfAbsent(
                    gpu.target() + " " + seenAs.seen(), new Result.OnGpu(gpu.target(), seenAs, verdict, override));
        }
        return new Result(units.all().stream().map(JudgedUnit::unit).toList(), List.copyOf(byGpu.values()));
    }

    /** The first value of HSA_OVERRIDE_GFX_VERSION that the GPU is known to work with, and that gives a yes. */
    private GpuEnvironment.@Nullable GfxOverride workingOverride(
            Device gpu, List<Device> gpus, GpuEnvironment environment) {
        String processor = gpu.target().processor();
        List<String> candidates = new ArrayList<>(table.overridesFor(processor));
        if (!environment.overrides().isEmpty()) {
            // If an override that is already set causes the failure, one that names the GPU itself undoes it.
            candidates.add(0, processor);
        }
        for (String candidate : candidates) {
            GpuTarget target = GpuTarget.of(candidate);
            GpuEnvironment.GfxOverride override =
                    new GpuEnvironment.GfxOverride(environment.overrideVariable(gpu, gpus), target.version(), target);
            if (on(environment.with(override).effectiveGpu(gpu)).answer() == Answer.YES) {
                return override;
            }
        }
        return null;
    }

    /** The verdict under the subject's own environment variables, which an image has. */
    public SubjectVerdict on(GpuTarget gpu) {
        return on(system.environment().effectiveGpu(Device.named(gpu)));
    }

    private SubjectVerdict on(EffectiveGpu gpu) {
        boolean isUsual =
                gpu.fault() == null && gpu.forcesSpirv() == system.environment().forcesSpirv();
        return isUsual ? whereRuntimeSees(gpu.seen()) : judge(gpu);
    }

    /** The verdict where the runtime sees this target, whatever a variable would hide or override. */
    public SubjectVerdict whereRuntimeSees(GpuTarget target) {
        return bySeenTarget.computeIfAbsent(
                table.inDefaultMode(target),
                gpu -> judge(new EffectiveGpu(gpu, null, system.environment().forcesSpirv(), List.of())));
    }

    /** The verdict under a runtime that loads whatever fits. It shows what the code was built for. */
    public SubjectVerdict underIdealRuntime(GpuTarget target) {
        EffectiveGpu gpu = new EffectiveGpu(target, null, false, List.of());
        return weigh(units.all().stream()
                .map(unit -> unit.on(gpu, system.runtimes().ideal()))
                .toList());
    }

    private SubjectVerdict judge(EffectiveGpu gpu) {
        List<Verdict> verdicts = new ArrayList<>();
        for (JudgedUnit unit : units.all()) {
            verdicts.add(unit.on(gpu, unit.facts().runtime().forcingSpirv(gpu.forcesSpirv())));
        }
        return weigh(verdicts);
    }

    /** Sorts the verdicts by their units' roles into those that count and those that are set aside. */
    private SubjectVerdict weigh(List<Verdict> verdicts) {
        Set<Role> servedRoles = new HashSet<>();
        for (Verdict verdict : verdicts) {
            if (isBuiltForGpu(verdict)) {
                servedRoles.add(verdict.unit().role());
            }
        }
        List<Verdict> counted = new ArrayList<>();
        List<Verdict> setAside = new ArrayList<>();
        for (Verdict each : verdicts) {
            // The bitcode of a -dev package is there to be linked, as its static libraries are.
            Verdict verdict = isForLinking ? each.keeping(cause -> cause != Cause.UNLINKED) : each;
            if (!isMeantForAnotherGpu(verdict, servedRoles)) {
                counted.add(verdict);
            } else if (verdict.hasOwn(Cause::stopsLoading)) {
                counted.add(verdict.keeping(Cause::stopsLoading));
            } else {
                setAside.add(verdict);
            }
        }
        return new SubjectVerdict(counted, setAside, allWasRead, units.mayHaveKernels());
    }

    /** A wrapper counts as built for a GPU if its libraries are. */
    private static boolean isBuiltForGpu(Verdict verdict) {
        return verdict.chosen() != null
                || (verdict.unit().source() == KernelSource.INHERITED
                        && verdict.obstacles().stream()
                                .noneMatch(each -> each.cause().isMissingTarget()));
    }

    private boolean isMeantForAnotherGpu(Verdict verdict, Set<Role> servedRoles) {
        if (verdict.place().equals(units.startup().program())) {
            // The image starts this one on every GPU, whatever alternatives lie beside it.
            return false;
        }
        if (verdict.place().isSymlink()) {
            return Alternatives.isNamedForAnotherGpu(verdict.place(), verdict.gpu(), table);
        }
        Role role = verdict.unit().role();
        if (role instanceof Role.OneOf) {
            return !isBuiltForGpu(verdict) && servedRoles.contains(role);
        }
        return role == Role.Single.OPTIONAL
                && verdict.hasOwn(cause -> cause.isMissingTarget() || cause.scope() == Cause.Scope.NOT_LOADABLE_CODE);
    }
}
