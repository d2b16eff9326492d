package org.rocmaudit.internal.diff;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.rocmaudit.internal.audit.report.SubjectReport;
import org.rocmaudit.internal.audit.report.TargetUsage;
import org.rocmaudit.internal.model.target.GpuTarget;

/** Recognises a system that is only a part of the old one, as {@code extract} makes. */
final class SlimmedCopy {
    private SlimmedCopy() {}

    /** Null if anything is new or has grown, or if one binary has lost a target that another keeps. */
    static DiffReport.@Nullable Slimmed find(ComparedReport before, ComparedReport after, FilePairs pairs) {
        SubjectReport old = systemOf(before);
        SubjectReport current = systemOf(after);
        if (old == null || current == null || !hasSameVersions(before, after)) {
            return null;
        }
        Set<String> stillBuilt = new HashSet<>();
        subjectsOf(after).forEach(subject -> stillBuilt.addAll(subject.built()));
        for (ShippedFile file : after.allFiles()) {
            ShippedFile original = pairs.predecessor(file).orElse(null);
            if (original == null || !isPartOf(original, file, stillBuilt)) {
                return null;
            }
        }
        Map<String, TargetUsage> was = usageOf(before);
        Map<String, TargetUsage> is = usageOf(after);
        boolean hasGrown = is.values().stream().anyMatch(usage -> hasGrown(was.get(usage.target()), usage));
        if (hasGrown || is.keySet().equals(was.keySet())) {
            return null;
        }
        return new DiffReport.Slimmed(
                old.name(),
                current.name(),
                current.runsOnOrNowhere().gpus(),
                stillBuilt.stream().sorted(GpuTarget.NAME_ORDER).toList(),
                bytesOf(was),
                bytesOf(is),
                removedPackages(before, after, pairs));
    }

    private static Stream<SubjectReport> subjectsOf(ComparedReport side) {
        return side.keys().stream().map(key -> requireNonNull(side.subject(key)));
    }

    /** Null unless the report is of one system, with the packages that are installed in it. */
    private static @Nullable SubjectReport systemOf(ComparedReport side) {
        List<SubjectReport> inputs = subjectsOf(side)
                .filter(subject -> subject.kind().startsItsOwnProcesses())
                .toList();
        boolean isOneSystem = inputs.size() == 1
                && inputs.get(0).kind().isWholeSystem()
                && inputs.get(0).hasVerdicts();
        return isOneSystem ? inputs.get(0) : null;
    }

    private static boolean hasSameVersions(ComparedReport before, ComparedReport after) {
        return after.keys().stream().allMatch(key -> {
            SubjectReport old = before.subject(key);
            return old != null
                    && Objects.equals(
                            old.version(), requireNonNull(after.subject(key)).version());
        });
    }

    private static boolean isPartOf(ShippedFile original, ShippedFile file, Set<String> stillBuilt) {
        return original.path().equals(file.path())
                && original.built().containsAll(file.built())
                && original.built().stream().filter(stillBuilt::contains).allMatch(file.built()::contains);
    }

    private static Map<String, TargetUsage> usageOf(ComparedReport side) {
        return subjectsOf(side)
                .flatMap(subject -> subject.usage().stream())
                .collect(Collectors.toMap(TargetUsage::target, usage -> usage, TargetUsage::plus));
    }

    private static boolean hasGrown(@Nullable TargetUsage was, TargetUsage is) {
        return was == null || requireNonNullElse(is.kernels(), 0) > requireNonNullElse(was.kernels(), 0);
    }

    private static long bytesOf(Map<String, TargetUsage> usage) {
        return usage.values().stream().mapToLong(TargetUsage::bytes).sum();
    }

    /** A copy without dpkg's file lists has no packages as subjects, although their files are still there. */
    private static List<String> removedPackages(ComparedReport before, ComparedReport after, FilePairs pairs) {
        return before.keys().stream()
                .filter(key -> after.subject(key) == null)
                .filter(key -> before.files(key).stream()
                        .allMatch(file -> pairs.successor(file).isEmpty()))
                .map(key -> requireNonNull(before.subject(key)).name())
                .sorted()
                .toList();
    }
}
