package org.rocmaudit.internal.audit.report;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonIgnore;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.rocmaudit.internal.model.result.Coverage;
import org.rocmaudit.internal.model.target.RuntimePart;
import org.rocmaudit.internal.support.Json.Added;

/**
 * What an archive run adds to a report.
 *
 * @param rebuilds in dependency order
 */
public record ArchiveReport(
        @JsonUnwrapped Run run,
        @JsonUnwrapped Index index,
        List<SourceRebuild> rebuilds,
        List<TestPair> ciPairs,
        @JsonUnwrapped Outlook outlook) {
    /**
     * What would change under --pretend or --overlay, and which runtimes refuse expected GPUs.
     *
     * @param pretended what --pretend changes; null without it
     * @param overlay what --overlay changes; null without it
     * @param elsewhere filled only by a run that drafts bugs
     */
    public record Outlook(
            @Added @Nullable List<Change> pretended,
            @Added @Nullable OverlayReport overlay,
            @Added List<Refusal> refusals,
            @Added List<Elsewhere> elsewhere) {}

    /** A package with findings, as the index of an architecture that was not audited lists it. */
    public record Elsewhere(String name, String sourceVersion, String architecture, boolean uninstallable) {}

    /**
     * A source package whose HIP or ROCr does not support some of the expected GPUs.
     *
     * @param runtime the title of {@code part}, such as "Debian's HIP 6.4.3"
     */
    public record Refusal(
            String source,
            String version,
            String runtime,
            List<String> gpus,
            @JsonIgnore RuntimePart part) {
        /** The JSON has no key for the part, so a saved report tells it only by its title. */
        @JsonCreator
        public static Refusal ofSavedReport(
                @JsonProperty("source") String source,
                @JsonProperty("version") String version,
                @JsonProperty("runtime") String runtime,
                @JsonProperty("gpus") List<String> gpus) {
            RuntimePart part = runtime.contains(RuntimePart.HIP.title()) ? RuntimePart.HIP : RuntimePart.ROCR;
            return new Refusal(source, version, runtime, gpus, part);
        }
    }

    public @Nullable List<Change> pretended() {
        return outlook.pretended();
    }

    public @Nullable OverlayReport overlay() {
        return outlook.overlay();
    }

    /** Whether the report is about the suite as it is, without --pretend or --overlay. */
    public boolean isReal() {
        return outlook.pretended() == null && outlook.overlay() == null;
    }

    public boolean isStable() {
        return suiteName().matches("(old)*stable(-.*)?");
    }

    /** The suite's name for wanna-build. */
    public String suiteName() {
        return requireNonNullElse(index.releaseSuite(), requireNonNullElse(run.suite(), "unstable"));
    }

    /** The suite and its overlay; null for a repository without suites. */
    public @Nullable String title() {
        OverlayReport overlay = overlay();
        return overlay == null ? run.suite() : run.suite() + " with ROCm from " + overlay.suite();
    }

    /**
     * What the index says besides its packages.
     *
     * @param releaseSuite the suite's name in its Release file, and {@code date} that file's date
     * @param leads the frontend packages, which have their GPU code in other packages
     * @param location the options with which another command finds the same packages
     * @param scope the options that decided which findings were looked for
     * @param targetList what the suite's pkg-rocm-tools lists; it is read only for a plan
     * @param absentArchitectures the suite's architectures that the mirror lacks, and that a plan leaves out
     */
    public record Index(
            @Added @Nullable String releaseSuite,
            @Added @Nullable String date,
            @Added List<FrontendPackage> leads,
            @Added List<String> location,
            @Added List<String> scope,
            @Added @Nullable SuiteTargets targetList,
            @Added List<String> absentArchitectures) {}

    /** The GPUs on which a package would stop or start to run. */
    public record Change(String name, String architecture, List<String> lost, List<String> gained) {
        /** Empty if the package runs on the same GPUs. */
        public static Optional<Change> between(String name, String architecture, RunsOn before, RunsOn after) {
            Change change = new Change(name, architecture, after.lostSince(before), after.gainedSince(before));
            return change.lost.isEmpty() && change.gained.isEmpty() ? Optional.empty() : Optional.of(change);
        }
    }

    /** What was asked for, and how many packages were read or skipped. The shard is "I/N", or null for a whole run. */
    public record Run(
            @Nullable String suite,
            @Nullable String shard,
            boolean indexOnly,
            int packages,
            Map<String, Integer> passedOver,
            int packagesRead,
            List<String> expected) {}

    /**
     * One source package to rebuild.
     *
     * @param nmu the wanna-build line; null if a source upload is needed, and then {@code whyUpload} says why
     * @param note what the sender should know about the binNMU
     * @param depWaits the wanna-build lines that hold the binNMU back until its build dependencies are rebuilt
     * @param replaced the packages of an overlay's suite that it has to stop depending on
     */
    public record SourceRebuild(
            String source,
            String version,
            List<String> architectures,
            List<String> packages,
            List<String> targets,
            @Nullable String nmu,
            @Added List<String> depWaits,
            @Added @Nullable String whyUpload,
            @Added boolean sourceKnown,
            @Added @Nullable String note,
            @Added List<String> replaced) {}

    /** A package and a GPU on which it can be installed and run. */
    public record TestPair(
            String name,
            String architecture,
            String gpu,
            Coverage through,
            @Added @Nullable String version) {}
}
