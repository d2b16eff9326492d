package org.rocmaudit.internal.check;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.rocmaudit.internal.facts.Node;
import org.rocmaudit.internal.facts.SubjectKind;
import org.rocmaudit.internal.isa.GpuTarget;
import org.rocmaudit.internal.judge.Audit;
import org.rocmaudit.internal.judge.kernels.Obstacle;
import org.rocmaudit.internal.judge.kernels.runtime.Selection;
import org.rocmaudit.internal.judge.verdict.Ruling;
import org.rocmaudit.internal.judge.verdict.Unit;
import org.rocmaudit.internal.judge.verdict.Verdict;

/** A GPU of --expect or --dist on which some binary does not run, or for which there is nothing to run. */
final class ExpectedTargetMissing extends AbsenceRule {
    ExpectedTargetMissing() {
        super("expected-target-missing", Severity.ERROR);
    }

    @Override
    public boolean dependsOnExpectedTargets() {
        return true;
    }

    @Override
    void check(Audit audit, Consumer<Finding> report) {
        String command = audit.policy().packaging().targetCommand();
        find(
                audit,
                command == null
                        ? report
                        : finding -> report.accept(
                                finding.with("asked by", command + "; to use another list, pass --expect")));
    }

    private void find(Audit audit, Consumer<Finding> report) {
        // A system answers for the packages installed in it.
        if (audit.subject().kind() == SubjectKind.INSTALLED_PACKAGE) {
            return;
        }
        Map<List<Node>, Gaps> byBinaryAndFile = new LinkedHashMap<>();
        Gaps unserved = new Gaps();
        for (GpuTarget target : audit.policy().expected()) {
            for (GpuTarget gpu : audit.table().gpusOf(target)) {
                if (servesNothing(audit, gpu)) {
                    unserved.add(target, gpu, List.of());
                } else if (gpu.isAmd()) {
                    shortfalls(
                            audit,
                            audit.on(gpu),
                            (binary, obstacle) -> byBinaryAndFile
                                    .computeIfAbsent(List.of(binary, obstacle.file()), key -> new Gaps())
                                    .add(target, gpu, List.of(obstacle)));
                }
            }
        }
        if (!unserved.isEmpty()) {
            report.accept(finding("nothing serves the expected " + unserved.spelled())
                    .fix("check that the build enabled HIP, and that the libraries with the kernels are there"));
        }
        byBinaryAndFile.forEach((files, gaps) -> report.accept(describe(files.get(0), files.get(1), gaps, audit)));
    }

    private static boolean servesNothing(Audit audit, GpuTarget gpu) {
        boolean exempt = audit.assumptions().mayLackGpuCode(audit.subject())
                || audit.policy().packaging().mayLackGpuCode();
        if (!gpu.isAmd()) {
            return !Selection.serves(audit.builtCode(), gpu, audit.table())
                    && !(exempt && audit.builtCode().isEmpty());
        }
        return !exempt
                && audit.units().stream()
                        .noneMatch(unit -> unit.source() instanceof Unit.Elsewhere
                                ? !audit.assumptions().mustHoldKernels()
                                : unit.usesGpu());
    }

    /** A library that falls short is named once, and not again for each binary that loads it. */
    private static void shortfalls(Audit audit, Ruling ruling, BiConsumer<Node, Obstacle> found) {
        Set<Obstacle> namedAtTheirFile = ruling.verdicts().stream()
                .flatMap(verdict -> verdict.obstacles().stream().filter(verdict::isOwn))
                .collect(Collectors.toSet());
        for (Verdict verdict : ruling.verdicts()) {
            for (Obstacle obstacle : verdict.obstacles()) {
                if ((verdict.isOwn(obstacle) || !namedAtTheirFile.contains(obstacle)) && counts(obstacle, audit)) {
                    found.accept(verdict.place(), obstacle);
                }
            }
        }
    }

    /** What fails on every GPU has a rule of its own, and a -dev package's bitcode is there to be linked. */
    private static boolean counts(Obstacle obstacle, Audit audit) {
        return switch (obstacle.cause()) {
            case DOES_NOT_LOAD, UNINSTALLABLE, RUNTIME_INCOMPLETE, OVERRIDE_MALFORMED -> false;
            case SIDECAR_ABSENT -> !obstacle.file().origin().judged();
            case UNLINKED -> !audit.isDevelopmentPackage();
            default -> true;
        };
    }

    private Finding describe(Node binary, Node file, Gaps gaps, Audit audit) {
        String orReduce = audit.policy().packaging().targetCommand() == null
                        || file.origin().judged()
                ? ""
                : "; if it is a build dependency, 'rocm-target-arch --reduce' leaves these targets out";
        String loads = binary.equals(file) ? "" : "loads " + file.name() + ", which ";
        Obstacle first = gaps.obstacles().iterator().next();
        String remedy =
                switch (first.cause()) {
                    case FOREIGN_ARCHITECTURE -> "build it for the input's own architecture";
                    case ENVIRONMENT -> "drop or correct the variable in the image";
                    case RUNTIME_REFUSES_GPU -> "use a ROCm release that supports these GPUs";
                    case RUNTIME_REFUSES_CODE, RUNTIME_REFUSES_SOME_BUNDLES ->
                        "build native code that this runtime reads, or use a newer one";
                    case DAMAGED -> "ship the code objects as the compiler made them";
                    case UNLINKED -> "link it; bitcode cannot be loaded";
                    case SIDECAR_ABSENT, SIDECAR_LACKS ->
                        "ship the kernel files of " + file.name() + " for these targets";
                    default ->
                        file.facts().kpack() == null
                                ? "rebuild " + (binary.equals(file) ? "it" : file.name()) + " with the full target list"
                                        + orReduce
                                : "ship the kpack archives for these targets";
                };
        return gaps.explain(finding(binary, loads + "cannot serve the expected " + gaps.spelled()))
                .fix(remedy);
    }
}
