package org.rocmaudit.internal.check.targets;

import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.rocmaudit.internal.check.rule.AbsenceRule;
import org.rocmaudit.internal.check.rule.GapGroup;
import org.rocmaudit.internal.check.rule.Rule;
import org.rocmaudit.internal.judge.Audit;
import org.rocmaudit.internal.judge.gaps.Gap;
import org.rocmaudit.internal.model.facts.LibraryRole;
import org.rocmaudit.internal.model.facts.Node;
import org.rocmaudit.internal.model.finding.Finding;
import org.rocmaudit.internal.model.finding.Severity;
import org.rocmaudit.internal.model.target.GpuTarget;
import org.rocmaudit.internal.model.text.Words;

/** An expected GPU on which something does not run, or for which there is nothing to run. */
public final class ExpectedTargetMissing extends AbsenceRule implements Rule.ReadsExpectedTargets {
    /** The rules for the faults that no GPU escapes. */
    private static final List<String> STOP_EVERY_GPU = Words.split("""
            library-not-found symbol-version-missing symbol-undefined binary-unloadable program-not-executable
            dependency-uninstallable runtime-cannot-load gfx-override-malformed tensile-library-missing kpack-missing
            field-without-gpu-code field-unfilled cannot-start runtime-conflict""");

    @Override
    public void check(Audit audit, Consumer<Finding> report) {
        List<Gap> gaps = audit.gaps(Gap.RequirementSource.RUN);
        // A library that falls short is named once, and not again for each binary that loads it.
        Set<List<Object>> namedAtTheirFile = gaps.stream()
                .filter(Gap::isOwn)
                .map(gap -> List.<Object>of(gap.gpu(), gap.obstacle()))
                .collect(Collectors.toSet());
        for (GapGroup each : GapGroup.among(gaps.stream()
                .filter(gap -> !hasARuleOfItsOwn(gap)
                        && (gap.isOwn() || !namedAtTheirFile.contains(List.of(gap.gpu(), gap.obstacle())))))) {
            String command = audit.requiredGpus().command();
            Finding finding = describe(each, command != null, audit.isLimited());
            report.accept(
                    command == null
                            ? finding
                            : finding.with("asked by", command + "; to use another list, pass --expect"));
        }
    }

    private static boolean hasARuleOfItsOwn(Gap gap) {
        return switch (gap.cause()) {
            case DOES_NOT_LOAD, UNINSTALLABLE, CANNOT_START, RUNTIME_INCOMPLETE, RUNTIME_CONFLICT, OVERRIDE_MALFORMED ->
                true;
            case SIDECAR_ABSENT -> gap.obstacle().file().origin().judged();
            default -> gap.cause().isDoubt();
        };
    }

    /** Leaving a rule out of the report does not make anything run, so its fault then shows under this one. */
    public Optional<Finding> inPlaceOf(Finding leftOut, Audit audit) {
        if (!STOP_EVERY_GPU.contains(leftOut.rule())
                || leftOut.severity() != Severity.ERROR
                || !leftOut.targets().isEmpty()) {
            return Optional.empty();
        }
        List<GpuTarget> gpus = audit.requiredGpus().gpus().stream()
                .flatMap(target -> audit.table().gpusOf(target).stream())
                .distinct()
                .toList();
        return Optional.of(findingAt(null, leftOut.path(), some -> "cannot serve the expected " + Words.spaced(some))
                        .forTargets(gpus)
                        .with("why", leftOut.message() + " (" + leftOut.rule() + ")"))
                .filter(any -> !gpus.isEmpty());
    }

    private Finding describe(GapGroup gaps, boolean fromList, boolean limited) {
        Gap first = gaps.first();
        Node file = first.obstacle().file();
        if (first.file() == null) {
            return finding(gaps.gpus(), gpus -> "nothing serves the expected " + GapGroup.spelled(gaps.byTarget(gpus)))
                    .fix("check that the build enabled HIP, and that the libraries with the kernels are there"
                            + (limited ? "; name a plug-in that an entry opens with --opens" : ""));
        }
        String orReduce = fromList && !file.origin().judged()
                ? "; if it is a build dependency, 'rocm-target-arch --reduce' leaves these targets out"
                : "";
        String loads = first.isOwn() ? "" : "loads " + file.name() + ", which ";
        String remedy =
                switch (first.cause()) {
                    case FOREIGN_ARCHITECTURE -> "build it for the input's own architecture";
                    case GPU_CODE_NOT_REACHED ->
                        "install its GPU backend; name a plug-in that it does open with --opens, or another program with --entry";
                    case ENVIRONMENT -> "drop or correct the variable in the image";
                    case RUNTIME_REFUSES_GPU -> "use a ROCm release that supports these GPUs";
                    case RUNTIME_REFUSES_CODE, RUNTIME_REFUSES_SOME_BUNDLES ->
                        "build native code that this runtime reads, or use a newer one";
                    case DAMAGED -> "ship the code objects as the compiler made them";
                    case UNLINKED -> "link it; bitcode cannot be loaded";
                    case SIDECAR_ABSENT, SIDECAR_LACKS, SHARED_FILE_LACKS ->
                        "ship the kernel files of " + file.name() + " for these targets";
                    default ->
                        file.facts().kpack() == null
                                ? "rebuild " + (first.isOwn() ? "it" : file.name()) + " with the full target list"
                                        + orReduce
                                : "ship the kpack archives for these targets";
                };
        return finding(
                        gaps,
                        gaps.gpus(),
                        gpus -> loads + "cannot serve the expected " + GapGroup.spelled(gaps.byTarget(gpus)))
                .withDetail(first.isOwn() ? "" : file.name())
                .withParts(List.of(first.isOwn() ? "itself" : LibraryRole.stem(file.name())))
                .with(
                        "why",
                        Words.firstFew(gaps.gaps().stream()
                                .map(gap -> gap.obstacle().detail())
                                .distinct()
                                .toList()))
                .fix(remedy);
    }
}
