package org.rocmaudit.internal.output.text;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.rocmaudit.internal.audit.report.FindingReport;
import org.rocmaudit.internal.audit.report.SubjectReport;
import org.rocmaudit.internal.audit.view.SharedCause;
import org.rocmaudit.internal.check.Rules;
import org.rocmaudit.internal.check.rule.Rule;
import org.rocmaudit.internal.model.finding.Evidence;
import org.rocmaudit.internal.model.finding.RuleIds;
import org.rocmaudit.internal.model.finding.Severity;
import org.rocmaudit.internal.model.text.Words;
import org.rocmaudit.internal.output.View;

/** Findings as text: for each one greppable line, its evidence and a remedy. */
public final class FindingText {
    /** Of the places beyond those in the evidence. JSON and HTML have them all. */
    private static final int MOST_PLACES = 30;

    private final View view;
    private final Lines out;
    private final Function<SubjectReport, String> label;
    private final boolean errors;

    /** It shows either the errors or all the rest, so that a report can open with its errors. */
    public FindingText(View view, Lines out, Function<SubjectReport, String> label, boolean errors) {
        this.errors = errors;
        this.label = label;
        this.view = view;
        this.out = out;
    }

    private List<SharedCause> causes(List<SubjectReport> subjects) {
        return view.quiet()
                ? List.of()
                : SharedCause.among(subjects).stream()
                        .filter(shared ->
                                shared.members().stream().anyMatch(member -> shows(member.subject(), member.finding())))
                        .toList();
    }

    private boolean shows(SubjectReport subject, FindingReport finding) {
        return isInThisPart(finding) && !view.onlyCounts(subject, finding);
    }

    private boolean isInThisPart(FindingReport finding) {
        return errors == (finding.severity() == Severity.ERROR);
    }

    private List<FindingReport> overridden(SubjectReport subject) {
        return view.showOverrides() && !errors ? subject.triaged().overridden() : List.of();
    }

    public boolean hasAny(SubjectReport subject, Set<FindingReport> shownAlready) {
        return !overridden(subject).isEmpty()
                || subject.findings().stream()
                        .anyMatch(finding -> shows(subject, finding) && !shownAlready.contains(finding));
    }

    /** The line for the findings that are only counted. */
    public void counted(List<SubjectReport> subjects) {
        Set<FindingReport> shown = groupedIn(subjects);
        long count = subjects.stream()
                .flatMap(subject -> subject.findings().stream()
                        .filter(finding -> view.onlyCounts(subject, finding) && !shown.contains(finding)))
                .count();
        if (count > 0) {
            out.detail("not shown", count + " " + RuleIds.RPATH_DEAD_ENTRY + "; --verbose shows them");
        }
    }

    /** The findings that {@link #sharedCauses} shows. */
    public Set<FindingReport> groupedIn(List<SubjectReport> subjects) {
        return SharedCause.findingsOf(causes(subjects));
    }

    /** Shows each cause of several findings once. */
    public void sharedCauses(List<SubjectReport> subjects, boolean named) {
        for (SharedCause shared : causes(subjects)) {
            FindingReport first = shared.first();
            firstLine(
                    first,
                    first.rule() + " " + Words.count(shared.members().size(), "finding") + ": " + shared.cause());
            for (SharedCause.Member member : shared.members()) {
                int more = member.finding().places().size() - 1;
                out.add("    " + located(named ? label.apply(member.subject()) : "", member.finding())
                        + (more > 0 ? " (and in " + more + " more)" : ""));
            }
            Optional.ofNullable(first.fix()).ifPresent(fix -> out.detail("fix", fix));
        }
    }

    public void ofSubject(SubjectReport subject, boolean named, Set<FindingReport> shownAlready) {
        for (FindingReport finding : subject.findings()) {
            // An unreadable input's message begins with its own name.
            boolean selfNamed = finding.message().startsWith(subject.name()) && finding.meansUnproved();
            if (shows(subject, finding) && !shownAlready.contains(finding)) {
                add(selfNamed || !(named || finding.path() == null) ? "" : label.apply(subject), finding);
            }
        }
        for (FindingReport finding : overridden(subject)) {
            String reason = requireNonNullElse(finding.overrideReason(), "");
            out.add("", Lines.Tone.NOTE, "overridden", " " + headline(label.apply(subject), finding));
            if (finding.places().size() > 1) {
                out.detail(Words.count(finding.places().size(), "file"), Words.firstFew(finding.places()));
            }
            out.detail("reason", reason.isEmpty() ? "none given" : reason);
            finding.bugAddresses().forEach(address -> out.detail("bug", address));
        }
    }

    public void add(String subject, FindingReport finding) {
        if (!isInThisPart(finding) || (view.quiet() && !view.fails(finding))) {
            return;
        }
        firstLine(finding, headline(subject, finding));
        if (!view.quiet()) {
            details(finding, view.fails(finding) ? MOST_PLACES : 0)
                    .forEach(line -> out.detail(line.label(), line.text()));
        }
    }

    /** A regular expression for how a finding begins, as in "error library-not-found ". */
    public static String firstLinePattern() {
        return Rules.all().stream().map(Rule::id).collect(joining("|", "(error|warning|info|overridden) (", ") "));
    }

    private void firstLine(FindingReport finding, String text) {
        out.add("", Lines.Tone.of(finding.severity()), Words.label(finding.severity()), " " + text);
    }

    public static String headline(String subject, FindingReport finding) {
        return finding.rule() + " " + located(subject, finding);
    }

    private static String located(String subject, FindingReport finding) {
        return (subject.isEmpty() ? "" : subject + (finding.path() == null ? ": " : " ")) + finding.context();
    }

    /** The evidence, every place that it does not name, and the remedy. */
    public static List<Evidence> details(FindingReport finding) {
        return details(finding, Integer.MAX_VALUE);
    }

    public static List<Evidence> details(FindingReport finding, int morePlaces) {
        List<Evidence> details = new ArrayList<>(finding.evidence());
        List<Evidence> rest = finding.places().stream()
                .skip(Words.FIRST_FEW)
                .limit(morePlaces)
                .map(place -> new Evidence("also in", place))
                .toList();
        details.addAll(Math.min(1, details.size()), rest);
        if (finding.fix() != null) {
            details.add(new Evidence("fix", finding.fix()));
        }
        return details;
    }
}
