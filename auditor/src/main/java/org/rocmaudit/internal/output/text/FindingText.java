package org.rocmaudit.internal.output.text;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Function;
import org.rocmaudit.internal.audit.report.FindingReport;
import org.rocmaudit.internal.audit.report.Report;
import org.rocmaudit.internal.audit.report.SubjectReport;
import org.rocmaudit.internal.audit.view.SharedCause;
import org.rocmaudit.internal.check.Rules;
import org.rocmaudit.internal.check.rule.Rule;
import org.rocmaudit.internal.model.finding.Evidence;
import org.rocmaudit.internal.model.finding.Severity;
import org.rocmaudit.internal.model.text.Words;
import org.rocmaudit.internal.output.View;

/** Writes findings as text: for each, one line that can be searched with grep, then its evidence and a remedy. */
public final class FindingText {

    private final View view;
    private final Lines out;
    private final Function<SubjectReport, String> label;
    private final Part part;
    private final DroppedTargets dropped;

    /** A report opens with its errors, so its findings are written in several passes. */
    public enum Part {
        ERRORS,
        WARNINGS,
        /** Information, and overridden findings. */
        NOTES,
        /** Warnings and notes together. */
        REST;

        boolean has(Severity severity) {
            return switch (this) {
                case ERRORS -> severity == Severity.ERROR;
                case WARNINGS -> severity == Severity.WARNING;
                case NOTES -> severity == Severity.INFO;
                case REST -> severity != Severity.ERROR;
            };
        }
    }

    public FindingText(Report report, View view, Part part, Lines out) {
        this.label = report.labels();
        this.view = view;
        this.part = part;
        this.out = out;
        dropped = DroppedTargets.in(report);
    }

    private boolean shows(SubjectReport subject, FindingReport finding) {
        return part.has(finding.severity()) && !view.onlyCounts(subject, finding) && !dropped.isEcho(finding);
    }

    private List<FindingReport> overriddenToShow(SubjectReport subject) {
        return view.showOverrides() && part.has(Severity.INFO)
                ? subject.triaged().overridden()
                : List.of();
    }

    private List<SharedCause> causesToShow(List<SubjectReport> subjects) {
        if (view.quiet()) {
            return List.of();
        }
        return SharedCause.among(subjects).stream()
                .filter(shared ->
                        shared.members().stream().anyMatch(member -> shows(member.subject(), member.finding())))
                .toList();
    }

    /** The findings that {@link #writeSharedCauses} shows, and that must not be shown again. */
    public Set<FindingReport> groupedIn(List<SubjectReport> subjects) {
        return SharedCause.findingsOf(causesToShow(subjects));
    }

    /** Whether {@link #writeSubject} would write anything. */
    public boolean hasAny(SubjectReport subject, Set<FindingReport> grouped) {
        return !overriddenToShow(subject).isEmpty()
                || subject.findings().stream()
                        .anyMatch(finding -> shows(subject, finding) && !grouped.contains(finding));
    }

    /** Writes each cause of several findings once, with a line for each of those findings. */
    public void writeSharedCauses(List<SubjectReport> subjects, boolean nameSubjects) {
        for (SharedCause shared : causesToShow(subjects)) {
            FindingReport first = shared.first();
            writeFirstLine(
                    first,
                    first.rule() + " " + shared.members().size() + " findings with one cause: " + shared.cause());
            for (SharedCause.Member member : shared.members()) {

                out.add("    " + located(nameSubjects ? label.apply(member.subject()) : "", member.finding())
                        + morePlaces(member.finding()));
            }
            if (first.fix() != null) {
                out.detail("fix", first.fix());
            }
        }
    }

    /** Without {@code nameSubject}, only a finding that has no path begins with the subject's name. */
    public void writeSubject(SubjectReport subject, boolean nameSubject, Set<FindingReport> grouped) {
        for (FindingReport finding : subject.findings()) {
            if (shows(subject, finding) && !grouped.contains(finding)) {
                // An unreadable input's message begins with its own name.
                boolean namesItself =
                        finding.meansUnproved() && finding.message().startsWith(subject.name());
                boolean needsName = !namesItself && (nameSubject || finding.path() == null);
                write(needsName ? label.apply(subject) : "", finding);
                if (!view.quiet()) {
                    dropped.echoesOf(finding).forEach(this::writeEcho);
                }
            }
        }
        for (FindingReport finding : overriddenToShow(subject)) {
            String reason = requireNonNullElse(finding.overrideReason(), "");
            out.add("", Lines.Tone.NOTE, "overridden", " " + headline(label.apply(subject), finding));
            if (finding.places().size() > 1) {
                out.detail(Words.count(finding.places().size(), "file"), Words.firstFew(finding.places()));
            }
            out.detail("reason", reason.isEmpty() ? "none given" : reason);
            finding.bugAddresses().forEach(address -> out.detail("bug", address));
        }
    }

    private void writeEcho(SharedCause.Member echo) {
        out.detail("also", headline(label.apply(echo.subject()), echo.finding()) + morePlaces(echo.finding()));
    }

    /** Writes one finding if it belongs to this part. {@code subject} may be empty. */
    public void write(String subject, FindingReport finding) {
        if (!part.has(finding.severity()) || (view.quiet() && !view.fails(finding))) {
            return;
        }
        writeFirstLine(finding, headline(subject, finding));
        if (!view.quiet()) {
            details(finding, view.verbose()).forEach(line -> out.detail(line.label(), line.text()));
        }
    }

    /** Says how many findings were left out for being {@linkplain View#onlyCounts only counted}. */
    public void writeCounted(List<SubjectReport> subjects) {
        Set<FindingReport> grouped = groupedIn(subjects);
        Map<String, Integer> counts = new TreeMap<>();
        for (SubjectReport subject : subjects) {
            subject.findings().stream()
                    .filter(finding -> view.onlyCounts(subject, finding) && !grouped.contains(finding))
                    .forEach(finding -> counts.merge(finding.rule(), 1, Integer::sum));
        }
        if (!counts.isEmpty()) {
            String counted = counts.entrySet().stream()
                    .map(each -> each.getValue() + " " + each.getKey())
                    .collect(joining(", "));
            out.detail("not shown", "minor findings (" + counted + "); --verbose shows them");
        }
    }

    private void writeFirstLine(FindingReport finding, String text) {
        out.add("", Lines.Tone.of(finding.severity()), Words.label(finding.severity()), " " + text);
    }

    /** A regular expression for how a finding begins, as in "error library-not-found ". */
    public static String firstLinePattern() {
        return Rules.all().stream().map(Rule::id).collect(joining("|", "(error|warning|info|overridden) (", ") "));
    }

    /** As in "library-not-found libdemo1 /usr/bin/demo: libz.so.1 not found". {@code subject} may be empty. */
    public static String headline(String subject, FindingReport finding) {
        return finding.rule() + " " + located(subject, finding);
    }

    /** As in " (and in 2 more files)"; empty for a finding with one place. */
    public static String morePlaces(FindingReport finding) {
        int more = finding.places().size() - 1;
        return more > 0 ? " (and in " + Words.count(more, "more file") + ")" : "";
    }

    private static String located(String subject, FindingReport finding) {
        if (subject.isEmpty()) {
            return finding.context();
        }
        return subject + (finding.path() == null ? ": " : " ") + finding.context();
    }

    /** The evidence, every place that the evidence does not name, and the remedy. */
    public static List<Evidence> details(FindingReport finding) {
        return details(finding, /* withEveryPlace= */ true);
    }

    private static List<Evidence> details(FindingReport finding, boolean withEveryPlace) {
        List<Evidence> details = new ArrayList<>(finding.evidence());
        // Where a finding has several places, its first line of evidence names the first few. The others follow it.
        if (withEveryPlace) {
            details.addAll(
                    Math.min(1, details.size()),
                    finding.places().stream()
                            .skip(Words.FIRST_FEW)
                            .map(place -> new Evidence("also in", place))
                            .toList());
        }
        if (finding.fix() != null) {
            details.add(new Evidence("fix", finding.fix()));
        }
        return details;
    }
}
