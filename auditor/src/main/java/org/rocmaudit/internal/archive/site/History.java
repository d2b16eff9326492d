package org.rocmaudit.internal.archive.site;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.ToIntFunction;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.rocmaudit.internal.audit.report.ArchiveReport;
import org.rocmaudit.internal.audit.report.FindingReport;
import org.rocmaudit.internal.audit.report.Report;
import org.rocmaudit.internal.audit.report.SubjectReport;
import org.rocmaudit.internal.check.Rules;
import org.rocmaudit.internal.check.rule.Rule;
import org.rocmaudit.internal.model.facts.PosixPath;
import org.rocmaudit.internal.model.finding.Identity;
import org.rocmaudit.internal.model.finding.Severity;
import org.rocmaudit.internal.model.text.UsageException;
import org.rocmaudit.internal.model.text.Words;
import org.rocmaudit.internal.support.Json.Added;

/**
 * What a site remembers from run to run. It is stored data: a later release must read every earlier format.
 *
 * @param revision 0 where it is from before findings had an identity
 * @param runs oldest first
 */
public record History(
        int format, @Added int revision, @Nullable String suite, List<Run> runs, List<Seen> findings) {
    public static final int FORMAT = 1;
    public static final History EMPTY = new History(FORMAT, 1, null, List.of(), List.of());

    /** One run, dated by its Release file. */
    public record Run(String date, int packages, int errors, int warnings) {}

    /** What has become of a finding. Only a package that was read can show that it is fixed. */
    public enum State {
        STANDING,
        FIXED,
        UNREADABLE,
        NO_LONGER_AUDITED
    }

    /**
     * The runs of a finding, counted from 0.
     *
     * @param fixed the run in which it was gone; null until then
     * @param unseen the run since which its package is unreadable or has left the audit
     */
    public record Dates(
            int firstSeen,
            @Nullable Integer fixed,
            @Added @Nullable Integer unseen,
            @Added boolean unreadable) {
        static Dates since(int run) {
            return new Dates(run, null, null, false);
        }

        public State state() {
            if (unseen != null) {
                return unreadable ? State.UNREADABLE : State.NO_LONGER_AUDITED;
            }
            return fixed == null ? State.STANDING : State.FIXED;
        }

        /** The run that brought this state. */
        public int changed() {
            return requireNonNullElse(unseen, requireNonNullElse(fixed, firstSeen));
        }
    }

    /**
     * An error or warning, in one place and for one target.
     *
     * @param options those of the last run that had it; only a run with the same can show that it is gone
     */
    public record Seen(
            String name,
            String architecture,
            String rule,
            Severity severity,
            String message,
            @Added String place,
            @Added String key,
            @JsonUnwrapped Dates dates,
            String options) {
        Identity identity() {
            return new Identity(rule, name + ":" + architecture, place, key);
        }

        static Stream<Seen> of(SubjectReport subject, FindingReport finding, int run, String options) {
            return finding.byPlace()
                    .flatMap(each -> each.splitByTarget().stream())
                    .map(one -> new Seen(
                            subject.name(),
                            subject.architecture(),
                            finding.rule(),
                            finding.severity(),
                            finding.message(),
                            requireNonNullElse(one.path(), ""),
                            one.identity("").key(),
                            Dates.since(run),
                            options));
        }

        /** An override hides a finding, but does not fix it. */
        static Stream<Seen> in(Report report, int run, String options) {
            return report.subjects().stream()
                    .flatMap(subject -> Stream.concat(
                                    subject.findingsWithKnown().stream(), subject.triaged().overridden().stream())
                            .filter(finding -> finding.severity() != Severity.INFO)
                            .flatMap(finding -> of(subject, finding, run, options)));
        }

        Seen with(Dates other) {
            return new Seen(name, architecture, rule, severity, message, place, key, other, options);
        }

        public boolean isOf(SubjectReport subject) {
            return name.equals(subject.name()) && architecture.equals(subject.architecture());
        }
    }

    /** {@code now} dates a repository that has no Release file. A run that changes nothing, on the same date, adds nothing. */
    public History with(Report report, Instant now) {
        ArchiveReport archive = Objects.requireNonNull(report.archive());
        String date = Objects.requireNonNullElse(
                archive.index().date(), now.truncatedTo(ChronoUnit.SECONDS).toString());
        requireSuccessor(archive, date);
        int run = runs.size();
        Map<Identity, Dates> open = open();
        Map<Identity, Seen> present = new LinkedHashMap<>();
        Seen.in(report, run, options(archive, archive.run().expected()))
                .forEach(seen -> present.putIfAbsent(
                        seen.identity(),
                        seen.with(Dates.since(seen.identity()
                                .withPredecessors()
                                .flatMap(each -> Stream.ofNullable(open.get(each)))
                                .mapToInt(Dates::firstSeen)
                                .min()
                                .orElse(run)))));
        List<Seen> updated = new ArrayList<>();
        for (Seen old : findings) {
            Seen again = old.dates().fixed() == null ? present.remove(old.identity()) : old;
            updated.add(again != null ? again : wasLookedFor(old, archive) ? old.with(gone(old, report, run)) : old);
        }
        updated.addAll(present.values());
        if (updated.equals(findings) && run > 0 && runs.get(run - 1).date().equals(date)) {
            return this;
        }
        List<Seen> counted = updated.stream()
                .filter(seen -> wasLookedFor(seen, archive)
                        && Set.of(State.STANDING, State.UNREADABLE)
                                .contains(seen.dates().state()))
                .toList();
        ToIntFunction<Severity> count =
                severity -> grouped(counted.stream().filter(seen -> seen.severity() == severity))
                        .size();
        Run latest = new Run(
                date, report.subjects().size(), count.applyAsInt(Severity.ERROR), count.applyAsInt(Severity.WARNING));
        return new History(
                FORMAT,
                1,
                archive.title(),
                Stream.concat(runs.stream(), Stream.of(latest)).toList(),
                updated);
    }

    private Map<Identity, Dates> open() {
        return findings.stream()
                .filter(seen -> seen.dates().fixed() == null)
                .collect(Collectors.toMap(Seen::identity, Seen::dates, (first, same) -> first));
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
        if (Rules.find(seen.rule())
                .map(Rule.ReadsExpectedTargets.class::isInstance)
                .orElse(true)) {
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
        if (!runs.isEmpty() && !Objects.equals(suite, archive.title())) {
            throw new UsageException(
                    "it holds the history of " + Objects.requireNonNullElse(suite, "a repository without suites"));
        }
        if (!runs.isEmpty() && runs.get(runs.size() - 1).date().compareTo(date) > 0) {
            throw new UsageException("its last run is of "
                    + runs.get(runs.size() - 1).date() + ", and this one of " + date + " is older");
        }
    }

    /** An upload that is too damaged to have control data is known only by its file name. */
    private static Dates gone(Seen old, Report report, int run) {
        List<SubjectReport> unread = report.subjects().stream()
                .filter(subject -> !subject.complete())
                .toList();
        SubjectReport own =
                report.subjects().stream().filter(old::isOf).findFirst().orElse(null);
        boolean unreadable = unread.stream()
                .anyMatch(other -> old.isOf(other)
                        || (other.debian() == null
                                ? PosixPath.name(other.name()).matches(Pattern.quote(old.name()) + "_.*")
                                        || (own == null && !other.name().contains("_"))
                                : own != null
                                        && own.debian() != null
                                        && own.debian()
                                                .sourcesNeeded()
                                                .contains(other.debian().source())));
        Dates dates = old.dates();
        if (own != null && !unreadable) {
            return new Dates(dates.firstSeen(), run, null, false);
        }
        return dates.unseen() != null && dates.unreadable() == unreadable
                ? dates
                : new Dates(dates.firstSeen(), null, run, unreadable);
    }

    /** Those that differ only in place or target, together as a report shows them. */
    public static Collection<List<Seen>> grouped(Stream<Seen> findings) {
        return findings.collect(Collectors.groupingBy(
                        seen -> List.of(seen.name(), seen.architecture(), seen.rule(), seen.message()),
                        LinkedHashMap::new,
                        Collectors.toList()))
                .values();
    }

    /** Those that came into this state with the last run; for a standing one, that means new. */
    public Stream<Seen> inLastRun(State state) {
        return findings.stream()
                .filter(seen -> seen.dates().state() == state && seen.dates().changed() == runs.size() - 1);
    }

    /** The day of a run. */
    public String day(int run) {
        return Words.fields(runs.get(run).date(), 'T').get(0);
    }

    /** Each day on which a part of the finding was first seen, with those parts. */
    public SortedMap<String, List<Seen>> firstSeen(SubjectReport subject, FindingReport finding) {
        Set<Identity> parts =
                Seen.of(subject, finding, 0, "").map(Seen::identity).collect(Collectors.toSet());
        return findings.stream()
                .filter(seen -> seen.isOf(subject) && seen.dates().fixed() == null && parts.contains(seen.identity()))
                .collect(Collectors.groupingBy(
                        seen -> day(seen.dates().firstSeen()), TreeMap::new, Collectors.toList()));
    }

    /** Whether each finding names runs that exist. */
    public boolean isConsistent() {
        return findings.stream()
                .map(Seen::dates)
                .flatMap(dates -> Stream.of(dates.firstSeen(), dates.fixed(), dates.unseen()))
                .allMatch(run -> run == null || (run >= 0 && run < runs.size()));
    }
}
