package org.rocmaudit.internal.archive.site;

import static java.util.Objects.requireNonNull;

import java.util.List;
import org.jspecify.annotations.Nullable;
import org.rocmaudit.internal.audit.report.SubjectReport;
import org.rocmaudit.internal.model.finding.Severity;
import org.rocmaudit.internal.output.Format;

/** A site's JSON file of one source, for a package tracker. docs/archive.md describes the keys, which never change. */
public record SourceSummary(
        int schema,
        String source,
        @Nullable String suite,
        String date,
        boolean complete,
        long errors,
        long warnings,
        List<Binary> packages) {
    private static final int SCHEMA = 1;

    /** Recognises such a file. */
    static final Format.Document<SourceSummary> FORMAT = Format.json("source");

    /** One binary package of the source. */
    public record Binary(
            String name,
            @Nullable String version,
            String architecture,
            String sourceVersion,
            List<String> runsOn,
            List<Fault> findings) {}

    /** An error or a warning. The page's address is relative to the top of the site. */
    public record Fault(
            String rule,
            Severity severity,
            String message,
            @Nullable String firstSeen,
            String page) {}

    static SourceSummary of(Site site, Site.Group source) {
        List<Binary> packages =
                source.packages().stream().map(subject -> binary(site, subject)).toList();
        boolean hasUnreadable = site.history.findings().stream()
                .anyMatch(seen -> seen.dates().state() == History.State.UNREADABLE && source.owns(seen));
        return new SourceSummary(
                SCHEMA,
                source.name(),
                site.archive().title(),
                site.history.lastDate(),
                !hasUnreadable && source.packages().stream().allMatch(SubjectReport::complete),
                count(packages, Severity.ERROR),
                count(packages, Severity.WARNING),
                packages);
    }

    private static Binary binary(Site site, SubjectReport subject) {
        List<Fault> faults = subject.findings().stream()
                .filter(finding -> finding.severity() != Severity.INFO)
                .map(finding -> new Fault(
                        finding.rule(),
                        finding.severity(),
                        finding.context(),
                        site.firstDay(subject, finding),
                        site.addressOf(subject, finding)))
                .toList();
        return new Binary(
                subject.name(),
                subject.version(),
                subject.architecture(),
                requireNonNull(subject.debian()).sourceVersion(),
                subject.runsOnOrNowhere().gpus().stream().filter(site.supported).toList(),
                faults);
    }

    private static long count(List<Binary> packages, Severity severity) {
        return packages.stream()
                .flatMap(binary -> binary.findings().stream())
                .filter(fault -> fault.severity() == severity)
                .count();
    }
}
