package org.rocmaudit.internal.audit.report;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The verdicts for every GPU of the target table. It fails on those that neither list has.
 *
 * @param gpus those on which it runs
 * @param unknown those for which the inputs cannot tell
 * @param unchecked what the answers rest on and did not have
 * @param why where it runs on none, one of the reasons
 */
public record RunsOn(
        List<String> gpus,
        List<String> unknown,
        List<String> unchecked,
        @Nullable String why) {
    public boolean failsOn(String gpu) {
        return !gpus.contains(gpu) && !unknown.contains(gpu);
    }
}
