package org.rocmaudit.internal.audit.report;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.rocmaudit.internal.input.Pruned;
import org.rocmaudit.internal.model.facts.SubjectKind;
import org.rocmaudit.internal.model.finding.Severity;
import org.rocmaudit.internal.model.result.Coverage;
import org.rocmaudit.internal.model.result.KernelSource;
import org.rocmaudit.internal.model.target.GpuTarget;
import org.rocmaudit.internal.support.Json.Added;

/** One subject. The unwrapped parts form one JSON object, whose keys report.schema.json describes. */
public record SubjectReport(
        @JsonUnwrapped Heading heading,
        @JsonUnwrapped Code code,
        @JsonUnwrapped Verdicts verdicts,
        @JsonUnwrapped Triaged triaged,
        @JsonUnwrapped Extent extent,
        @Nullable Debian debian,
        @Nullable Libraries closure,
        @JsonUnwrapped Release release) {
    /**
     * The ROCm release of the subject's own files, and the releases of HIP, ROCr and comgr among them.
     *
     * @param application null unless there is a command or framework to name, or the input holds only ROCm
     */
    public record Release(
            @Nullable String rocmRelease,
            @Added Map<String, List<String>> runtimes,
            @Added @Nullable ApplicationReport application) {}

    /** What was judged, and whether all of it was read. */
    public record Heading(String name, @Nullable String version, SubjectKind kind, boolean complete) {}

    /**
     * What the subject was built for.
     *
     * @param kernels null if the subject was not read
     * @param lacking the expected targets that a rebuild would add
     */
    public record Code(
            @Nullable List<String> declared,
            List<String> built,
            List<FileReport> files,
            @Nullable KernelSource kernels,
            Map<String, Coverage> coverage,
            List<String> lacking) {}

    /**
     * On which GPUs the subject runs.
     *
     * @param runsOn null if the subject uses no GPU and has no trouble loading
     * @param binaries null in a report of release 0.1.0
     * @param answers null in such a report too
     */
    public record Verdicts(
            @Added @Nullable RunsOn runsOn,
            @Added @Nullable List<BinaryReport> binaries,
            @Added @Nullable List<GpuAnswer> answers) {}

    /** The findings that stand, those that an override covers, and those that the baseline already has. */
    public record Triaged(List<FindingReport> findings, List<FindingReport> overridden, List<FindingReport> known) {}

    /** How much of the input the report is about. */
    public record Extent(
            int filesRead,
            long bytesRead,
            @Nullable Pruned pruned,
            @Added List<String> entries,
            @Added List<NotOpened> notOpened,
            @Added @Nullable String manifestDigest) {}

    /** A file or directory whose content was not read. */
    public record NotOpened(String path, String why) {}

    /**
     * Where a package stands in its archive.
     *
     * @param droppedBy the version of its source that no longer builds it
     */
    public record Debian(
            String architecture,
            String source,
            String sourceVersion,
            String maintainer,
            List<String> sourcesNeeded,
            @Added String multiArch,
            @Added @Nullable Build build,
            @Added @Nullable String droppedBy) {}

    /**
     * What the Sources index says of a package's source.
     *
     * @param followsTargetList whether it build-depends on pkg-rocm-tools, so that a rebuild changes its targets
     * @param dependencies one binary package of each GPU source package that it needs in order to build
     * @param otherArchitectures those dependencies on each architecture that builds with ROCm and was not audited
     * @param hasTests whether its Testsuite field names an autopkgtest; null in a report of an earlier release
     */
    public record Build(
            List<String> uploaders,
            boolean followsTargetList,
            List<BuildDependency> dependencies,
            @Added Map<String, List<BuildDependency>> otherArchitectures,
            @Added @Nullable Boolean hasTests) {}

    /** A binary package that has to be installed for a build. */
    public record BuildDependency(String source, String name, String version) {}

    /** The needed libraries, by the outcome of the search, and the newest symbol versions needed of the system. */
    public record Libraries(
            int binaries,
            List<String> resolved,
            List<String> external,
            List<String> notFound,
            List<String> notChecked,
            @Added Map<String, String> platform) {}

    public String name() {
        return heading.name();
    }

    public @Nullable String version() {
        return heading.version();
    }

    public SubjectKind kind() {
        return heading.kind();
    }

    public boolean complete() {
        return heading.complete();
    }

    public List<String> built() {
        return code.built();
    }

    public List<FileReport> files() {
        return code.files();
    }

    public List<FindingReport> findings() {
        return triaged.findings();
    }

    public List<FindingReport> findingsWithKnown() {
        return Stream.concat(findings().stream(), triaged.known().stream()).toList();
    }

    /** False in a report of release 0.1.0. */
    public boolean hasVerdicts() {
        return verdicts.binaries() != null;
    }

    public boolean isWholeFor(String target) {
        return code.coverage().getOrDefault(target, Coverage.MISSING).isWhole();
    }

    /** Verdicts are about processors, so a generic target fails only if the subject fails on every GPU. */
    public boolean failsOn(String target) {
        RunsOn runs = verdicts.runsOn();
        if (runs == null || !target.startsWith("gfx")) {
            return false;
        }
        return GpuTarget.of(target).isGeneric()
                ? runs.gpus().isEmpty() && runs.unknown().isEmpty()
                : runs.failsOn(target);
    }

    public RunsOn runsOnOrNowhere() {
        return requireNonNullElse(verdicts.runsOn(), RunsOn.NOWHERE);
    }

    public List<String> maintainers() {
        if (debian == null) {
            return List.of();
        }
        List<String> uploaders =
                debian.build() == null ? List.of() : debian.build().uploaders();
        return Stream.concat(Stream.of(debian.maintainer()), uploaders.stream())
                .filter(name -> !name.isEmpty())
                .distinct()
                .toList();
    }

    /** Whether the subject has a verdict, or declares or was built for some target. */
    public boolean concernsGpus() {
        return verdicts.runsOn() != null || !code.coverage().isEmpty();
    }

    /** Whether the subject declares targets but has no GPU code. */
    public boolean isEmptyPromise() {
        return code.kernels() == KernelSource.NONE && code.coverage().containsValue(Coverage.MISSING);
    }

    public boolean wasRead() {
        return code.kernels() != null;
    }

    public boolean isPackage() {
        return kind().isPackage();
    }

    public String title() {
        return version() == null ? name() : name() + " " + version();
    }

    public String architecture() {
        return debian == null ? "" : debian.architecture();
    }

    public String identity() {
        return kind().identity(name(), architecture());
    }

    public Optional<Severity> worst() {
        return findings().stream().map(FindingReport::severity).max(Comparator.naturalOrder());
    }

    /** Each target's sums over all files. */
    public List<TargetUsage> usage() {
        return TargetUsage.sum(files().stream().flatMap(file -> file.code().stream()));
    }
}
