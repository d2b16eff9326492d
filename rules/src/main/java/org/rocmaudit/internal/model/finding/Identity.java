package org.rocmaudit.internal.model.finding;

import java.util.stream.Stream;
import org.rocmaudit.internal.model.facts.PosixPath;
import org.rocmaudit.internal.model.text.Words;

/**
 * What makes two findings the same one. Baselines, histories, {@code diff} and SARIF all go by this.
 *
 * @param place empty for the subject as a whole
 * @param key one target, or else the finding's detail
 */
public record Identity(String rule, String subject, String place, String key) {
    /** The place of the files that a report counted without naming them. */
    public static final String UNNAMED = "?";

    /** A file is the same with or without /usr, under another minor version, and below a top directory such as app-1.1. */
    public Identity {
        // Saved reports hold names in their displayed form, so names are compared in that form.
        place = Words.shown(place);
        place = PosixPath.withoutMinorVersions(
                place.startsWith("/usr/")
                        ? place.replaceFirst("^/usr(?=/(s?bin|lib[^/]*)/)", "")
                        : place.replaceFirst("^(/[^/]*?)-v?[0-9]+\\.[0-9][^/]*(?=/)", "$1"));
        key = PosixPath.withoutMinorVersions(Words.shown(key));
    }

    public Identity at(String otherPlace) {
        return new Identity(rule, subject, otherPlace, key);
    }

    /** Adds the finding that this one can follow from: once one file gains a missing target, the others lack it. */
    public Stream<Identity> withPredecessors() {
        return rule.equals(RuleIds.FILE_LACKS_TARGET)
                ? Stream.of(this, new Identity(RuleIds.DECLARED_TARGET_MISSING, subject, "", key))
                : Stream.of(this);
    }
}
