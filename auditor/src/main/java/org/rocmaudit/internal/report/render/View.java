package org.rocmaudit.internal.report.render;

import org.jspecify.annotations.Nullable;
import org.rocmaudit.internal.check.Severity;
import org.rocmaudit.internal.report.json.FindingReport;

/**
 * How to show a report.
 *
 * @param failOn the least severity that fails, or null for none
 * @param quiet show only the first line of the findings that fail
 */
public record View(@Nullable Severity failOn, boolean quiet, boolean showOverrides, boolean colour) {
    public boolean fails(FindingReport finding) {
        return finding.leavesUnproved() || (failOn != null && finding.severity().compareTo(failOn) >= 0);
    }
}
