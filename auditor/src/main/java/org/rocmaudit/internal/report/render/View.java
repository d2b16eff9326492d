package org.rocmaudit.internal.report.render;

import org.jspecify.annotations.Nullable;
import org.rocmaudit.internal.check.Finding;
import org.rocmaudit.internal.check.Rules;
import org.rocmaudit.internal.check.Severity;

/**
 * How to show a report.
 *
 * @param failOn the least severity that fails, or null for none
 * @param quiet show only the first line of the findings that fail
 */
public record View(@Nullable Severity failOn, boolean quiet, boolean showOverrides, boolean colour) {
    public boolean fails(Finding finding) {
        return finding.rule().equals(Rules.UNREADABLE_FILE)
                || (failOn != null && finding.severity().compareTo(failOn) >= 0);
    }
}
