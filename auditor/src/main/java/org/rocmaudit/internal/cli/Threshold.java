package org.rocmaudit.internal.cli;

import org.jspecify.annotations.Nullable;
import org.rocmaudit.internal.model.finding.Severity;

/** The values of --fail-on. */
enum Threshold {
    ERROR,
    WARNING,
    INFO,
    NONE;

    /** The least severity that fails, or null for none. */
    @Nullable
    Severity severity() {
        return this == NONE ? null : Severity.valueOf(name());
    }
}
