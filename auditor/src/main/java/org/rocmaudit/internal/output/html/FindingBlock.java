package org.rocmaudit.internal.output.html;

import java.util.ArrayList;
import java.util.List;
import org.rocmaudit.internal.audit.report.FindingReport;
import org.rocmaudit.internal.audit.report.SubjectReport;
import org.rocmaudit.internal.model.text.Words;
import org.rocmaudit.internal.output.text.FindingText;

/**
 * One finding as a page shows it.
 *
 *
 * @param severity "overridden" where an override covers the finding
 */
public record FindingBlock(String id, String severity, String rule, String text, List<Detail> details) {
    /** A labelled line below the finding. The text of a link is its address. */
    public record Detail(String label, String text, boolean isLink) {
        public Detail(String label, String text) {
            this(label, text, false);
        }
    }

    /** The text names the subject, because a reader who follows a link here does not see the subject's heading. */
    static FindingBlock of(SubjectReport subject, FindingReport finding, Anchors anchors, List<Detail> extraDetails) {
        String text = anchors.label(subject) + (finding.path() == null ? ": " : " ") + finding.context();
        List<Detail> details = details(finding);
        details.addAll(extraDetails);
        return new FindingBlock(anchors.of(subject, finding), severity(finding), finding.rule(), text, details);
    }

    /** A finding about one of the run's override files, which belongs to no subject. */
    static FindingBlock aboutOverrides(FindingReport finding, int index) {
        return new FindingBlock(
                "overrides-" + index, severity(finding), finding.rule(), finding.context(), details(finding));
    }

    private static String severity(FindingReport finding) {
        return finding.overrideReason() == null ? Words.label(finding.severity()) : "overridden";
    }

    private static List<Detail> details(FindingReport finding) {
        List<Detail> details = new ArrayList<>();
        FindingText.details(finding).forEach(evidence -> details.add(new Detail(evidence.label(), evidence.text())));
        if (finding.overrideReason() != null) {
            details.add(new Detail("reason", finding.overrideReason()));
        }
        finding.bugAddresses().forEach(address -> details.add(new Detail("bug", address, true)));
        return details;
    }
}
