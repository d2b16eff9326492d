package org.rocmaudit.internal.diff;

import static java.util.Objects.requireNonNullElse;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.rocmaudit.internal.audit.report.BinaryReport;
import org.rocmaudit.internal.audit.report.FileReport;
import org.rocmaudit.internal.audit.report.RunsOn;
import org.rocmaudit.internal.audit.report.SubjectReport;
import org.rocmaudit.internal.model.target.GpuTarget;

/** One binary or file with GPU code, in one subject of a report. Compared by identity. */
final class ShippedFile {
    private final SubjectReport owner;
    private final String path;
    private @Nullable FileReport code;
    private @Nullable BinaryReport binary;

    private ShippedFile(SubjectReport owner, String path) {
        this.owner = owner;
        this.path = path;
    }

    static List<ShippedFile> in(SubjectReport subject) {
        Map<String, ShippedFile> byPath = new TreeMap<>();
        Function<String, ShippedFile> at = path -> byPath.computeIfAbsent(path, key -> new ShippedFile(subject, path));
        subject.files().forEach(file -> at.apply(file.path()).code = file);
        requireNonNullElse(subject.verdicts().binaries(), List.<BinaryReport>of())
                .forEach(binary -> at.apply(binary.path()).binary = binary);
        return List.copyOf(byPath.values());
    }

    SubjectReport owner() {
        return owner;
    }

    String path() {
        return path;
    }

    List<String> built() {
        return Stream.ofNullable(code)
                .flatMap(file -> file.targets().stream())
                .flatMap(id -> GpuTarget.parse(id).stream())
                .filter(GpuTarget::isAmd)
                .map(GpuTarget::processor)
                .distinct()
                .toList();
    }

    Optional<RunsOn> runsOn() {
        return Optional.ofNullable(binary).map(BinaryReport::runsOn);
    }

    Optional<String> library() {
        return Optional.ofNullable(binary).map(BinaryReport::library);
    }
}
