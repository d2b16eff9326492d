package org.rocmaudit.internal.report;

import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.rocmaudit.internal.check.Rule;
import org.rocmaudit.internal.check.Rules;
import org.rocmaudit.internal.check.Severity;
import org.rocmaudit.internal.facts.PosixPath;
import org.rocmaudit.internal.report.json.ArchiveReport;
import org.rocmaudit.internal.report.json.FindingReport;
import org.rocmaudit.internal.report.json.Report;
import org.rocmaudit.internal.report.json.SubjectReport;
import org.rocmaudit.internal.text.UsageException;
import org.rocmaudit.internal.text.Words;

/**
 * What a site remembers from run to run. It is stored data: a later release must read every earlier format.
 *
 * @param runs oldest first
 */
public record History(int format, @Nullable String suite, List<Run> runs, List<Seen> findings) {
    public static final int FORMAT = 1;
    public static final History EMPTY = new History(FORMAT, null, List.of(), List.of());

    /** One run, dated by its Release file. */
    public record Run(String date, int packages, int errors, int warnings) {}

    /**
     * An error or warning.
     *
     * @param firstSeen the run, counted from 0, since which it has been there
     * @param fixed the run in which it was gone; null while it stands
     * @param options those of the last run that had it; only a run with the same can show that it is gone
     */
    public record Seen(
            String name,
            String architecture,
            String rule,
            Severity severity,
            String message,
            int firstSeen,
            @Nullable Integer fixed,
            String options) {
        private static final Pattern FROM_FIRST_TARGET_OR_COUNT = Pattern.compile("(?:^| )(?:gfx[0-9]|[0-9]+ ).*");

        /** A new upload may rename a library, or lack other targets than before, and it is still the same finding. */
        String key() {
            return name + " " + architecture + " " + rule + " "
                    + FROM_FIRST_TARGET_OR_COUNT
                            .matcher(PosixPath.withoutMinorVersions(message))
                            .replaceFirst("");
        }

        static Seen of(SubjectReport subject, FindingReport finding, int run, String options) {
            return new Seen(
                    subject.name(),
                    subject.architecture(),
                    finding.rule(),
                    finding.severity(),
                    finding.message(),
                    run,
                    null,
                    options);
        }

        Seen during(int first, @Nullable Integer end) {
            return new Seen(name, architecture, rule, severity, message, first, end, options);
        }
    }

    /** {@code now} dates a repository that has no Release file. A run that changes nothing, on the same date, adds nothing. */
    public History with(Report report, Instant now) {
        ArchiveReport archive = Objects.requireNonNull(report.archive());
        String date = Objects.requireNonNullElse(
                archive.index().date(), now.truncatedTo(ChronoUnit.SECONDS).toString());
        requireSuccessor(archive, date);
        int run = runs.size();
        String options = options(archive, archive.run().expected());
        Map<String, Seen> present = new LinkedHashMap<>();
        for (SubjectReport subject : report.subjects()) {
            // An override hides a finding, but does not fix it.
            Stream.concat(subject.findingsWithKnown().stream(), subject.triaged().overridden().stream())
                    .filter(finding -> finding.severity() != Severity.INFO)
                    .map(finding -> Seen.of(subject, finding, run, options))
                    .forEach(seen -> present.putIfAbsent(seen.key(), seen));
        }
        List<Seen> updated = new ArrayList<>();
        for (Seen old : findings) {
            Seen again = old.fixed() == null ? present.remove(old.key()) : null;
            if (again != null) {
                updated.add(again.during(old.firstSeen(), null));
            } else {
                boolean gone = old.fixed() == null && wasLookedFor(old, archive) && wasRead(old, report);
                updated.add(gone ? old.during(old.firstSeen(), run) : old);
            }
        }
        updated.addAll(present.values());
        List<Seen> lookedFor =
                updated.stream().filter(seen -> wasLookedFor(seen, archive)).toList();
        if (updated.equals(findings) && run > 0 && runs.get(run - 1).date().equals(date)) {
            return this;
        }
        Run latest = new Run(
                date,
                report.subjects().size(),
                standing(lookedFor, Severity.ERROR),
                standing(lookedFor, Severity.WARNING));
        return new History(
                FORMAT,
                archive.run().suite(),
                Stream.concat(runs.stream(), Stream.of(latest)).toList(),
                updated);
    }

    /** A run's options, and then its expected targets. */
    private static String options(ArchiveReport archive, List<String> expected) {
        return Words.spaced(
                Stream.of(archive.index().location(), archive.index().scope(), expected)
                        .flatMap(List::stream)
                        .toList());
    }

    /** Whether this run would have had the finding, were it still there. Most rules look for it whatever is expected. */
    private static boolean wasLookedFor(Seen seen, ArchiveReport archive) {
        if (Rules.find(seen.rule()).map(Rule::dependsOnExpectedTargets).orElse(true)) {
            return seen.options().equals(options(archive, archive.run().expected()));
        }
        List<String> shared = Words.split(options(archive, List.of()));
        List<String> stored = Words.split(seen.options());
        return stored.stream().limit(shared.size()).toList().equals(shared)
                && stored.stream().skip(shared.size()).noneMatch(word -> word.startsWith("-"));
    }

    private void requireSuccessor(ArchiveReport archive, String date) {
        if (archive.run().indexOnly() || archive.pretended() != null) {
            throw new UsageException("a site keeps the history of real runs, so not of --index-only or --pretend");
        }
        if (!runs.isEmpty() && !Objects.equals(suite, archive.run().suite())) {
            throw new UsageException(
                    "it holds the history of " + Objects.requireNonNullElse(suite, "a repository without suites"));
        }
        if (!runs.isEmpty() && runs.get(runs.size() - 1).date().compareTo(date) > 0) {
            throw new UsageException("its last run is of "
                    + runs.get(runs.size() - 1).date() + ", and this one of " + date + " is older");
        }
    }

    /** It is not fixed while the package or one of its dependencies is unread. One that left the suite takes its findings along. */
    private static boolean wasRead(Seen old, Report report) {
        Set<String> unreadSources = report.subjects().stream()
                .filter(subject -> !subject.complete())
                .flatMap(subject -> Stream.ofNullable(subject.debian()))
                .map(SubjectReport.Debian::source)
                .collect(Collectors.toSet());
        return report.subjects().stream()
                .filter(subject -> subject.name().equals(old.name())
                        && subject.architecture().equals(old.architecture()))
                .allMatch(subject -> subject.complete()
                        && Stream.ofNullable(subject.debian())
                                .flatMap(debian -> debian.sourcesNeeded().stream())
                                .noneMatch(unreadSources::contains));
    }

    private static int standing(List<Seen> findings, Severity severity) {
        return (int) findings.stream()
                .filter(seen -> seen.fixed() == null && seen.severity() == severity)
                .count();
    }

    public List<Seen> newInLastRun() {
        return findings.stream()
                .filter(seen -> seen.firstSeen() == runs.size() - 1)
                .toList();
    }

    public List<Seen> fixedInLastRun() {
        return findings.stream()
                .filter(seen -> seen.fixed() != null && seen.fixed() == runs.size() - 1)
                .toList();
    }

    /** The day of a run. */
    public String day(int run) {
        return Words.fields(runs.get(run).date(), 'T').get(0);
    }

    public Optional<String> firstSeen(SubjectReport subject, FindingReport finding) {
        String key = Seen.of(subject, finding, 0, "").key();
        return findings.stream()
                .filter(seen -> seen.fixed() == null
                        && seen.name().equals(subject.name())
                        && seen.key().equals(key))
                .findFirst()
                .map(seen -> day(seen.firstSeen()));
    }

    /** Whether each finding names runs that exist. */
    public boolean isConsistent() {
        return findings.stream()
                .allMatch(seen -> seen.firstSeen() >= 0
                        && seen.firstSeen() < runs.size()
                        && (seen.fixed() == null || (seen.fixed() >= 0 && seen.fixed() < runs.size())));
    }
}
