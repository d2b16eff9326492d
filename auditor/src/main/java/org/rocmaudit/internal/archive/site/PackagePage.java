package org.rocmaudit.internal.archive.site;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.rocmaudit.internal.audit.report.FindingReport;
import org.rocmaudit.internal.audit.report.SubjectReport;
import org.rocmaudit.internal.model.text.Words;
import org.rocmaudit.internal.output.html.FindingBlock;
import org.rocmaudit.internal.output.html.Link;
import org.rocmaudit.internal.output.html.RuleSection;
import org.rocmaudit.internal.output.html.SubjectSection;
import org.rocmaudit.internal.output.html.Templates;

/** A site's page of one package: its findings with their age, and those that it had before. */
record PackagePage(
        String title,
        String suite,
        @Nullable String source,
        List<Link> maintainers,
        SubjectSection section,
        List<PastFindings> pastFindings,
        List<RuleSection> rules) {
    record PastFindings(String title, List<String> lines) {}

    static String render(Site site, SubjectReport subject) {
        History history = site.history;
        SubjectReport.Debian debian = subject.debian();
        PackagePage page = new PackagePage(
                site.anchors.title(subject),
                site.suite(),
                debian == null ? null : debian.source(),
                subject.maintainers().stream()
                        .map(person -> new Link(Site.UP + Site.maintainerPath(person), person))
                        .toList(),
                SubjectSection.of(
                        site.report,
                        subject,
                        site.anchors,
                        site.supported,
                        finding -> firstSeen(history, subject, finding)),
                List.of(past(history, subject, History.State.UNREADABLE), past(history, subject, History.State.FIXED)),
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

    /** The parts of a finding that came and went on the same days share a line. */
    private static PastFindings past(History history, SubjectReport subject, History.State state) {
        Stream<History.Seen> inState = history.findings().stream()
                .filter(seen -> seen.isOf(subject) && seen.dates().state() == state);
        List<String> lines = new ArrayList<>();
        for (List<History.Seen> finding : History.grouped(inState)) {
            Map<History.Dates, List<History.Seen>> partsByDates = finding.stream()
                    .collect(Collectors.groupingBy(History.Seen::dates, LinkedHashMap::new, Collectors.toList()));
            partsByDates.forEach((dates, parts) ->
                    lines.add(ChangeList.describe(parts) + " (first seen " + history.day(dates.firstSeen()) + ", "
                            + Words.label(state) + " " + history.day(dates.changed()) + ")"));
        }
        return new PastFindings(ChangeList.title(state), lines);
    }
}
