package org.rocmaudit.internal.diff;

import static java.util.Objects.requireNonNullElse;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import org.rocmaudit.internal.audit.report.BinaryReport;
import org.rocmaudit.internal.audit.report.RunsOn;
import org.rocmaudit.internal.audit.report.SubjectReport;
import org.rocmaudit.internal.model.target.GpuTarget;

/**
 * One binary, or other file with GPU code, in one subject of a report.
 *
 * @param built the AMD processors that its code was built for
 * @param library the name by which a shared library is loaded; null for any other file
 * @param runsOn null if the file has no verdict
 */
record ShippedFile(
        SubjectReport owner,
        String ownerKey,
        String path,
        List<String> built,
        @Nullable String library,
        @Nullable RunsOn runsOn) {
    /** Joins a subject's files with GPU code and its binaries, by path. */
    static List<ShippedFile> in(SubjectReport subject, String key) {
        Map<String, List<String>> targets = new TreeMap<>();
        subject.files().forEach(file -> targets.put(file.path(), file.targets()));
        Map<String, BinaryReport> binaries = new HashMap<>();
        for (BinaryReport binary : requireNonNullElse(subject.verdicts().binaries(), List.<BinaryReport>of())) {
            binaries.put(binary.path(), binary);
            targets.putIfAbsent(binary.path(), List.of());
        }
        List<ShippedFile> files = new ArrayList<>();
        for (Map.Entry<String, List<String>> file : targets.entrySet()) {
            List<String> built = file.getValue().stream()
                    .flatMap(id -> GpuTarget.parse(id).stream())
                    .filter(GpuTarget::isAmd)
                    .map(GpuTarget::processor)
                    .distinct()
                    .toList();
            BinaryReport binary = binaries.getOrDefault(file.getKey(), new BinaryReport(file.getKey(), null, null));
            files.add(new ShippedFile(subject, key, file.getKey(), built, binary.library(), binary.runsOn()));
        }
        return files;
    }

    boolean failsOn(String gpu) {
        return runsOn != null && runsOn.failsOn(gpu);
    }
}
