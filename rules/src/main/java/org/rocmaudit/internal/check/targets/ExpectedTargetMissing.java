package org.rocmaudit.internal.check.targets;

import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.rocmaudit.internal.check.rule.GapGroup;
import org.rocmaudit.internal.check.rule.Rule;
import org.rocmaudit.internal.judge.Audit;
import org.rocmaudit.internal.judge.gaps.Gap;
import org.rocmaudit.internal.judge.gaps.RequirementSource;
import org.rocmaudit.internal.judge.kernels.Remedy;
import org.rocmaudit.internal.model.facts.LibraryRole;
import org.rocmaudit.internal.model.facts.Node;
import org.rocmaudit.internal.model.finding.Finding;
import org.rocmaudit.internal.model.finding.Severity;
import org.rocmaudit.internal.model.result.Cause;
import org.rocmaudit.internal.model.result.FrameworkBuild;
import org.rocmaudit.internal.model.result.Obstacle;
import org.rocmaudit.internal.model.target.GpuTarget;
import org.rocmaudit.internal.model.text.Words;

/** An expected GPU on which something does not run, or for which there is nothing to run. */
public final class ExpectedTargetMissing extends Rule implements Rule.NeedsEveryFile, Rule.ReadsExpectedTargets {
    private record FaultOnGpu(GpuTarget gpu, Obstacle obstacle) {}

    @Override
    public void check(Audit audit, Consumer<Finding> report) {
        report(this::isReportedHere, audit, report);
    }

    /** Also reports the failures that are left to other rules. */
    public void reportEveryFailure(Audit audit, Consumer<Finding> report) {
        report(gap -> gap.cause().answer().fails(), audit, report);
    }

    private void report(Predicate<Gap> isReported, Audit audit, Consumer<Finding> report) {
        List<Gap> gaps = audit.gaps().of(RequirementSource.RUN).stream()
                .filter(isReported)
                .toList();
        // A library that falls short is named once, and not again for each binary that loads it.
        Set<FaultOnGpu> namedAtTheirFile = gaps.stream()
                .filter(Gap::isOwn)
                .map(gap -> new FaultOnGpu(gap.gpu(), gap.obstacle()))
                .collect(Collectors.toSet());
        Stream<Gap> once = gaps.stream()
                .filter(gap -> gap.isOwn() || !namedAtTheirFile.contains(new FaultOnGpu(gap.gpu(), gap.obstacle())));
        for (GapGroup group : GapGroup.among(once)) {
            String command = audit.gaps().requiredGpus().command();
            Finding finding = group.first().file() == null ? ofSubject(group, audit) : ofFile(group, command != null);
            report.accept(finding.with(
                    "asked by", command == null ? null : command + "; to use another list, pass --expect"));
        }
    }

    /** The rules about kernels look only at the input's own files, so such a fault in a library of the context falls to this one. */
    private boolean isReportedHere(Gap gap) {
        return gap.cause().rules().contains(id())
                || (gap.cause().concernsKernels()
                        && !gap.obstacle().file().origin().judged());
    }

    /**
     * Leaving a rule out of the report with --only or --suppress does not make anything run. If its finding stops every
     * GPU, this one takes its place.
     */
    public Optional<Finding> inPlaceOf(Finding leftOut, Audit audit) {
        boolean stopsEveryGpu = leftOut.severity() == Severity.ERROR
                && leftOut.targets().isEmpty()
                && reportsAFailingCause(leftOut.rule());
        if (!stopsEveryGpu) {
            return Optional.empty();
        }
        List<GpuTarget> gpus =
                audit.gaps().requiredGpus().eachGpu(audit.policy().table());
        if (gpus.isEmpty()) {
            return Optional.empty();
        }
        return Optional.of(findingAt(null, leftOut.path(), some -> "cannot run on " + Words.spaced(some))
                .forTargets(gpus)
                .with("why", leftOut.message() + " (" + leftOut.rule() + ")"));
    }

    private static boolean reportsAFailingCause(String rule) {
        return Stream.of(Cause.values())
                .anyMatch(cause -> cause.answer().fails() && cause.rules().contains(rule));
    }

    private Finding ofSubject(GapGroup gaps, Audit audit) {
        boolean hasEntryPoints = audit.closures().hasEntryPoints();
        List<String> builds = audit.application().frameworks().stream()
                .map(FrameworkBuild::describe)
                .toList();
        String remedy = audit.application().frameworks().stream()
                .filter(framework -> framework.vendor() != FrameworkBuild.Vendor.AMD)
                .map(FrameworkLacksRocm::remedyFor)
                .findFirst()
                .orElse(gaps.first().cause().remedy());
        return finding(gaps.gpus(), gpus -> "has nothing that runs on " + GapGroup.spelled(gaps.byTarget(gpus)))
                .withFirstFew("why", builds)
                .fix(remedy
                        + (hasEntryPoints
                                ? "; if the program of --entry loads its GPU code as a plug-in, declare that with --opens"
                                : ""));
    }

    private Finding ofFile(GapGroup gaps, boolean isFromDistribution) {
        Gap first = gaps.first();
        String faulty = first.obstacle().file().name();
        String loads = first.isOwn() ? "" : loads(faulty);
        List<String> reasons = gaps.gaps().stream()
                .map(gap -> gap.obstacle().detail().describe())
                .distinct()
                .toList();
        return finding(gaps, gaps.gpus(), gpus -> loads + "cannot run on " + GapGroup.spelled(gaps.byTarget(gpus)))
                .withDetail(first.isOwn() ? detailOfOwn(first.cause()) : faulty)
                .withParts(List.of(first.isOwn() ? "itself" : LibraryRole.stem(faulty)))
                .with("why", Words.firstFew(reasons, "; "))
                .fix(remedy(gaps, isFromDistribution));
    }

    private static String loads(String library) {
        return "loads " + library + ", which ";
    }

    /** Words a binary's finding about a library as that library's own package gets it. */
    public static Finding atFaultyLibrary(Finding ofBinary, Node library) {
        return ofBinary.movedTo(
                library.shippedPath(), ofBinary.wording().andThen(text -> text.replace(loads(library.name()), "")));
    }

    /** Keeps a report from showing an application that uses no GPU together with a library that lacks one. */
    private static String detailOfOwn(Cause cause) {
        return cause.scope() == Cause.Scope.GPU_ACCESS ? Words.label(cause) : "";
    }

    private static String remedy(GapGroup gaps, boolean isFromDistribution) {
        Gap gap = gaps.first();
        String remedy = Remedy.of(gap.obstacle(), gaps.gpus(), gap.isOwn());
        boolean isInDependency = gap.cause().scope() == Cause.Scope.TARGET_IN_BINARY
                && !gap.obstacle().file().origin().judged();
        return isFromDistribution && isInDependency
                ? remedy + "; if it is a build dependency, 'rocm-target-arch --reduce' leaves these targets out"
                : remedy;
    }
}
