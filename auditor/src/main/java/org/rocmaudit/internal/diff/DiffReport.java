package org.rocmaudit.internal.diff;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.rocmaudit.internal.audit.report.FindingReport;
import org.rocmaudit.internal.audit.report.TargetUsage;
import org.rocmaudit.internal.support.Json;

/**
 * What changed between two reports.
 *
 * @param declaredOnly whether a side is from --index-only, so that declared targets stand in for built ones
 * @param subjects all of them, changed or not
 * @param slimmed null unless the new side is a slimmed copy of the old
 */
public record DiffReport(
        int schema,
        boolean declaredOnly,
        List<Change> subjects,
        @Json.Added @Nullable Slimmed slimmed) {
    /**
     * The summary of a system that has lost some GPUs' code, and gained nothing.
     *
     * @param runsOn the GPUs on which the new system runs
     * @param built the targets for which it still has code
     * @param packagesRemoved the packages of which no binary or GPU code is left
     */
    public record Slimmed(
            String oldName,
            String name,
            List<String> runsOn,
            @Json.Added List<String> built,
            long oldCodeBytes,
            long codeBytes,
            List<String> packagesRemoved) {}

    /**
     * One subject. A version is null on the side that lacks the subject.
     *
     * @param oldName its name on the old side, if that is another
     * @param runtimes those of HIP, ROCr and comgr whose release changed
     */
    public record Change(
            String name,
            @Json.Added @Nullable String oldName,
            @Nullable String oldVersion,
            @Nullable String newVersion,
            @JsonUnwrapped Targets code,
            @JsonUnwrapped Libraries libraries,
            @Json.Added List<RuntimeChange> runtimes,
            @JsonUnwrapped Findings findings) {

        public boolean loses() {
            return !code.lost().isEmpty() || !code.noLongerRunsOn().isEmpty() || code.kernelsGone();
        }

        /** A new version alone, and the drift in size that any rebuild brings, are no change. */
        public boolean isChanged() {
            boolean codeChanged = loses()
                    || !code.gained().isEmpty()
                    || !code.nowRunsOn().isEmpty()
                    || !code.binaries().isEmpty()
                    || code.targets().stream().anyMatch(TargetChange::isNotable);
            boolean findingsChanged = !findings.findingsAdded().isEmpty()
                    || !findings.findingsRemoved().isEmpty();
            boolean cameOrWent = oldVersion == null || newVersion == null;
            boolean librariesChanged = !libraries.equals(Libraries.UNCHANGED) || !runtimes.isEmpty();
            return cameOrWent || codeChanged || findingsChanged || librariesChanged;
        }
    }

    /**
     * The changes in what a subject is built for and runs on. What any one binary loses, the subject loses.
     *
     * @param lostButServed the lost targets that other code, such as a generic target's, still serves
     * @param lostKernels the targets that newly lack a kernel, or have lost more kernels than another has
     * @param kernelsGone whether it had kernels of its own, and neither has any now nor handed them to another subject
     */
    public record Targets(
            List<String> gained,
            List<String> lost,
            List<String> lostButServed,
            List<String> noLongerRunsOn,
            List<String> nowRunsOn,
            List<String> lostKernels,
            @Json.Added boolean kernelsGone,
            List<TargetChange> targets,
            List<BinaryChange> binaries) {}

    /** The libraries that a subject newly needs, no longer needs, no longer finds and no longer ships. */
    public record Libraries(
            List<String> librariesAdded,
            List<String> librariesRemoved,
            List<String> librariesBroken,
            List<String> librariesDropped) {
        static final Libraries UNCHANGED = new Libraries(List.of(), List.of(), List.of(), List.of());
    }

    /** The releases of HIP, ROCr or comgr on either side. A system can have several of each. */
    public record RuntimeChange(String name, List<String> before, List<String> after) {}

    /** Each finding lists only the places in which it is new or gone. */
    public record Findings(List<FindingReport> findingsAdded, List<FindingReport> findingsRemoved) {}

    /** One file that changed. A path is null on the side that lacks it. */
    public record BinaryChange(
            @Nullable String oldPath,
            @Nullable String path,
            List<String> gained,
            List<String> lost,
            List<String> noLongerRunsOn) {}

    /** The code for one target on either side; null where a side has none. */
    public record TargetChange(
            String target,
            @Nullable TargetUsage before,
            @Nullable TargetUsage after) {
        /** Empty where a side has no code, or none that can be counted. */
        public Optional<Integer> kernelsGained() {
            return before == null || after == null || before.kernels() == null || after.kernels() == null
                    ? Optional.empty()
                    : Optional.of(after.kernels() - before.kernels());
        }

        /** Whether the number of kernels changed, or the size by more than a tenth. */
        public boolean isNotable() {
            return before == null
                    || after == null
                    || !Objects.equals(before.kernels(), after.kernels())
                    || Math.abs(after.bytes() - before.bytes()) * 10 > before.bytes();
        }
    }
}
