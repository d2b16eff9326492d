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
import org.rocmaudit.internal.audit.report.ArchiveReport;
import org.rocmaudit.internal.audit.report.OverlayReport;
import org.rocmaudit.internal.audit.report.Report;
import org.rocmaudit.internal.audit.report.SubjectReport;
import org.rocmaudit.internal.audit.report.SuiteTargets;
import org.rocmaudit.internal.audit.view.Matrix;
import org.rocmaudit.internal.model.target.GpuTarget;
import org.rocmaudit.internal.model.text.Words;

/** What an overlay would do, as tables that the text report and the pages both show. */
public final class OverlayView {
    private OverlayView() {}

    /** The first of the rows is the heading. The note, which may be empty, stands below. */
    public record Table(String id, String shortTitle, String title, List<List<String>> rows, String note) {}

    public static List<Table> of(Report report) {
        ArchiveReport archive = report.archive();
        OverlayReport overlay = archive == null ? null : archive.overlay();
        if (archive == null || overlay == null) {
            return List.of();
        }
        boolean several = Report.areSeveral(report.subjects().stream().map(SubjectReport::architecture));
        BinaryOperator<String> label = (name, architecture) -> several ? name + ":" + architecture : name;
        String unread = archive.run().indexOnly() ? "Not known, as no package was read." : "";
        return List.of(
                table(
                        "uploads",
                        "Uploads",
                        "What is uploaded from " + overlay.suite() + ", in build order",
                        "Source,Now,Then",
                        overlay.uploads().stream()
                                .map(upload -> List.of(
                                        upload.source(),
                                        requireNonNullElse(upload.from(), "(new)"),
                                        upload.to() + PlanText.remarks(upload))),
                        PlanText.leftOut(overlay)),
                table(
                        "removals",
                        "What goes",
                        "What goes",
                        "Package,Replaced by,Used by",
                        overlay.removals().stream()
                                .sorted(Comparator.comparing(
                                        removal -> removal.users().isEmpty()))
                                .map(removal -> List.of(
                                        removal.name(),
                                        requireNonNullElse(removal.successor(), "(nothing)"),
                                        Words.spaced(removal.users()))),
                        ""),
                table(
                        "dependents",
                        "Rebuilds",
                        "What needs a rebuild",
                        "Source,Architectures,Needs",
                        dependents(overlay),
                        ""),
                table(
                        "breakages",
                        "What breaks",
                        "What breaks until it is rebuilt",
                        "Package,Rule,Why",
                        overlay.breakages().stream()
                                .map(breakage -> List.of(
                                        label.apply(breakage.name(), breakage.architecture()),
                                        breakage.rule(),
                                        breakage.message())),
                        unread),
                table(
                        "changes",
                        "Gains and losses",
                        "What each GPU gains or loses, before the rebuilds",
                        "GPU,Change,Packages",
                        changes(overlay, Matrix.supported(report), label),
                        archive.run().indexOnly()
                                ? unread
                                : "A package that replaces another is compared with that one."
                                        + unlisted(report, archive, overlay)));
    }

    private static Table table(
            String id, String shortTitle, String title, String heading, Stream<List<String>> rows, String note) {
        List<List<String>> all =
                Stream.concat(Stream.of(Words.fields(heading, ',')), rows).toList();
        return all.size() > 1
                ? new Table(id, shortTitle, title, all, note)
                : new Table(id, shortTitle, title, List.of(), note.isEmpty() ? "Nothing." : note);
    }

    private static Stream<List<String>> dependents(OverlayReport overlay) {
        return overlay.dependents().stream()
                .sorted(Comparator.comparing(dependent -> dependent.brokenAlready() != null))
                .map(dependent -> List.of(
                        dependent.source(),
                        Words.spaced(dependent.architectures().keySet()),
                        Words.spaced(dependent.needs())
                                + (dependent.brokenAlready() == null
                                        ? ""
                                        : "; broken already: " + dependent.brokenAlready())));
    }

    /** GPUs that gain or lose the same packages share a row. */
    private static Stream<List<String>> changes(
            OverlayReport overlay, Predicate<String> supported, BinaryOperator<String> label) {
        Set<String> gpus = new TreeSet<>(GpuTarget.NAME_ORDER);
        overlay.changes()
                .forEach(change -> Stream.concat(
                                change.lost().stream(), change.gained().stream().filter(supported))
                        .forEach(gpus::add));
        Map<List<String>, List<String>> rows = new LinkedHashMap<>();
        for (boolean lost : List.of(true, false)) {
            for (String gpu : gpus) {
                List<String> names = overlay.changes().stream()
                        .filter(change -> (lost ? change.lost() : change.gained()).contains(gpu))
                        .map(change -> label.apply(change.name(), change.architecture()))
                        .toList();
                if (!names.isEmpty()) {
                    rows.computeIfAbsent(
                                    List.of((lost ? "loses " : "gains ") + names.size(), Words.spaced(names)),
                                    any -> new ArrayList<>())
                            .add(gpu);
                }
            }
        }
        return rows.entrySet().stream()
                .map(row -> List.of(
                        Words.spaced(row.getValue()),
                        row.getKey().get(0),
                        row.getKey().get(1)));
    }

    /** An upload is built anew, with the list of the suite that it goes to. What most packages have is the overlay's list. */
    private static String unlisted(Report report, ArchiveReport archive, OverlayReport overlay) {
        SuiteTargets list = archive.index().targetList();
        List<List<String>> built = report.subjects().stream()
                .filter(subject -> subject.debian() != null
                        && overlay.isUploaded(subject.debian().source())
                        && !subject.built().isEmpty())
                .map(SubjectReport::built)
                .toList();
        List<String> targets = built.stream()
                .flatMap(List::stream)
                .distinct()
                .filter(target -> list != null
                        && !list.targets().contains(target)
                        && built.stream().filter(each -> each.contains(target)).count() * 2 > built.size())
                .sorted(GpuTarget.NAME_ORDER)
                .toList();
        return targets.isEmpty()
                ? ""
                : " An upload is built anew, so it keeps " + Words.spaced(targets)
                        + " only once pkg-rocm-tools lists these for " + archive.suiteName() + ".";
    }
}
