package org.rocmaudit.internal.judge.start;

import java.util.regex.Pattern;

/** The rest of a start script, from the line at which following it ended. A few things show in its text all the same. */
public record UnreadLines(String text, boolean runAsRoot) {
    static final UnreadLines NONE = new UnreadLines("", false);

    /** A call that is not indented, and so is unlikely to depend on a condition. */
    private static final String LDCONFIG = "(?m)(^|; *)((/usr)?/sbin/)?ldconfig *($|[;&|/>]|2>)";

    private static final String GFX_OVERRIDE = "(?m)^[^#\n]*\\bHSA_OVERRIDE_GFX_VERSION=";

    boolean runLdconfig() {
        return runAsRoot && has(LDCONFIG);
    }

    /** Whether they may make ROCm treat the GPU as another one. Advice that they only print does not. */
    public boolean mayOverrideGpu() {
        return new UnreadLines(text.replaceAll("\\b(echo|printf) [^;&|\n]*", ""), runAsRoot).has(GFX_OVERRIDE);
    }

    private boolean has(String pattern) {
        return !text.isEmpty() && Pattern.compile(pattern).matcher(text).find();
    }
}
