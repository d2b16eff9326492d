package org.rocmaudit.internal.judge.demand;

import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.rocmaudit.internal.judge.verdict.Units;
import org.rocmaudit.internal.model.facts.LibraryRole;
import org.rocmaudit.internal.model.facts.PackageInfo;
import org.rocmaudit.internal.model.facts.SubjectKind;
import org.rocmaudit.internal.model.result.GpuUse;
import org.rocmaudit.internal.model.subject.Subject;
import org.rocmaudit.internal.model.target.GpuTarget;
import org.rocmaudit.internal.model.target.TargetTable;

/**
 * What must run. There is one for each run, and it alone decides what each subject owes.
 *
 * @param gpus those that the user named
 * @param source gives the order of each package that was built from the source package around the run
 * @param ofParts what the run's packages, wheels and nested archives have to do with a GPU, taken together
 */
public record Demand(
        List<GpuTarget> gpus, @Nullable Function<PackageInfo, Optional<SourceBuildSpec>> source, GpuUse ofParts) {
    /**
     * What one subject owes.
     *
     * @param gpus those on which all its GPU code must run
     * @param command what listed them, where the user did not
     * @param mustUseGpu whether it fails by having no GPU code
     */
    public record RequiredGpus(
            List<GpuTarget> gpus, @Nullable String command, boolean mustUseGpu) {
        /** Whether it is said which GPUs matter, and this target is for none of them. */
        public boolean disregards(GpuTarget target, TargetTable table) {
            List<GpuTarget> members = table.gpusOf(target);
            return !gpus.isEmpty()
                    && gpus.stream()
                            .flatMap(each -> table.gpusOf(each).stream())
                            .noneMatch(wanted -> members.stream().anyMatch(wanted::matches));
        }
    }

    public Optional<SourceBuildSpec> buildSpecFor(Subject subject) {
        return source == null || subject.packageInfo() == null || subject.kind() != SubjectKind.PACKAGE
                ? Optional.empty()
                : source.apply(subject.packageInfo());
    }

    /** {@code unchecked} are the subject's declared targets, where no rule about the field will see to them. */
    public RequiredGpus on(Subject subject, Units units, List<GpuTarget> unchecked) {
        boolean isRuntimes = ofParts == GpuUse.RUNTIME
                && (subject.surroundings().dependencies().servesAnother()
                        || subject.files().stream()
                                .allMatch(
                                        file -> file.elf().isEmpty() || LibraryRole.isRuntimeOrCompiler(file.name())));
        boolean alone = subject.givenWith().isEmpty() || !(ofParts == GpuUse.KERNELS || isRuntimes);
        SourceBuildSpec order = buildSpecFor(subject).orElse(null);
        if (order == null) {
            return new RequiredGpus(gpus, null, alone);
        }
        boolean mustUseGpu = alone && order.isForAGpu(!gpus.isEmpty());
        if (!gpus.isEmpty()
                || order.listUse() == SourceBuildSpec.ListUse.LEFT_OUT
                || !(mustUseGpu || units.use().hasCodeToRun())) {
            return new RequiredGpus(gpus, null, mustUseGpu);
        }
        return order.spellsOutTargets(units.hasKernels())
                ? new RequiredGpus(unchecked, null, mustUseGpu)
                : new RequiredGpus(order.listedTargets().get(), order.command(), mustUseGpu);
    }
}
