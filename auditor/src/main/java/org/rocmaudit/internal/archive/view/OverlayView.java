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
    private static final String NOT_READ = "Not known, as no package was read.";

    private OverlayView() {}

    /**
     * A table of three columns.
     *
     * @param rows the heading and then the data; empty where there is no data
     * @param note stands below the table, and may be empty
     */
    public record Table(String id, String shortTitle, String title, List<List<String>> rows, String note) {}

    /** What the overlay does to a package, as the owner of one GPU sees it. */
    public enum Effect {
        LOSES,
        GAINS;

        /** The packages that the GPU loses, or gains. */
        public List<ArchiveReport.Change> packages(OverlayReport overlay, String gpu) {
            return overlay.changes().stream()
                    .filter(change -> (this == LOSES ? change.lost() : change.gained()).contains(gpu))
                    .toList();
        }
    }

    /** Empty for a run without an overlay. */
    public static List<Table> of(Report report) {
        ArchiveReport archive = report.archive();
        OverlayReport overlay = archive == null ? null : archive.overlay();
        if (archive == null || overlay == null) {
            return List.of();
        }
        boolean severalArchitectures =
                Report.areSeveralArchitectures(report.subjects().stream().map(SubjectReport::architecture));
        BinaryOperator<String> label = (name, architecture) -> severalArchitectures ? name + ":" + architecture : name;
        boolean indexOnly = archive.run().indexOnly();
        String changesNote = indexOnly
                ? NOT_READ
                : "A package that replaces another is compared with that one."
                        + unlistedTargetsNote(report, archive, overlay);
        return List.of(
                uploads(overlay),
                removals(overlay),
                dependents(overlay),
                breakages(overlay, label, indexOnly ? NOT_READ : ""),
                changes(overlay, Matrix.supported(report), label, changesNote));
    }

    private static Table table(
            String id, String shortTitle, String title, List<String> heading, List<List<String>> rows, String note) {
        if (rows.isEmpty()) {
            return new Table(id, shortTitle, title, List.of(), note.isEmpty() ? "Nothing." : note);
        }
        return new Table(
                id,
                shortTitle,
                title,
                Stream.concat(Stream.of(heading), rows.stream()).toList(),
                note);
    }

    private static Table uploads(OverlayReport overlay) {
        List<List<String>> rows = overlay.uploads().stream()
                .map(upload -> List.of(
                        upload.source(),
                        requireNonNullElse(upload.from(), "(new)"),
                        upload.to() + PlanText.remarks(upload)))
                .toList();
        String title = "What is uploaded from " + overlay.suite() + ", in build order";
        return table("uploads", "Uploads", title, List.of("Source", "Now", "Then"), rows, PlanText.leftOut(overlay));
    }

    /** The packages that are still used come first. */
    private static Table removals(OverlayReport overlay) {
        List<List<String>> rows = overlay.removals().stream()
                .sorted(Comparator.comparing(removal -> removal.users().isEmpty()))
                .map(removal -> List.of(
                        removal.name(),
                        requireNonNullElse(removal.successor(), "(nothing)"),
                        Words.spaced(removal.users())))
                .toList();
        return table("removals", "What goes", "What goes", List.of("Package", "Replaced by", "Used by"), rows, "");
    }

    /** The sources that are broken even without the overlay come last. */
    private static Table dependents(OverlayReport overlay) {
        List<OverlayReport.Dependent> dependents = new ArrayList<>(overlay.dependents());
        dependents.sort(Comparator.comparing(dependent -> dependent.brokenAlready() != null));
        List<List<String>> rows = new ArrayList<>();
        for (OverlayReport.Dependent dependent : dependents) {
            String broken = dependent.brokenAlready() == null ? "" : "; broken already: " + dependent.brokenAlready();
            String architectures = Words.spaced(dependent.architectures().keySet());
            rows.add(List.of(dependent.source(), architectures, Words.spaced(dependent.needs()) + broken));
        }
        List<String> heading = List.of("Source", "Architectures", "Needs");
        return table("dependents", "Rebuilds", "What needs a rebuild", heading, rows, "");
    }

    private static Table breakages(OverlayReport overlay, BinaryOperator<String> label, String note) {
        List<List<String>> rows = overlay.breakages().stream()
                .map(each -> List.of(label.apply(each.name(), each.architecture()), each.rule(), each.message()))
                .toList();
        List<String> heading = List.of("Package", "Rule", "Why");
        return table("breakages", "What breaks", "What breaks until it is rebuilt", heading, rows, note);
    }

    /** GPUs that gain or lose the same packages share a row. A GPU that only gains is shown if a runtime supports it. */
    private static Table changes(
            OverlayReport overlay, Predicate<String> supported, BinaryOperator<String> label, String note) {
        Set<String> gpus = new TreeSet<>(GpuTarget.NAME_ORDER);
        for (ArchiveReport.Change change : overlay.changes()) {
            gpus.addAll(change.lost());
            gpus.addAll(change.gained().stream().filter(supported).toList());
        }
        List<List<String>> rows = new ArrayList<>();
        for (Effect effect : Effect.values()) {
            Map<List<String>, List<String>> gpusByPackages = new LinkedHashMap<>();
            for (String gpu : gpus) {
                List<String> packages = effect.packages(overlay, gpu).stream()
                        .map(change -> label.apply(change.name(), change.architecture()))
                        .toList();
                if (!packages.isEmpty()) {
                    gpusByPackages
                            .computeIfAbsent(packages, key -> new ArrayList<>())
                            .add(gpu);
                }
            }
            gpusByPackages.forEach((packages, sharing) -> rows.add(List.of(
                    Words.spaced(sharing), Words.label(effect) + " " + packages.size(), Words.spaced(packages))));
        }
        String title = "What each GPU gains or loses, before the rebuilds";
        return table("changes", "Gains and losses", title, List.of("GPU", "Change", "Packages"), rows, note);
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
