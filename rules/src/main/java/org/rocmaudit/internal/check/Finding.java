package org.rocmaudit.internal.check;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.rocmaudit.internal.text.Words;

/**
 * One fault in one place. Only reports group findings, after triage has seen each.
 *
 * @param path the file concerned; null for the subject as a whole
 * @param cause what it shares with findings that are worded otherwise, or that belong to other subjects
 */
public record Finding(
        String rule,
        Severity severity,
        @Nullable String path,
        String message,
        @Nullable String cause,
        List<Evidence> evidence,
        @Nullable String fix) {

    Finding with(String label, String text) {
        return with(List.of(new Evidence(label, text)));
    }

    Finding with(List<Evidence> added) {
        List<Evidence> more = new ArrayList<>(evidence);
        more.addAll(added);
        return new Finding(rule, severity, path, message, cause, List.copyOf(more), fix);
    }

    /** For a finding about the whole subject: the number of files that show it, and the first few. */
    Finding in(Collection<?> files) {
        return files.isEmpty() ? this : with(Words.count(files.size(), "file"), Words.firstFew(files));
    }

    Finding fix(String remedy) {
        return new Finding(rule, severity, path, message, cause, evidence, remedy);
    }

    Finding causedBy(String shared) {
        return new Finding(rule, severity, path, message, shared, evidence, fix);
    }

    /** For a fault that does not touch what the user asked for. */
    Finding asInfo() {
        return as(Severity.INFO);
    }

    Finding as(Severity lesser) {
        return new Finding(rule, lesser, path, message, cause, evidence, fix);
    }

    public boolean isUnreadInput() {
        return rule.equals(Rules.UNREADABLE_FILE);
    }

    /** What follows the rule id on the finding's first line; overrides match against it. */
    public String context() {
        return context(path, message);
    }

    public static String context(@Nullable String path, String message) {
        return path == null ? message : path + ": " + message;
    }
}
