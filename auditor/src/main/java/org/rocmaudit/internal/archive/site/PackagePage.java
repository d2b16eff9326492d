package org.rocmaudit.internal.archive.site;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import org.rocmaudit.internal.audit.report.FindingReport;
import org.rocmaudit.internal.audit.report.SubjectReport;
import org.rocmaudit.internal.output.html.FindingBlock;
import org.rocmaudit.internal.output.html.Link;
import org.rocmaudit.internal.output.html.RuleSection;
import org.rocmaudit.internal.output.html.SubjectSection;
import org.rocmaudit.internal.output.html.Templates;

/** A site's page of one package: its findings with their age, and those that it had before. */
record PackagePage(
        String title,
        String suite,
        List<Link> links,
        SubjectSection section,
        List<ChangeList> pastFindings,
        List<RuleSection> rules) {

    static String render(Site site, SubjectReport subject) {
        History history = site.history;
        SubjectReport.Debian debian = subject.debian();
        List<Link> links = new ArrayList<>();
        if (debian != null) {
            links.add(new Link(Site.UP + Site.sourcePath(debian.source(), Site.HTML), "Source " + debian.source()));
        }
        links.addAll(Site.linksToMaintainers(List.of(subject)));
        PackagePage page = new PackagePage(
                site.anchors.title(subject),
                site.suite(),
                links,
                SubjectSection.of(
                        site.report,
                        subject,
                        site.anchors,
                        site.supported,
                        finding -> firstSeen(history, subject, finding)),
                ChangeList.past(site, seen -> seen.isOf(subject)),
                RuleSection.namedBy(SubjectSection.shownFindings(subject)));
        return Templates.render("archive/package.ftlh", page);
    }

    /** A finding that spread to more files or targets has several days, each with the parts that came then. */
    private static List<FindingBlock.Detail> firstSeen(History history, SubjectReport subject, FindingReport finding) {
        SortedMap<String, List<History.Seen>> partsByDay = history.firstSeen(subject, finding);
        List<FindingBlock.Detail> details = new ArrayList<>();
        for (Map.Entry<String, List<History.Seen>> day : partsByDay.entrySet()) {
            String parts = partsByDay.size() == 1 ? "" : ChangeList.placesAndTargets(day.getValue());
            details.add(new FindingBlock.Detail("first seen", day.getKey() + parts));
        }
        return details;
    }
}
