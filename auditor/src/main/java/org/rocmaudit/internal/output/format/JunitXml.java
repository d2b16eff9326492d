package org.rocmaudit.internal.output.format;

import static java.util.Objects.requireNonNullElse;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.rocmaudit.internal.audit.report.FindingReport;
import org.rocmaudit.internal.audit.report.Report;
import org.rocmaudit.internal.audit.report.SubjectReport;
import org.rocmaudit.internal.model.finding.Evidence;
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
            List<FindingReport> findings = new ArrayList<>(subject.findings());
            findings.addAll(subject.triaged().overridden());
            out.append(suite(subject.name(), findings, CheckText.whatWasRead(report, subject), view));
        }
        if (!report.findings().isEmpty()) {
            out.append(suite("overrides", report.findings(), "", view));
        }
        return out.append("</testsuites>\n").toString();
    }

    private static String suite(String name, List<FindingReport> findings, String whatWasRead, View view) {
        List<String> elements =
                findings.stream().map(finding -> element(finding, view)).toList();
        StringBuilder out = new StringBuilder("  <testsuite" + attribute("name", name)
                + attribute("tests", Math.max(1, findings.size()))
                + attribute("failures", Collections.frequency(elements, "failure"))
                + attribute("errors", Collections.frequency(elements, "error"))
                + attribute("skipped", Collections.frequency(elements, "skipped")) + ">\n");
        findings.forEach(finding -> out.append(testCase(name, finding, view)));
        if (findings.isEmpty()) {
            out.append(testCase(
                    name,
                    attribute("name", "audit"),
                    "<system-out>" + Printable.markup(whatWasRead) + "</system-out>"));
        }
        return out.append("  </testsuite>\n").toString();
    }

    private static String testCase(String suite, FindingReport finding, View view) {
        // The whole first line is the name, as GitLab shows only one of several cases with the same name.
        String headline = FindingText.headline("", finding);
        String element = element(finding, view);
        StringBuilder body = new StringBuilder("<" + element);
        if (!element.equals("system-out")) {
            body.append(attribute("message", requireNonNullElse(finding.overrideReason(), finding.message())));
        }
        body.append(">" + Words.label(finding.severity()) + " " + Printable.markup(headline));
        for (Evidence detail : FindingText.details(finding)) {
            body.append("\n" + Printable.markup(detail.label() + ": " + detail.text()));
        }
        String file = finding.path() == null ? "" : attribute("file", finding.path());
        return testCase(suite, attribute("name", headline) + file, body + "</" + element + ">");
    }

    private static String testCase(String suite, String attributes, String body) {
        return "    <testcase" + attribute("classname", suite) + " time=\"0\"" + attributes + ">\n      " + body
                + "\n    </testcase>\n";
    }

    private static String attribute(String name, Object value) {
        return " " + name + "=\"" + Printable.markup(value.toString()) + "\"";
    }

    /** The element that says how a test case ended. A finding that does not fail the run is only its output. */
    private static String element(FindingReport finding, View view) {
        if (finding.overrideReason() != null) {
            return "skipped";
        }
        if (finding.meansUnproved()) {
            return "error";
        }
        return view.fails(finding) ? "failure" : "system-out";
    }
}
