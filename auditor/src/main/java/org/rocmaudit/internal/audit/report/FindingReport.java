package org.rocmaudit.internal.audit.report;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.rocmaudit.internal.model.finding.Evidence;
import org.rocmaudit.internal.model.finding.Finding;
import org.rocmaudit.internal.model.finding.Identity;
import org.rocmaudit.internal.model.finding.RuleIds;
import org.rocmaudit.internal.model.finding.Severity;
import org.rocmaudit.internal.model.target.GpuTarget;
import org.rocmaudit.internal.model.text.Words;
import org.rocmaudit.internal.support.Json.Added;

/**
 * One fault, with every place that has it.
 *
 * @param path the first place, to which the evidence belongs
 * @param overrideReason the comment of the override that covers it; null for a finding that stands
 * @param cause the root cause that it shares with other findings, if any
 */
public record FindingReport(
        String rule,
        Severity severity,
        @Nullable String path,
        String message,
        List<Evidence> evidence,
        @Nullable String fix,
        @Nullable String overrideReason,
        @Added List<String> places,
        @Added @Nullable String cause,
        @JsonUnwrapped FindingData data) {
    /**
     * The data of {@link Finding.FindingData}.
     *
     * @param unnamedPlaces how many more places a report of release 0.1.0 counted
     */
    public record FindingData(
            @Added List<String> targets,
            @Added String detail,
            @Added long amount,
            @Added List<String> parts,
            @Added int unnamedPlaces) {}

    public boolean meansUnproved() {
        return RuleIds.meansUnproved(rule);
    }

    /** The text after the rule id on the finding's first line. */
    public String context() {
        return Finding.context(path, message);
    }

    /** Undoes the grouping: one finding for each place. Only the first has evidence. */
    public Stream<Finding> byPlace() {
        return path == null
                ? Stream.of(at(null, data.amount()))
                : places.stream().map(place -> at(place, data.amount()));
    }

    /** {@link #byPlace}, and one more finding that stands for the places that were only counted. */
    public Stream<Finding> byPlaceWithUnnamed() {
        return data.unnamedPlaces() == 0
                ? byPlace()
                : Stream.concat(byPlace(), Stream.of(at(Identity.UNNAMED, data.unnamedPlaces())));
    }

    private Finding at(@Nullable String place, long amount) {
        List<GpuTarget> targets = data.targets().stream()
                .map(id -> GpuTarget.parse(id).orElse(GpuTarget.of(id)))
                .toList();
        // Where there are several places, the first line of evidence only lists them.
        int listingLines = places.size() > 1 && !evidence.isEmpty() ? 1 : 0;
        return new Finding(
                rule,
                severity,
                place,
                new Finding.FindingData(targets, data.detail(), amount, data.parts()),
                some -> some.equals(targets) ? message : message + " (of these: " + Words.spaced(some) + ")",
                cause,
                Objects.equals(place, path) ? evidence.subList(listingLines, evidence.size()) : List.of(),
                fix);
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
}
