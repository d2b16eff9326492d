package org.rocmaudit.internal.archive.transition;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.rocmaudit.internal.audit.report.ArchiveReport;
import org.rocmaudit.internal.audit.report.OverlayReport;
import org.rocmaudit.internal.model.text.Words;
import org.rocmaudit.internal.output.text.Lines;

/** Writes a transition for Debian's release team: as wanna-build lines, or as a file for its tracker, ben. */
public final class PlanText {
    private PlanText() {}

    /** Whether the run had anything to plan for: expected targets or an overlay. */
    public static boolean isAskedFor(ArchiveReport archive) {
        return !archive.run().expected().isEmpty() || archive.overlay() != null;
    }

    public static String nmu(ArchiveReport archive) {
        if (!isAskedFor(archive)) {
            return "# No target is expected, so there is nothing to plan; give --overlay, --dist or --expect.\n";
        }
        Lines out = new Lines(false);
        OverlayReport overlay = archive.overlay();
        if (overlay != null) {
            if (overlay.blockers() == null) {
                out.add("# Blockers are not known, as an earlier release made this run.");
            } else {
                overlay.blockers()
                        .forEach(each -> out.add(
                                "# Blocker: " + each.source() + " on " + architectures(each) + ": " + problem(each)));
            }
            out.add("# First upload these from " + overlay.suite() + ", in this order:");
            for (OverlayReport.Upload upload : overlay.uploads()) {
                out.add("#   " + upload.source() + " " + upload.to() + remarks(overlay, upload));
            }
            if (!overlay.unbuilt().isEmpty()) {
                out.add("# " + leftOut(overlay));
            }
            overlay.chores()
                    .breaks()
                    .forEach((hip, relations) -> out.add("# Give " + hip + " Breaks: " + String.join(", ", relations)));
            overlay.chores().removalRequests().forEach(request -> out.add("# Ask ftp.debian.org: " + subject(request)));
            if (!overlay.chores().testRebuilds().isEmpty()) {
                out.add("# Try a rebuild of: "
                        + Words.spaced(overlay.chores().testRebuilds().keySet()));
            }
        }
        if (archive.rebuilds().isEmpty()) {
            out.add("# Nothing needs a rebuild.");
        }
        return rebuilds(archive, out).toString();
    }

    /** A bare "all" would read as every architecture. */
    public static String architectures(OverlayReport.Blocker blocker) {
        return blocker.architectures().stream()
                .map(name -> name.equals("all") ? "arch:all" : name)
                .collect(joining(" "));
    }

    public static String problem(OverlayReport.Blocker blocker) {
        String what = blocker.packages().isEmpty()
                ? "it cannot be built"
                : Words.spaced(blocker.packages()) + " cannot be installed";
        return what + ", as " + blocker.why();
    }

    /** The subject of the bug. ANAIS is the archive's term for "architecture not allowed in source". */
    public static String subject(OverlayReport.RemovalRequest request) {
        return "RM: " + Words.spaced(request.names()) + " [" + Words.spaced(request.architectures())
                + "] -- ANAIS; no longer built there";
    }

    /** What stands in the way of an upload, as in " (llvm must be uploaded too; not built yet on arm64)", or else nothing. */
    public static String remarks(OverlayReport overlay, OverlayReport.Upload upload) {
        List<String> remarks = new ArrayList<>();
        if (!upload.alsoNeeds().isEmpty()) {
            remarks.add(Words.spaced(upload.alsoNeeds()) + " must be uploaded too");
        }
        if (!upload.needsWhatGoes().isEmpty()) {
            remarks.add("blocked: it needs " + Words.spaced(upload.needsWhatGoes()) + ", which the uploads remove");
        }
        List<String> dropped = overlay.chores().removalRequests().stream()
                .filter(request -> request.source().equals(upload.source()))
                .flatMap(request -> request.architectures().stream())
                .toList();
        Map<Boolean, List<String>> isDropped =
                upload.notBuiltOn().stream().collect(Collectors.partitioningBy(dropped::contains));
        isDropped.forEach((drops, architectures) -> {
            if (!architectures.isEmpty()) {
                remarks.add((drops ? "no longer for " : "not built yet on ") + Words.spaced(architectures));
            }
        });
        return remarks.isEmpty() ? "" : " (" + String.join("; ", remarks) + ")";
    }

    /** The sentence that names the overlay's unbuilt sources; empty if there are none. */
    public static String leftOut(OverlayReport overlay) {
        return overlay.unbuilt().isEmpty()
                ? ""
                : "Left out, as " + overlay.suite()
                        + " has no build of them for the audited architecture (amd64, or that of --arch): "
                        + Words.spaced(overlay.unbuilt());
    }

    /** Adds the rebuilds to {@code out}. Whatever is not a wanna-build command is a comment. */
    public static Lines rebuilds(ArchiveReport archive, Lines out) {
        caveats(archive).forEach(caveat -> out.add("# " + caveat));
        for (ArchiveReport.SourceRebuild rebuild : archive.rebuilds()) {
            if (rebuild.note() != null) {
                out.add("# " + rebuild.source() + ": " + rebuild.note());
            }
            out.add(step(rebuild, archive.overlay()));
            rebuild.depWaits().forEach(out::add);
        }
        return out;
    }

    private static String step(ArchiveReport.SourceRebuild rebuild, @Nullable OverlayReport overlay) {
        OverlayReport.Dependent dependent =
                overlay == null ? null : overlay.dependent(rebuild.source()).orElse(null);
        if (dependent != null && dependent.brokenAlready() != null) {
            return "# broken already, so find out first whether it still builds: " + rebuild.source() + " ("
                    + dependent.brokenAlready() + ")";
        }
        if (rebuild.nmu() != null) {
            return rebuild.nmu();
        }
        String toLeave = rebuild.replaced().isEmpty() ? "" : " to stop using " + Words.spaced(rebuild.replaced());
        String forTargets = rebuild.targets().isEmpty() ? "" : " for " + Words.spaced(rebuild.targets());
        return "# needs a source upload" + toLeave + forTargets + ": " + rebuild.source() + " (" + rebuild.whyUpload()
                + ")";
    }

    private static List<String> caveats(ArchiveReport archive) {
        List<String> caveats = new ArrayList<>();
        if (archive.run().indexOnly() && !archive.run().expected().isEmpty()) {
            caveats.add(
                    "From the index alone: it misses packages without the field, trusts the field of the rest, does not ask the runtime, and applies no override.");
        }
        boolean binNmusAddTargets = archive.rebuilds().stream()
                .anyMatch(rebuild -> rebuild.sourceKnown()
                        && rebuild.nmu() != null
                        && !rebuild.targets().isEmpty());
        if (binNmusAddTargets && archive.index().targetList() == null) {

            caveats.add("The binNMUs help only once the suite's pkg-rocm-tools lists these targets.");
        }
        List<String> unknown = archive.rebuilds().stream()
                .filter(rebuild -> !rebuild.sourceKnown())
                .map(ArchiveReport.SourceRebuild::source)
                .toList();
        if (!unknown.isEmpty()) {
            caveats.add("No Sources index has " + Words.firstFew(unknown)
                    + ", so it is not known whether a binNMU would change the targets, or what it must wait for.");
        }
        if (!archive.index().absentArchitectures().isEmpty()) {
            caveats.add("The plan leaves out the architectures that this mirror does not carry: "
                    + Words.spaced(archive.index().absentArchitectures()));
        }
        return caveats;
    }

    /** A package is bad while it depends on one that the overlay removes, and good once it depends on a successor. */
    public static String ben(ArchiveReport archive) {
        OverlayReport overlay = requireNonNull(archive.overlay());
        List<OverlayReport.Removal> used = overlay.removals().stream()
                .filter(removal -> !removal.users().isEmpty())
                .toList();
        List<String> bad = used.stream().map(OverlayReport.Removal::name).toList();
        List<String> good = used.stream()
                .map(OverlayReport.Removal::successor)
                .filter(Objects::nonNull)
                .toList();
        return new Lines(false)
                .add("title = \"ROCm from " + overlay.suite().replaceAll("[^A-Za-z0-9.-]", "-") + "\";")
                .add("is_affected = " + dependsOn(Stream.concat(good.stream(), bad.stream())) + ";")
                .add("is_good = " + dependsOn(good.stream()) + ";")
                .add("is_bad = " + dependsOn(bad.stream()) + ";")
                .toString();
    }

    /** A ben query. Invalid package names are dropped, as they could break out of the quotes. */
    private static String dependsOn(Stream<String> names) {
        String query = names.distinct()
                .filter(name -> name.matches("[a-z0-9][a-z0-9.+-]*"))
                .map(name -> ".depends ~ \"" + name + "\"")
                .collect(joining(" | "));
        return query.isEmpty() ? "false" : query;
    }
}
