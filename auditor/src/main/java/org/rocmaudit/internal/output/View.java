package org.rocmaudit.internal.output;

import org.jspecify.annotations.Nullable;
import org.rocmaudit.internal.audit.report.FindingReport;
import org.rocmaudit.internal.audit.report.SubjectReport;
import org.rocmaudit.internal.model.finding.RuleIds;
import org.rocmaudit.internal.model.finding.Severity;

/**
 * How to show a report.
 *
 * @param failOn the least severity that fails, or null for none
 * @param quiet show only the first line of the findings that fail
 * @param verbose also show the findings that are otherwise only counted
 */
public record View(@Nullable Severity failOn, boolean quiet, boolean showOverrides, boolean verbose, boolean colour) {
    /** For a report without findings, in which only colour can be chosen. */
    public static View plain(boolean colour) {
        return new View(null, false, false, false, colour);
    }

    /** A dead entry matters only as a hint to why a library is not found. */
    public boolean onlyCounts(SubjectReport subject, FindingReport finding) {
        return !verbose
                && finding.rule().equals(RuleIds.RPATH_DEAD_ENTRY)
                && !fails(finding)
                && subject.findings().stream().noneMatch(other -> other.rule().equals(RuleIds.LIBRARY_NOT_FOUND));
    }

    public boolean fails(FindingReport finding) {
        return finding.meansUnproved() || (failOn != null && finding.severity().compareTo(failOn) >= 0);
    }
}
