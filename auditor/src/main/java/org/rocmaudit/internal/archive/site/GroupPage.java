package org.rocmaudit.internal.archive.site;

import static java.util.Objects.requireNonNullElse;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.rocmaudit.internal.audit.report.FindingReport;
import org.rocmaudit.internal.audit.report.SubjectReport;
import org.rocmaudit.internal.model.finding.Severity;
import org.rocmaudit.internal.model.text.Words;
import org.rocmaudit.internal.output.html.Link;
import org.rocmaudit.internal.output.html.Templates;

/** A site's page of a source, maintainer or uploader: what is new, each package with the worst first, and what has gone. */
record GroupPage(
        String title,
        String suite,
        List<Link> links,
        ChangeList newFindings,
        List<PackageRow> packages,
        List<ChangeList> pastFindings) {
    record PackageRow(Link link, String version, boolean complete, List<FindingLine> findings) {}

    /** The rule's id links to the finding on the package's page. */
    record FindingLine(
            String severity,
            Link rule,
            String message,
            @Nullable String firstSeen) {}

    static String ofMaintainer(Site site, Site.Group maintainer) {
        return render(site, maintainer.name(), List.of(), maintainer);
    }

    static String ofSource(Site site, Site.Group source) {
        List<Link> links = new ArrayList<>(Site.linksToMaintainers(source.packages()));
        links.add(new Link(Site.UP + Site.sourcePath(source.name(), Site.JSON), "This source as JSON"));
        return render(site, "Source " + source.name(), links, source);
    }

    private static String render(Site site, String title, List<Link> links, Site.Group group) {
        Comparator<SubjectReport> worstFirst = Comparator.comparing(
                subject -> subject.worst().orElse(null), Comparator.nullsLast(Comparator.<Severity>reverseOrder()));
        List<PackageRow> rows = group.packages().stream()
                .sorted(worstFirst)
                .map(subject -> row(site, subject))
                .toList();
        ChangeList newFindings = ChangeList.ofLastRun(site, History.State.STANDING, group::owns, Site.UP);
        return Templates.render(
                "archive/group.ftlh",
                new GroupPage(title, site.suite(), links, newFindings, rows, ChangeList.past(site, group::owns)));
    }

    private static PackageRow row(Site site, SubjectReport subject) {
        List<FindingLine> findings = new ArrayList<>();
        for (FindingReport finding : subject.findings()) {
            findings.add(new FindingLine(
                    Words.label(finding.severity()),
                    new Link(Site.UP + site.addressOf(subject, finding), finding.rule()),
                    finding.message(),
                    site.firstDay(subject, finding)));
        }
        return new PackageRow(
                site.linkTo(subject, Site.UP), requireNonNullElse(subject.version(), ""), subject.complete(), findings);
    }
}
