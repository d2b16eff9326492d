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
import java.util.stream.Stream;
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

    /** The tables, each with its title and the heading of its three columns. */
    enum Topic {
        BLOCKERS("Blockers", "What blocks the transition", "Source", "Architectures", "Why"),
        UPLOADS("Uploads", "What is uploaded from SUITE, in build order", "Source", "Version now", "New version"),
        BREAKS("Breaks", "Breaks to add, so that no process loads two releases of HIP", "Package", "Field", "To add"),
        REMOVALS(
                "Removed packages",
                "What the uploads remove, on the audited architecture",
                "Package",
                "Replaced by",
                "Used by"),
        REQUESTS("Removal requests", "Removal requests for dropped architectures", "Source", "Bug against", "Subject"),
        DEPENDENTS("Rebuilds", "What needs a rebuild", "Source", "Architectures", "Why"),
        TESTS("Test rebuilds", "What should get a test rebuild", "Source", "Why", "Packages"),
        LOSSES("Lasting losses", "What each GPU loses, even after the rebuilds", "GPU", "Package", "Why"),
        FAULTS("New errors", "New errors in the uploads themselves", "Package", "Rule", "Why"),
        MENDED("Temporary losses", "What each GPU loses until the rebuilds", "GPU", "Package", "Why"),
        BREAKAGES("What breaks", "What breaks until it is rebuilt", "Package", "Rule", "Why"),
        CHANGES("Gains", "What each GPU gains", "GPU", "Change", "Packages"),
        UNREAD("Gains and losses", "What breaks, and what each GPU gains or loses");

        private static final Set<Topic> TROUBLE = Set.of(BLOCKERS, LOSSES, FAULTS, MENDED, BREAKAGES);
        private static final Set<Topic> NEWER = Set.of(BLOCKERS, BREAKS, REQUESTS, TESTS, FAULTS, MENDED);

        private final String shortTitle;
        private final String title;

        @SuppressWarnings("ImmutableEnumChecker") // List.of is immutable.
        private final List<String> heading;

        Topic(String shortTitle, String title, String... heading) {
            this.shortTitle = shortTitle;
            this.title = title;
            this.heading = List.of(heading);
        }

        Table table(OverlayReport overlay, List<Row> rows) {
            return table(overlay, rows, "");
        }

        Table table(OverlayReport overlay, List<Row> rows, String note) {
            boolean isUnknown = overlay.blockers() == null && NEWER.contains(this);
            String ifEmpty = isUnknown ? "Not known, as an earlier release made this run." : "Nothing.";
            return new Table(
                    Words.label(this),
                    shortTitle,
                    title.replace("SUITE", overlay.suite()),
                    TROUBLE.contains(this),
                    heading,
                    rows,
                    rows.isEmpty() && note.isEmpty() ? ifEmpty : note);
        }
    }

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
            String note) {}

    /** {@code gpus} is empty where the row holds for every GPU. */
    public record Row(List<String> cells, List<String> gpus) {
        Row(String... cells) {
            this(List.of(cells), List.of());
        }
    }

    /** A report of an earlier release has only the changes. */
    public static List<OverlayReport.Loss> lossesOf(OverlayReport overlay) {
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
        if (overlay == null) {
            return List.of();
        }
        return List.of(
                Topic.BLOCKERS.table(overlay, blockers(overlay)),
                Topic.UPLOADS.table(overlay, uploads(overlay), PlanText.leftOut(overlay)),
                Topic.BREAKS.table(overlay, breaks(overlay)),
                Topic.REMOVALS.table(overlay, removals(overlay)),
                Topic.REQUESTS.table(overlay, removalRequests(overlay)),
                Topic.DEPENDENTS.table(overlay, dependents(overlay)),
                Topic.TESTS.table(overlay, testRebuilds(overlay)));
    }

    /** What the uploads do to the packages and GPUs. Empty for a run without an overlay. */
    public static List<Table> effects(Report report, ArchiveReport archive) {
        OverlayReport overlay = archive.overlay();
        if (overlay == null) {
            return List.of();
        }
        if (archive.run().indexOnly()) {
            return List.of(Topic.UNREAD.table(overlay, List.of(), "Not known, as no package was read."));
        }
        boolean severalArchitectures =
                Report.areSeveralArchitectures(report.subjects().stream().map(SubjectReport::architecture));
        BinaryOperator<String> label = (name, architecture) -> severalArchitectures ? name + ":" + architecture : name;
        String note = "A package that replaces another is compared with that one."
                + unlistedTargetsNote(report, archive, overlay);
        return List.of(
                Topic.LOSSES.table(overlay, losses(overlay, /* mended= */ false, label)),
                Topic.FAULTS.table(overlay, errors(overlay.faults(), label)),
                Topic.MENDED.table(overlay, losses(overlay, /* mended= */ true, label)),
                Topic.BREAKAGES.table(overlay, errors(overlay.breakages(), label)),
                Topic.CHANGES.table(overlay, gains(overlay, Matrix.supported(report), label), note));
    }

    private static List<Row> blockers(OverlayReport overlay) {
        return Stream.ofNullable(overlay.blockers())
                .flatMap(List::stream)
                .map(each -> new Row(
                        each.source() + (overlay.isUploaded(each.source()) ? " (upload)" : ""),
                        PlanText.architectures(each),
                        PlanText.problem(each)))
                .toList();
    }

    private static List<Row> uploads(OverlayReport overlay) {
        return overlay.uploads().stream()
                .map(upload -> new Row(
                        upload.source(),
                        requireNonNullElse(upload.from(), "(new)"),
                        upload.to() + PlanText.remarks(overlay, upload)))
                .toList();
    }

    private static List<Row> breaks(OverlayReport overlay) {
        return overlay.chores().breaks().entrySet().stream()
                .map(hip -> new Row(hip.getKey(), "Breaks:", String.join(", ", hip.getValue())))
                .toList();
    }

    /** The packages that are still used come first. */
    private static List<Row> removals(OverlayReport overlay) {
        return overlay.removals().stream()
                .sorted(Comparator.comparing(removal -> removal.users().isEmpty()))
                .map(removal -> new Row(
                        removal.name(),
                        requireNonNullElse(removal.successor(), "(nothing)"),
                        removal.users().isEmpty() ? "(no other source)" : Words.spaced(removal.users())))
                .toList();
    }

    private static List<Row> removalRequests(OverlayReport overlay) {
        return overlay.chores().removalRequests().stream()
                .map(request -> new Row(request.source(), "ftp.debian.org", PlanText.subject(request)))
                .toList();
    }

    /** The sources that are broken even without the overlay come last. */
    private static List<Row> dependents(OverlayReport overlay) {
        return overlay.dependents().stream()
                .sorted(Comparator.comparing(dependent -> dependent.brokenAlready() != null))
                .map(each -> new Row(
                        each.source(),
                        each.architectures().isEmpty()
                                ? "(source)"
                                : Words.spaced(each.architectures().keySet()),
                        whyRebuilt(each)))
                .toList();
    }

    private static String whyRebuilt(OverlayReport.Dependent dependent) {
        return "it uses " + Words.spaced(dependent.needs()) + ", which the uploads remove"
                + (dependent.whyUpload() == null ? "" : "; it needs a source upload: " + dependent.whyUpload())
                + (dependent.brokenAlready() == null ? "" : "; broken already: " + dependent.brokenAlready());
    }

    private static List<Row> testRebuilds(OverlayReport overlay) {
        return overlay.chores().testRebuilds().entrySet().stream()
                .map(source -> new Row(source.getKey(), "build-depends on", Words.spaced(source.getValue())))
                .toList();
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
            List<String> packages = overlay.changes().stream()
                    .filter(change -> change.gained().contains(gpu))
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
        List<String> unlisted =
                UsualTargets.unlisted(UsualTargets.among(uploaded).targets(), suiteList);
        return unlisted.isEmpty()
                ? ""
                : " The gains on " + Words.spaced(unlisted) + " need pkg-rocm-tools to list these for "
                        + archive.suiteName() + " first, as each upload is built anew with that list.";
    }
}
