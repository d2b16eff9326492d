package org.rocmaudit.internal.output.format;

import static java.util.Objects.requireNonNullElse;

import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;
import org.rocmaudit.internal.audit.report.FindingReport;
import org.rocmaudit.internal.audit.report.Report;
import org.rocmaudit.internal.audit.report.SubjectReport;
import org.rocmaudit.internal.model.text.Words;
import org.rocmaudit.internal.output.Format;
import org.rocmaudit.internal.output.Printable;
import org.rocmaudit.internal.output.View;
import org.rocmaudit.internal.output.text.CheckText;
import org.rocmaudit.internal.output.text.FindingText;

/** JUnit XML as GitLab shows it: a suite for each subject and a case for each finding, or one that passed. */
final class JunitXml {
    static final Format.Document<Report> FORMAT = new Format.Document<>(
            "junit", JunitXml::render, Format.beginsWith("<\\?xml .*\n<testsuites name=\"rocm-audit\""));

    private JunitXml() {}

    private static String render(Report report, View view) {
        StringBuilder out =
                new StringBuilder("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"rocm-audit\">\n");
        for (SubjectReport subject : report.subjects()) {
            List<FindingReport> findings = Stream.concat(
                            subject.findings().stream(), subject.triaged().overridden().stream())
                    .toList();
            suite(subject.name(), findings, CheckText.whatWasRead(subject), view, out);
        }
        if (!report.findings().isEmpty()) {
            suite("overrides", report.findings(), "", view, out);
        }
        return out.append("</testsuites>\n").toString();
    }

    private static void suite(String name, List<FindingReport> findings, String read, View view, StringBuilder out) {
        List<String> outcomes =
                findings.stream().map(finding -> outcome(finding, view)).toList();
        String opening = "    <testcase classname=\"" + Printable.markup(name) + "\" time=\"0\" name=\"";
        out.append("  <testsuite name=\"" + Printable.markup(name) + "\" tests=\"" + Math.max(1, findings.size())
                + "\" failures=\"" + Collections.frequency(outcomes, "failure") + "\" errors=\""
                + Collections.frequency(outcomes, "error")
                + "\" skipped=\"" + Collections.frequency(outcomes, "skipped") + "\">\n");
        for (FindingReport finding : findings) {
            // GitLab shows only one of several cases with the same name.
            String headline = Printable.markup(FindingText.headline("", finding));
            String element = outcome(finding, view);
            out.append(
                    opening + headline + (finding.path() == null ? "" : "\" file=\"" + Printable.markup(finding.path()))
                            + "\">\n      <" + element);
            if (!element.equals("system-out")) {
                out.append(" message=\""
                        + Printable.markup(requireNonNullElse(finding.overrideReason(), finding.message())) + "\"");
            }
            out.append(">" + Words.label(finding.severity()) + " " + headline);
            FindingText.details(finding)
                    .forEach(detail -> out.append("\n" + Printable.markup(detail.label() + ": " + detail.text())));
            out.append("</" + element + ">\n    </testcase>\n");
        }
        if (findings.isEmpty()) {
            out.append(opening + "audit\">\n      <system-out>" + Printable.markup(read)
                    + "</system-out>\n    </testcase>\n");
        }
        out.append("  </testsuite>\n");
    }

    private static String outcome(FindingReport finding, View view) {
        if (finding.overrideReason() != null) {
            return "skipped";
        }
        if (finding.meansUnproved()) {
            return "error";
        }
        return view.fails(finding) ? "failure" : "system-out";
    }
}
