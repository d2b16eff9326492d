package org.rocmaudit.internal.archive.site;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.rocmaudit.internal.audit.report.FindingReport;
import org.rocmaudit.internal.audit.report.SubjectReport;
import org.rocmaudit.internal.model.finding.Severity;
import org.rocmaudit.internal.model.text.Words;
import org.rocmaudit.internal.output.html.Link;
import org.rocmaudit.internal.output.html.Templates;

/** A site's page of one maintainer or uploader: the new findings, and then each package, the worst first. */
record GroupPage(String name, String suite, ChangeList newFindings, List<PackageRow> packages) {
    record PackageRow(Link link, List<FindingLine> findings) {}

    /** The rule's id links to the finding on the package's page. */
    record FindingLine(String severity, Link rule, String message) {}

    static String render(Site site, Site.Maintainer maintainer) {
        List<SubjectReport> packages = maintainer.packages();
        ChangeList newFindings = ChangeList.of(
                site, History.State.STANDING, seen -> packages.stream().anyMatch(seen::isOf), Site.UP);
        Comparator<SubjectReport> worstFirst = Comparator.comparing(
                subject -> subject.worst().orElse(null), Comparator.nullsLast(Comparator.<Severity>reverseOrder()));
        List<PackageRow> rows = packages.stream()
                .sorted(worstFirst)
                .map(subject -> row(site, subject))
                .toList();
        return Templates.render(
                "archive/group.ftlh", new GroupPage(maintainer.name(), site.suite(), newFindings, rows));
    }

    private static PackageRow row(Site site, SubjectReport subject) {
        Link link = site.linkTo(subject, Site.UP);
        List<FindingLine> findings = new ArrayList<>();
        for (FindingReport finding : subject.findings()) {
            Link rule = new Link(link.href() + "#" + site.anchors.of(subject, finding), finding.rule());
            findings.add(new FindingLine(Words.label(finding.severity()), rule, finding.message()));
        }
        return new PackageRow(link, findings);
    }
}
