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
import org.rocmaudit.internal.model.text.Glob;

/**
 * What must run. There is one for each run, and it alone decides which GPUs each subject must serve.
 *
 * @param gpus those that the user named, as with --expect
 * @param ownKernels the packages that must have kernels of their own
 * @param source gives the build spec of each package; null unless the run is inside a source package
 * @param useOfAll how much the packages, wheels and nested archives of the run have to do with a GPU, taken together
 * @param onlyPlatformUsesGpu whether, of those, ROCm itself uses a GPU and nothing else does
 */
public record Demand(
        List<GpuTarget> gpus,
        List<Glob> ownKernels,
        @Nullable Function<PackageInfo, Optional<SourceBuildSpec>> source,
        GpuUse useOfAll,
        boolean onlyPlatformUsesGpu) {

    public Demand withOwnKernels(List<Glob> packages) {
        return new Demand(gpus, packages, source, useOfAll, onlyPlatformUsesGpu);
    }

    /** A pattern such as libdemo* is not meant for headers or debug symbols, nor for a build that leaves ROCm out. */
    public boolean needsOwnKernels(Subject subject) {
        PackageInfo info = subject.packageInfo();
        boolean isOrdinary = info == null || info.purpose() == PackageInfo.Purpose.ORDINARY;
        boolean isNamed = isOrdinary
                ? Glob.anyMatches(ownKernels, subject.name())
                : ownKernels.contains(new Glob(subject.name()));
        return isNamed
                && buildSpecFor(subject)
                        .filter(build -> build.listUse() == SourceBuildSpec.ListUse.LEFT_OUT)
                        .isEmpty();
    }

    public Optional<SourceBuildSpec> buildSpecFor(Subject subject) {
        if (source == null || subject.packageInfo() == null || subject.kind() != SubjectKind.PACKAGE) {
            return Optional.empty();
        }
        return source.apply(subject.packageInfo());
    }

    /**
     * The user's GPUs win over the targets in debian/control, and those over the distribution's list.
     *
     * @param uncheckedTargets the subject's declared targets if the rules about the field will not check them, as under --entry
     */
    public RequiredGpus on(Subject subject, Units units, List<GpuTarget> uncheckedTargets) {
        boolean needsOwnGpuCode = !isCoveredBySibling(subject);
        SourceBuildSpec build = buildSpecFor(subject).orElse(null);
        if (build == null) {
            return new RequiredGpus(gpus, null, needsOwnGpuCode);
        }
        boolean mustUseGpu = needsOwnGpuCode && build.isForAGpu(!gpus.isEmpty());
        boolean concernsGpus = mustUseGpu || units.use().hasCodeToRun();
        if (!gpus.isEmpty() || build.listUse() == SourceBuildSpec.ListUse.LEFT_OUT || !concernsGpus) {
            return new RequiredGpus(gpus, null, mustUseGpu);
        }
        if (build.spellsOutTargets(units.hasKernels())) {
            return new RequiredGpus(uncheckedTargets, null, mustUseGpu);
        }
        return new RequiredGpus(build.listedTargets().get(), build.command(), mustUseGpu);
    }

    /**
     * Packages that are given together need only have GPU code between them. If all they have is a runtime, that covers
     * only the runtime's own packages and dependencies, and no other package's binaries.
     */
    private boolean isCoveredBySibling(Subject subject) {
        if (subject.givenWith().isEmpty()) {
            return false;
        }
        if (useOfAll != GpuUse.RUNTIME) {
            return useOfAll == GpuUse.KERNELS;
        }
        return subject.surroundings().dependencies().servesAnother()
                || subject.files().stream()
                        .allMatch(file -> file.elf().isEmpty() || LibraryRole.isRuntimeOrCompiler(file.name()));
    }
}
