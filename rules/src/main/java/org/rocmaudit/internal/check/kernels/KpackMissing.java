package org.rocmaudit.internal.check.kernels;

import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.rocmaudit.internal.check.rule.GapGroup;
import org.rocmaudit.internal.check.rule.Rule;
import org.rocmaudit.internal.judge.Audit;
import org.rocmaudit.internal.judge.gaps.Gap;
import org.rocmaudit.internal.judge.gaps.RequirementSource;
import org.rocmaudit.internal.judge.kernels.DeviceWheels;
import org.rocmaudit.internal.judge.kernels.KpackLink;
import org.rocmaudit.internal.model.finding.Finding;
import org.rocmaudit.internal.model.result.Cause;
import org.rocmaudit.internal.model.target.GpuTarget;
import org.rocmaudit.internal.model.text.Words;

/** A split library whose archive or entry is absent where the input should have it. */
public final class KpackMissing extends Rule implements Rule.NeedsEveryFile, Rule.ReadsExpectedTargets {
    private static final String FIX = "ship the hidden .kpack directory from the same build, at its place beside lib";

    @Override
    public void check(Audit audit, Consumer<Finding> report) {
        for (KpackLink link : audit.inventory().kpackLinks()) {
            if (!link.mayBeElsewhere(audit.assumptions()) && link.code().isEmpty()) {
                String message = link.archives().isEmpty()
                        ? "no kpack archive at " + Words.firstFew(link.pathsFor("*"))
                        : "no entry for it in " + Words.firstFew(link.archives());
                report.accept(finding(link.library(), message)
                        .fix(DeviceWheels.remedy(
                                        link.library(),
                                        audit.gaps()
                                                .requiredGpus()
                                                .eachGpu(audit.policy().table()))
                                .orElse(FIX)));
            }
        }
        Stream<Gap> incomplete = ofSplitLibraries(audit, RequirementSource.ITSELF, Cause.SOME_BUNDLES_LACK);
        for (GapGroup gaps : GapGroup.among(incomplete, Gap::target)) {
            List<String> keys = gaps.first().obstacle().detail().parts();
            report.accept(finding(
                            gaps,
                            gaps.ids(),
                            target -> "the archive for " + Words.spaced(target) + " lacks " + Words.firstFew(keys))
                    .withAmount(keys.size())
                    .fix(FIX));
        }
        // An archive that is there without this library means that the library leaves the target out on purpose.
        Stream<Gap> absent = Stream.of(RequirementSource.FIELD, RequirementSource.RUN)
                .flatMap(source -> ofSplitLibraries(audit, source, Cause.NO_CODE))
                .filter(gap -> paths(gap, List.of(gap.target()), audit).stream()
                        .allMatch(path -> audit.subject().tree().find(path).isEmpty()));
        for (GapGroup gaps : GapGroup.among(absent)) {
            report.accept(finding(
                            gaps,
                            gaps.ids(),
                            targets -> "no kpack archive at " + Words.firstFew(paths(gaps.first(), targets, audit)))
                    .fix(DeviceWheels.remedy(gaps.first().obstacle(), gaps.gpus())
                            .orElse(FIX)));
        }
    }

    private static Stream<Gap> ofSplitLibraries(Audit audit, RequirementSource source, Cause cause) {
        return audit.gaps().of(source).stream()
                .filter(gap -> gap.cause() == cause
                        && gap.isOwn()
                        && gap.obstacle().file().facts().kpack() != null);
    }

    private static List<String> paths(Gap gap, List<GpuTarget> targets, Audit audit) {
        KpackLink link = audit.inventory().kpackOf(gap.obstacle().file()).orElseThrow();
        return targets.stream()
                .flatMap(target -> link.pathsFor(target.id()).stream())
                .distinct()
                .toList();
    }
}
