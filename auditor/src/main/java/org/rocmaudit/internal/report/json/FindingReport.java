package org.rocmaudit.internal.report.json;

import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.rocmaudit.internal.check.Finding;
import org.rocmaudit.internal.check.Rules;
import org.rocmaudit.internal.check.Severity;
import org.rocmaudit.internal.io.json.Added;

/**
 * One fault, with every place that has it.
 *
 * @param path the first place, to which the evidence belongs
 * @param overrideReason the comment of the override that covers it; null for a finding that stands
 * @param places null in a report of release 0.1.0, which named only the first few, in the evidence
 * @param cause what it shares with other findings
 */
public record FindingReport(
        String rule,
        Severity severity,
        @Nullable String path,
        String message,
        List<Line> evidence,
        @Nullable String fix,
        @Nullable String overrideReason,
        @Added @Nullable List<String> places,
        @Added @Nullable String cause) {

    /** One labelled line of evidence. */
    public record Line(String label, String text) {}

    public boolean leavesUnproved() {
        return Rules.leavesUnproved(rule);
    }

    /** What follows the rule id on its first line. */
    public String context() {
        return Finding.context(path, message);
    }

    /** The same fault in just one place, without the evidence, which belongs to the first. */
    public FindingReport at(String place) {
        return new FindingReport(rule, severity, place, message, List.of(), fix, overrideReason, List.of(place), cause);
    }

    /** The Debian bugs that its override's comment names, as #1234567 or by their address. */
    public List<String> bugAddresses() {
        return overrideReason == null
                ? List.of()
                : Pattern.compile("(?i)(?:^|#|\\bbug |bugs\\.debian\\.org/)([0-9]{5,8})\\b")
                        .matcher(overrideReason)
                        .results()
                        .map(number -> "https://bugs.debian.org/" + number.group(1))
                        .distinct()
                        .toList();
    }

    public List<String> namedPlaces() {
        return places != null ? places : Stream.ofNullable(path).toList();
    }
}
