package org.rocmaudit.internal.archive.view;

import static java.util.Objects.requireNonNull;

import java.util.List;
import org.rocmaudit.internal.audit.report.ArchiveReport;
import org.rocmaudit.internal.audit.report.Report;
import org.rocmaudit.internal.output.html.Anchors;
import org.rocmaudit.internal.output.html.Html;
import org.rocmaudit.internal.output.html.Link;
import org.rocmaudit.internal.output.html.Templates;
import org.rocmaudit.internal.output.text.Lines;

/**
 * An archive's report as one self-contained page.
 *
 * @param simulatedChanges the lines that say what --pretend changes; empty without that option
 */
public record ArchivePage(Html.Content content, ArchiveSections archive, List<String> simulatedChanges) {
    public static String render(Report report) {
        ArchiveReport archive = requireNonNull(report.archive());
        Lines simulatedChanges = new Lines(false);
        ArchiveText.writeSimulatedChanges(archive, simulatedChanges);
        Anchors anchors = new Anchors(report);
        ArchivePage page = new ArchivePage(
                Html.content(report, ArchiveText.summary(report, archive)),
                ArchiveSections.of(report, subject -> new Link("#" + anchors.of(subject), subject.name())),
                simulatedChanges.toString().lines().toList());
        return Templates.render("archive/report.ftlh", page);
    }
}
