package org.rocmaudit.internal.archive.transition;

import static java.util.Objects.requireNonNullElse;

import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.rocmaudit.internal.audit.report.SubjectReport;
import org.rocmaudit.internal.audit.report.SuiteTargets;
import org.rocmaudit.internal.audit.view.Matrix;
import org.rocmaudit.internal.model.target.GpuTarget;

/**
 * The targets that more than half of some source packages were built for. A package does not record which list of
 * pkg-rocm-tools it was built with, so this majority stands in for that list.
 *
 * @param sourceCount how many source packages had any target, and so were counted
 */
public record UsualTargets(List<String> targets, int sourceCount) {
    /** A source has a target if any of its binary packages does. The targets come in the order of their names. */
    public static UsualTargets among(List<SubjectReport> binaries) {
        Set<String> sources = new HashSet<>();
        Map<String, Set<String>> sourcesByTarget = new HashMap<>();
        for (SubjectReport binary : binaries) {
            SubjectReport.Debian debian = binary.debian();
            if (debian != null) {
                for (String target : targetsOf(binary)) {
                    sources.add(debian.source());
                    sourcesByTarget
                            .computeIfAbsent(target, any -> new HashSet<>())
                            .add(debian.source());
                }
            }
        }
        sourcesByTarget.values().removeIf(having -> having.size() * 2 <= sources.size());
        return new UsualTargets(
                sourcesByTarget.keySet().stream().sorted(GpuTarget.NAME_ORDER).toList(), sources.size());
    }

    /** Those of the targets that the suite's list does not cover, by name or through a generic target. */
    public static List<String> unlisted(List<String> targets, SuiteTargets list) {
        List<String> covered = processors(list.targets());
        return targets.stream()
                .filter(target -> !covered.containsAll(processors(List.of(target))))
                .toList();
    }

    /** For each source that follows the suite's list, the GPUs that it was built for and that the list lacks. */
    static Map<String, Set<String>> droppedByRebuild(Collection<SubjectReport> binaries, SuiteTargets list) {
        Map<String, Set<String>> dropped = new HashMap<>();
        for (SubjectReport binary : binaries) {
            SubjectReport.Debian debian = binary.debian();
            if (debian != null && StaleSource.followsTargetList(binary)) {
                dropped.computeIfAbsent(debian.source(), any -> new HashSet<>())
                        .addAll(unlisted(processors(binary.built()), list));
            }
        }
        return dropped;
    }

    private static List<String> processors(List<String> targets) {
        return Matrix.processors(targets.stream().map(GpuTarget::processorOf)).toList();
    }

    /** The processors that a package was built for, or those that it declares if it was not read. */
    static List<String> targetsOf(SubjectReport binary) {
        if (binary.wasRead()) {
            return binary.built();
        }
        List<String> declared = requireNonNullElse(binary.code().declared(), List.of());
        return declared.stream().map(GpuTarget::processorOf).toList();
    }
}
