package org.rocmaudit.internal.support;

import org.rocmaudit.internal.model.text.Resources;

/** The release of rocm-audit, such as 0.2.0. The build writes it into a resource. */
public final class Version {
    private Version() {}

    public static String get() {
        return Resources.text("version.txt").strip();
    }
}
