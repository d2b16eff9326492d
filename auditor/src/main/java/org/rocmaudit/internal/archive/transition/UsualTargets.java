package org.rocmaudit.internal.archive.transition;

import static java.util.Objects.requireNonNullElse;

import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.rocmaudit.internal.audit.report.SubjectReport;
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

    /** The processors that a package was built for, or those that it declares if it was not read. */
    static List<String> targetsOf(SubjectReport binary) {
        if (binary.wasRead()) {
            return binary.built();
        }
        List<String> declared = requireNonNullElse(binary.code().declared(), List.of());
        return declared.stream().map(GpuTarget::processorOf).toList();
    }
}
