package org.rocmaudit.internal.audit.report;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.rocmaudit.internal.support.Json.Added;

/**
 * What uploading the ROCm sources of another suite would do.
 *
 * @param suite the suite that those sources come from
 * @param blockers those of the uploads come first; null in a report of an earlier release
 * @param uploads in build order
 * @param unbuilt the sources that are left out, as they have not been built for the audited architectures
 * @param breakages the errors that are new until the dependents have been rebuilt
 * @param faults the new errors that the uploads have by themselves
 * @param changes empty where no package was read
 */
public record OverlayReport(
        String suite,
        @Added @Nullable List<Blocker> blockers,
        List<Upload> uploads,
        List<String> unbuilt,
        List<Removal> removals,
        List<Dependent> dependents,
        @JsonUnwrapped Chores chores,
        List<Breakage> breakages,
        @Added List<Breakage> faults,
        List<ArchiveReport.Change> changes,
        @Added List<Loss> losses) {
    /**
     * A source that cannot be built, or whose packages cannot be installed, even after the rebuilds.
     *
     * @param packages those that cannot be installed; empty if it is the build that cannot start
     */
    public record Blocker(
            String source, String version, List<String> architectures, List<String> packages, String why) {}

    /**
     * The steps besides uploads and binNMUs.
     *
     * @param breaks for a new HIP package, the entries of Breaks that keep the old HIP out of its processes
     * @param testRebuilds for a source that no step rebuilds, the uploads' packages that it build-depends on
     */
    public record Chores(
            @Added List<RemovalRequest> removalRequests,
            @Added Map<String, List<String>> breaks,
            @Added Map<String, List<String>> testRebuilds) {}

    /**
     * Old packages on architectures that an upload drops.
     *
     * @param names the source's own name if it drops them altogether, and otherwise the binary packages'
     */
    public record RemovalRequest(String source, List<String> names, List<String> architectures) {}

    /**
     * A package that stops running on some GPUs.
     *
     * @param name its name before the uploads
     * @param mended whether it runs again after the planned rebuilds
     */
    public record Loss(String name, String architecture, List<String> gpus, boolean mended, String why) {}

    /**
     * One source package of the overlay.
     *
     * @param from the version that it replaces; null if the source is new to the suite
     * @param alsoNeeds the overlay's sources that it depends on and that are not among the uploads
     * @param needsWhatGoes the packages that the overlay removes and that even a new build of it needs
     * @param notBuiltOn the architectures that have it in the suite, and not in the overlay
     */
    public record Upload(
            String source,
            @Nullable String from,
            String to,
            List<String> alsoNeeds,
            List<String> needsWhatGoes,
            List<String> notBuiltOn) {}

    /**
     * A binary package that is no longer built.
     *
     * @param users the other source packages that depend or build-depend on it, now or as uploads
     */
    public record Removal(
            String name, String source, @Nullable String successor, List<String> users) {}

    /**
     * A source package that stays, and needs a package that the overlay removes.
     *
     * @param needs the dependencies that nothing will satisfy
     * @param architectures the affected architectures, each with its build dependencies
     * @param whyUpload why a binNMU cannot do it
     * @param brokenAlready why none of these packages can be installed even now
     * @param outOfDateOn the architectures that have only an older version, which no binNMU reaches
     */
    public record Dependent(
            String source,
            String version,
            List<String> packages,
            List<String> needs,
            Map<String, List<SubjectReport.BuildDependency>> architectures,
            boolean multiArchSame,
            boolean sourceKnown,
            @Nullable String whyUpload,
            @Nullable String brokenAlready,
            List<String> outOfDateOn) {}

    /** One rule that a package would begin to break. */
    public record Breakage(String name, String architecture, String rule, String message) {}

    public boolean isUploaded(String source) {
        return uploads.stream().anyMatch(upload -> upload.source().equals(source));
    }

    public Optional<Dependent> dependent(String source) {
        return dependents.stream().filter(each -> each.source().equals(source)).findFirst();
    }
}
