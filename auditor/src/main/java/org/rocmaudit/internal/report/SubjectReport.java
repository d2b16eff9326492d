package org.rocmaudit.internal.report;

import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.rocmaudit.internal.check.Finding;
import org.rocmaudit.internal.check.Severity;
import org.rocmaudit.internal.judge.Coverage;
import org.rocmaudit.internal.judge.KernelSource;
import org.rocmaudit.internal.place.SubjectKind;
import org.rocmaudit.internal.place.assemble.Pruned;

/**
 * One subject. The keys are described in report.schema.json.
 *
 * @param known the findings that a baseline already has
 * @param lacking the expected targets that a rebuild would add
 */
public record SubjectReport(
        String name,
        @Nullable String version,
        SubjectKind kind,
        boolean complete,
        @Nullable List<String> declared,
        List<String> built,
        List<FileReport> files,
        List<Finding> findings,
        List<Finding> overridden,
        List<Finding> known,
        @Nullable KernelSource kernels,
        Map<String, Coverage> coverage,
        List<String> lacking,
        int filesRead,
        long bytesRead,
        @Nullable Debian debian,
        @Nullable Libraries closure,
        @Nullable String rocmRelease,
        @Nullable Pruned pruned) {

    /** Where a package stands in its archive. */
    public record Debian(
            String architecture, String source, String sourceVersion, String maintainer, List<String> sourcesNeeded) {}

    /** The library names that its binaries ask for, by how they ended. */
    public record Libraries(
            int binaries,
            List<String> resolved,
            List<String> external,
            List<String> notFound,
            List<String> notChecked) {}

    public boolean isPackage() {
        return kind.isPackage();
    }

    public String title() {
        return version == null ? name : name + " " + version;
    }

    public String architecture() {
        return debian == null ? "" : debian.architecture();
    }

    /** What stays the same from one upload to the next. */
    public String identity() {
        return identity(kind, name, architecture());
    }

    static String identity(SubjectKind kind, String name, String architecture) {
        return kind.isPackage() ? name + ":" + architecture : "";
    }

    public Optional<Severity> worst() {
        return findings.stream().map(Finding::severity).max(Comparator.naturalOrder());
    }

    /** Each target's sums over all files. */
    public List<TargetUsage> usage() {
        return TargetUsage.sum(files.stream().flatMap(file -> file.code().stream()));
    }
}
