package org.rocmaudit.internal.report.render;

import org.jspecify.annotations.Nullable;
import org.rocmaudit.internal.check.Rules;
import org.rocmaudit.internal.check.Severity;
import org.rocmaudit.internal.report.json.FindingReport;
import org.rocmaudit.internal.report.json.SubjectReport;

/**
 * How to show a report.
 *
 * @param failOn the least severity that fails, or null for none
 * @param quiet show only the first line of the findings that fail
 * @param verbose also show the findings that are otherwise only counted
 */
public record View(@Nullable Severity failOn, boolean quiet, boolean showOverrides, boolean verbose, boolean colour) {
    /** A dead entry matters only as a hint to why a library is not found. */
    boolean onlyCounts(SubjectReport subject, FindingReport finding) {
        return !verbose
                && finding.rule().equals(Rules.RPATH_DEAD_ENTRY)
                && !fails(finding)
                && subject.findings().stream().noneMatch(other -> other.rule().equals(Rules.LIBRARY_NOT_FOUND));
    }

    public boolean fails(FindingReport finding) {
        return finding.leavesUnproved() || (failOn != null && finding.severity().compareTo(failOn) >= 0);
    }
}
