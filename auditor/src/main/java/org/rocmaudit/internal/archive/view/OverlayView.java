package org.rocmaudit.internal.archive.view;

import static java.util.Objects.requireNonNullElse;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BinaryOperator;
import java.util.function.Predicate;
import org.rocmaudit.internal.archive.transition.PlanText;
import org.rocmaudit.internal.archive.transition.UsualTargets;
import org.rocmaudit.internal.audit.report.ArchiveReport;
import org.rocmaudit.internal.audit.report.OverlayReport;
import org.rocmaudit.internal.audit.report.Report;
import org.rocmaudit.internal.audit.report.SubjectReport;
import org.rocmaudit.internal.audit.report.SuiteTargets;
import org.rocmaudit.internal.audit.view.Matrix;
import org.rocmaudit.internal.model.target.GpuTarget;
import org.rocmaudit.internal.model.text.Words;

/** What uploading an overlay would do, as tables that the text report and the pages both show. */
public final class OverlayView {
    private OverlayView() {}

    /**
     * A table of three columns.
     *
     * @param isTrouble whether its rows count as errors, for a page's filter
     * @param note stands below the table, and may be empty
     */
    public record Table(
            String id,
            String shortTitle,
            String title,
            boolean isTrouble,
            List<String> heading,
            List<Row> rows,
            String note) {
        public Table {
            note = rows.isEmpty() && note.isEmpty() ? "Nothing." : note;
        }
    }

    /** {@code gpus} is empty where the row holds for every GPU. */
    public record Row(List<String> cells, List<String> gpus) {
        Row(String... cells) {
            this(List.of(cells), List.of());
        }
    }

    /** What the overlay does to a package, as the owner of one GPU sees it. */
    public enum Effect {
        LOSES,
        LOSES_UNTIL_REBUILT,
        GAINS;

        /** The packages that the GPU loses, under their old names, or gains. */
        public List<ArchiveReport.Change> packages(OverlayReport overlay, String gpu) {
            if (this == GAINS) {
                return overlay.changes().stream()
                        .filter(change -> change.gained().contains(gpu))
                        .toList();
            }
            return lossesOf(overlay).stream()
                    .filter(loss -> loss.gpus().contains(gpu) && loss.mended() == (this == LOSES_UNTIL_REBUILT))
                    .map(loss -> new ArchiveReport.Change(loss.name(), loss.architecture(), loss.gpus(), List.of()))
                    .toList();
        }
    }

    /** A report of an earlier release has only the changes. */
    private static List<OverlayReport.Loss> lossesOf(OverlayReport overlay) {
        String why = "the report does not say why, or whether a rebuild mends it";
        return !overlay.losses().isEmpty()
                ? overlay.losses()
                : overlay.changes().stream()
                        .filter(change -> !change.lost().isEmpty())
                        .map(change ->
                                new OverlayReport.Loss(change.name(), change.architecture(), change.lost(), false, why))
                        .toList();
    }

    /** The blockers, and then the steps. Empty for a run without an overlay. */
    public static List<Table> steps(ArchiveReport archive) {
        OverlayReport overlay = archive.overlay();
        return overlay == null
                ? List.of()
                : List.of(
                        blockers(overlay),
                        uploads(overlay),
                        breaks(overlay),
                        removals(overlay),
                        removalRequests(overlay),
                        dependents(overlay),
                        testRebuilds(overlay));
    }

    /** What the uploads do to the packages and GPUs. Empty for a run without an overlay. */
    public static List<Table> effects(Report report, ArchiveReport archive) {
        OverlayReport overlay = archive.overlay();
        if (overlay == null) {
            return List.of();
        }
        if (archive.run().indexOnly()) {
            return List.of(new Table(
                    "changes",
                    "Gains and losses",
                    "What breaks, and what each GPU gains or loses",
                    false,
                    List.of(),
                    List.of(),
                    "Not known, as no package was read."));
        }
        boolean severalArchitectures =
                Report.areSeveralArchitectures(report.subjects().stream().map(SubjectReport::architecture));
        BinaryOperator<String> label = (name, architecture) -> severalArchitectures ? name + ":" + architecture : name;
        List<String> ofLosses = List.of("GPU", "Package", "Why");
        List<String> ofErrors = List.of("Package", "Rule", "Why");
        String note = "A package that replaces another is compared with that one."
                + unlistedTargetsNote(report, archive, overlay);
        return List.of(
                new Table(
                        "losses",
                        "Lasting losses",
                        "What each GPU loses, even after the rebuilds",
                        true,
                        ofLosses,
                        losses(overlay, false, label),
                        ""),
                new Table(
                        "faults",
                        "New errors",
                        "New errors in the uploads themselves",
                        true,
                        ofErrors,
                        errors(overlay.faults(), label),
                        ""),
                new Table(
                        "mended",
                        "Passing losses",
                        "What each GPU loses until the rebuilds",
                        true,
                        ofLosses,
                        losses(overlay, true, label),
                        ""),
                new Table(
                        "breakages",
                        "What breaks",
                        "What breaks until it is rebuilt",
                        true,
                        ofErrors,
                        errors(overlay.breakages(), label),
                        ""),
                new Table(
                        "changes",
                        "Gains",
                        "What each GPU gains",
                        false,
                        List.of("GPU", "Change", "Packages"),
                        gains(overlay, Matrix.supported(report), label),
                        note));
    }

    private static Table blockers(OverlayReport overlay) {
        List<Row> rows = overlay.blockers().stream()
                .map(each -> new Row(
                        each.source() + (overlay.isUploaded(each.source()) ? " (upload)" : ""),
                        Words.spaced(each.architectures()),
                        PlanText.problem(each)))
                .toList();
        return new Table(
                "blockers",
                "Blockers",
                "What blocks the transition",
                true,
                List.of("Source", "Architectures", "Why"),
                rows,
                "");
    }

    private static Table uploads(OverlayReport overlay) {
        List<Row> rows = overlay.uploads().stream()
                .map(upload -> new Row(
                        upload.source(),
                        requireNonNullElse(upload.from(), "(new)"),
                        upload.to() + PlanText.remarks(overlay, upload)))
                .toList();
        String title = "What is uploaded from " + overlay.suite() + ", in build order";
        return new Table(
                "uploads", "Uploads", title, false, List.of("Source", "Now", "Then"), rows, PlanText.leftOut(overlay));
    }

    private static Table breaks(OverlayReport overlay) {
        List<Row> rows = new ArrayList<>();
        overlay.chores()
                .breaks()
                .forEach((hip, relations) -> rows.add(new Row(hip, "Breaks:", String.join(", ", relations))));
        return new Table(
                "breaks",
                "Breaks",
                "What keeps two releases of HIP out of one process",
                false,
                List.of("Package", "Field", "To add"),
                rows,
                "");
    }

    /** The packages that are still used come first. */
    private static Table removals(OverlayReport overlay) {
        List<Row> rows = overlay.removals().stream()
                .sorted(Comparator.comparing(removal -> removal.users().isEmpty()))
                .map(removal -> new Row(
                        removal.name(),
                        requireNonNullElse(removal.successor(), "(nothing)"),
                        removal.users().isEmpty() ? "(no other source)" : Words.spaced(removal.users())))
                .toList();
        return new Table(
                "removals", "What goes", "What goes", false, List.of("Package", "Replaced by", "Used by"), rows, "");
    }

    private static Table removalRequests(OverlayReport overlay) {
        List<Row> rows = overlay.chores().removalRequests().stream()
                .map(request -> new Row(request.source(), "ftp.debian.org", PlanText.subject(request)))
                .toList();
        return new Table(
                "requests",
                "Removal requests",
                "Removal requests for dropped architectures",
                false,
                List.of("Source", "Bug against", "Subject"),
                rows,
                "");
    }

    /** The sources that are broken even without the overlay come last. */
    private static Table dependents(OverlayReport overlay) {
        List<OverlayReport.Dependent> dependents = new ArrayList<>(overlay.dependents());
        dependents.sort(Comparator.comparing(dependent -> dependent.brokenAlready() != null));
        List<Row> rows = new ArrayList<>();
        for (OverlayReport.Dependent dependent : dependents) {
            String why = "it has to leave " + Words.spaced(dependent.needs())
                    + (dependent.whyUpload() == null ? "" : "; it needs a source upload: " + dependent.whyUpload())
                    + (dependent.brokenAlready() == null ? "" : "; broken already: " + dependent.brokenAlready());
            rows.add(new Row(
                    dependent.source(), Words.spaced(dependent.architectures().keySet()), why));
        }
        return new Table(
                "dependents",
                "Rebuilds",
                "What needs a rebuild",
                false,
                List.of("Source", "Architectures", "Why"),
                rows,
                "");
    }

    private static Table testRebuilds(OverlayReport overlay) {
        List<Row> rows = new ArrayList<>();
        overlay.chores()
                .testRebuilds()
                .forEach((source, used) -> rows.add(new Row(source, "build-depends on", Words.spaced(used))));
        return new Table(
                "tests",
                "Test rebuilds",
                "What wants a test rebuild",
                false,
                List.of("Source", "Why", "Packages"),
                rows,
                "");
    }

    private static List<Row> errors(List<OverlayReport.Breakage> errors, BinaryOperator<String> label) {
        return errors.stream()
                .map(each -> new Row(label.apply(each.name(), each.architecture()), each.rule(), each.message()))
                .toList();
    }

    private static List<Row> losses(OverlayReport overlay, boolean mended, BinaryOperator<String> label) {
        return lossesOf(overlay).stream()
                .filter(loss -> loss.mended() == mended)
                .map(loss -> new Row(
                        List.of(Words.spaced(loss.gpus()), label.apply(loss.name(), loss.architecture()), loss.why()),
                        loss.gpus()))
                .toList();
    }

    /** GPUs that gain the same packages share a row. Only those that a runtime supports are shown. */
    private static List<Row> gains(OverlayReport overlay, Predicate<String> supported, BinaryOperator<String> label) {
        Set<String> gpus = new TreeSet<>(GpuTarget.NAME_ORDER);
        overlay.changes().forEach(change -> gpus.addAll(change.gained()));
        gpus.removeIf(supported.negate());
        Map<List<String>, List<String>> gpusByPackages = new LinkedHashMap<>();
        for (String gpu : gpus) {
            List<String> packages = Effect.GAINS.packages(overlay, gpu).stream()
                    .map(change -> label.apply(change.name(), change.architecture()))
                    .toList();
            gpusByPackages.computeIfAbsent(packages, key -> new ArrayList<>()).add(gpu);
        }
        List<Row> rows = new ArrayList<>();
        gpusByPackages.forEach((packages, sharing) -> rows.add(
                new Row(List.of(Words.spaced(sharing), "gains " + packages.size(), Words.spaced(packages)), sharing)));
        return rows;
    }

    /**
     * Warns of gains that would not last. An upload is built anew with the target list of the suite that receives it,
     * so it loses the targets that only the overlay lists. The uploads' usual targets stand for the overlay's list.
     */
    private static String unlistedTargetsNote(Report report, ArchiveReport archive, OverlayReport overlay) {
        SuiteTargets suiteList = archive.index().targetList();
        if (suiteList == null) {
            return "";
        }
        List<SubjectReport> uploaded = report.subjects().stream()
                .filter(subject -> subject.debian() != null
                        && overlay.isUploaded(subject.debian().source()))
                .toList();
        List<String> unlisted = UsualTargets.among(uploaded).targets().stream()
                .filter(target -> !suiteList.targets().contains(target))
                .toList();
        return unlisted.isEmpty()
                ? ""
                : " An upload is built anew, so it keeps " + Words.spaced(unlisted)
                        + " only once pkg-rocm-tools lists these for " + archive.suiteName() + ".";
    }
}
