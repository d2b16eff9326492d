package org.rocmaudit.internal.check;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.rocmaudit.internal.text.Words;

/**
 * One cause of trouble.
 *
 * @param overrideReason the comment of the override that covers it; null for a finding that stands
 */
public record Finding(
        String rule,
        Severity severity,
        @Nullable String path,
        String message,
        List<Evidence> evidence,
        @Nullable String fix,
        @Nullable String overrideReason) {

    public Finding with(String label, String text) {
        List<Evidence> more = new ArrayList<>(evidence);
        more.add(new Evidence(label, text));
        return new Finding(rule, severity, path, message, List.copyOf(more), fix, overrideReason);
    }

    /** Adds the number of places and the first few of them. */
    Finding in(Collection<?> places) {
        return places.isEmpty() ? this : with(Words.count(places.size(), "file"), Words.firstFew(places));
    }

    Finding fix(String remedy) {
        return new Finding(rule, severity, path, message, evidence, remedy, overrideReason);
    }

    Finding overridden(String reason) {
        return new Finding(rule, severity, path, message, evidence, fix, reason);
    }

    /** What follows the rule id on the finding's first line; overrides match against it. */
    public String context() {
        return path == null ? message : path + ": " + message;
    }
}
