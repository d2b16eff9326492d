package org.rocmaudit.internal.report;

import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.rocmaudit.internal.check.Finding;
import org.rocmaudit.internal.check.OverrideLine;
import org.rocmaudit.internal.check.Rules;

/**
 * Which findings count. Unread input always does.
 *
 * @param only empty for every rule
 */
public record Triage(
        List<OverrideLine> overrides,
        Set<String> only,
        Set<String> suppressed,
        @Nullable Report baseline) {
    public static final Triage READ_FAULTS_ONLY = new Triage(List.of(), Set.of(Rules.UNREADABLE_FILE), Set.of(), null);

    boolean keeps(Finding finding) {
        String rule = finding.rule();
        return rule.equals(Rules.UNREADABLE_FILE)
                || ((only.isEmpty() || only.contains(rule)) && !suppressed.contains(rule));
    }
}
