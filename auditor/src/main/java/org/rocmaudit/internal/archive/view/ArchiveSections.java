package org.rocmaudit.internal.archive.view;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.rocmaudit.internal.archive.transition.PlanText;
import org.rocmaudit.internal.audit.report.ArchiveReport;
import org.rocmaudit.internal.audit.report.Report;
import org.rocmaudit.internal.audit.report.SubjectReport;
import org.rocmaudit.internal.model.text.Words;
import org.rocmaudit.internal.output.html.Link;
import org.rocmaudit.internal.output.text.Lines;

/**
 * The sections that only an archive's pages have.
 *
 * @param steps an overlay's blockers and steps; empty without --overlay
 * @param effects what the overlay does to the packages and GPUs
 * @param plan the lines of the rebuild plan; empty where nothing needs a rebuild
 */
public record ArchiveSections(
        List<OverlaySection> steps, List<OverlaySection> effects, List<PassedOver> passedOver, List<String> plan) {
    /** A reason for not auditing packages of the index, and how many it applied to. */
    record PassedOver(String reason, String packages) {}

    public static ArchiveSections of(Report report, Function<SubjectReport, Link> linkTo) {
        ArchiveReport archive = requireNonNull(report.archive());
        List<PassedOver> passedOver = new ArrayList<>();
        archive.run()
                .passedOver()
                .forEach((reason, count) -> passedOver.add(new PassedOver(reason, Words.count(count, "package"))));
        List<String> plan = archive.rebuilds().isEmpty()
                ? List.of()
                : PlanText.rebuilds(archive, new Lines(/* colour= */ false))
                        .toString()
                        .lines()
                        .toList();
        return new ArchiveSections(
                OverlaySection.allOf(OverlayView.steps(archive), report, linkTo),
                OverlaySection.allOf(OverlayView.effects(report, archive), report, linkTo),
                passedOver,
                plan);
    }
}
