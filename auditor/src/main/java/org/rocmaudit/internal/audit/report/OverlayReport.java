package org.rocmaudit.internal.audit.report;

import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * What uploading the ROCm sources of another suite would do.
 *
 * @param suite the one that they come from
 * @param uploads each after those that it builds against
 * @param unbuilt the sources that are left out, as they have not been built for the audited architectures
 * @param breakages the errors that are new until the dependents have been rebuilt
 * @param changes empty where no package was read
 */
public record OverlayReport(
        String suite,
        List<Upload> uploads,
        List<String> unbuilt,
        List<Removal> removals,
        List<Dependent> dependents,
        List<Breakage> breakages,
        List<ArchiveReport.Change> changes) {
    /**
     * One source package of the overlay.
     *
     * @param from null where it is new to the suite
     * @param alsoNeeds the overlay's sources that it depends on and that are not among the uploads
     * @param needsWhatGoes the packages that it still needs, to be built or installed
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
     * @param users the other source packages that depend on it now
     */
    public record Removal(
            String name, String source, @Nullable String successor, List<String> users) {}

    /**
     * A source package that stays, and needs something that goes.
     *
     * @param needs the dependencies that nothing will satisfy
     * @param architectures each on which that is so, with what a build there needs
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
