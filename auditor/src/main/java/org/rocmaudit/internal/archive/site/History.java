package org.rocmaudit.internal.archive.site;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.rocmaudit.internal.audit.report.ArchiveReport;
import org.rocmaudit.internal.audit.report.FindingReport;
import org.rocmaudit.internal.audit.report.Report;
import org.rocmaudit.internal.audit.report.SubjectReport;
import org.rocmaudit.internal.check.Rules;
import org.rocmaudit.internal.check.rule.Rule;
import org.rocmaudit.internal.check.triage.FormerWording;
import org.rocmaudit.internal.model.facts.PosixPath;
import org.rocmaudit.internal.model.finding.Identity;
import org.rocmaudit.internal.model.finding.Severity;
import org.rocmaudit.internal.model.text.UsageException;
import org.rocmaudit.internal.model.text.Words;
import org.rocmaudit.internal.output.html.Anchors;
import org.rocmaudit.internal.support.Json.Added;

/**
 * What a site remembers from run to run, in history.json. Users keep that file, so every release must read the formats
 * of all earlier ones.
 *
 * @param revision 0 in a file from before findings had an identity; {@link EarlierHistory} converts those
 * @param runs oldest first
 * @param owners those of the packages that have findings here
 */
public record History(
        int format,
        @Added int revision,
        @Nullable String suite,
        List<Run> runs,
        List<Seen> findings,
        @Added List<Owner> owners) {
    public static final int FORMAT = 1;
    static final int REVISION = 1;
    public static final History EMPTY = new History(FORMAT, REVISION, null, List.of(), List.of(), List.of());

    /** One run, dated by its Release file. */
    public record Run(String date, int packages, int errors, int warnings) {}

    /** What has become of a finding. Only a package that was read can show that its finding is fixed. */
    public enum State {
        STANDING,
        FIXED,
        UNREADABLE,
        NO_LONGER_AUDITED
    }

    /**
     * When a finding came and went, as indexes into {@link History#runs}.
     *
     * @param fixed the first run that showed it to be gone, or null
     * @param unseen the run since which its package is unreadable or has left the audit, or null
     * @param unreadable which of those two is the case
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

        /** The run in which the finding reached its present state. */
        public int changed() {
            return requireNonNullElse(unseen, requireNonNullElse(fixed, firstSeen));
        }
    }

    /**
     * One part of an error or warning: the finding in one place and for one target. Each part has dates of its own.
     *
     * @param key the target, or else the finding's detail, as in {@link Identity}
     * @param fingerprint shared by the parts of one finding; empty if an earlier release stored the part
     * @param options the options of the last run that had the finding; see {@link History#wasLookedFor}
     */
    public record Seen(
            String name,
            String architecture,
            String rule,
            Severity severity,
            String message,
            @Added String place,
            @Added String key,
            @Added String fingerprint,
            @JsonUnwrapped Dates dates,
            String options) {
        Identity identity() {
            return new Identity(rule, name + ":" + architecture, place, key);
        }

        static Stream<Seen> partsOf(SubjectReport subject, FindingReport finding, int run, String options) {
            String fingerprint = Anchors.fingerprint(finding);
            return finding.byPlace()
                    .flatMap(inOnePlace -> inOnePlace.splitByTarget().stream())
                    .map(part -> new Seen(
                            subject.name(),
                            subject.architecture(),
                            finding.rule(),
                            finding.severity(),
                            finding.message(),
                            requireNonNullElse(part.path(), ""),
                            part.identity("").key(),
                            fingerprint,
                            Dates.since(run),
                            options));
        }

        /** Includes what a baseline or an override hides, because hiding a finding does not fix it. */
        static List<Seen> allIn(Report report, int run, String options) {
            List<Seen> parts = new ArrayList<>();
            for (SubjectReport subject : report.subjects()) {
                List<FindingReport> findings = new ArrayList<>(subject.findingsWithKnown());
                findings.addAll(subject.triaged().overridden());
                for (FindingReport finding : findings) {
                    if (finding.severity() != Severity.INFO) {
                        parts.addAll(partsOf(subject, finding, run, options).toList());
                    }
                }
            }
            return parts;
        }

        Seen with(Dates newDates, String newOptions) {
            return new Seen(name, architecture, rule, severity, message, place, key, fingerprint, newDates, newOptions);
        }

        private Seen asEarlierReleasesStoredIt() {
            return new Seen(
                    name,
                    architecture,
                    rule,
                    severity,
                    FormerWording.of(rule, message),
                    place,
                    key,
                    "",
                    dates,
                    options);
        }

        /** The parts that an earlier release stored have only their message to show that they belong together. */
        private FindingKey findingKey() {
            return new FindingKey(name, architecture, rule, fingerprint.isEmpty() ? message : fingerprint);
        }

        boolean isFixed() {
            return dates.fixed() != null;
        }

        public boolean isOf(SubjectReport subject) {
            return name.equals(subject.name()) && architecture.equals(subject.architecture());
        }
    }

    private record FindingKey(String name, String architecture, String rule, String fingerprint) {}

    /**
     * Adds a run, unless it has the date of the last one and changes nothing.
     *
     * @param last the report of the last run, which names the owners that the history of an earlier release lacks
     * @param now the date for a repository that has no Release file
     */
    public History with(Report report, Optional<Report> last, Instant now) {
        ArchiveReport archive = requireNonNull(report.archive());
        String date = requireNonNullElse(
                archive.index().date(), now.truncatedTo(ChronoUnit.SECONDS).toString());
        requireSuccessor(archive, date);
        List<Seen> updated = updatedFindings(report, archive);
        if (!runs.isEmpty() && lastDate().equals(date) && comparable(updated).equals(comparable(findings))) {
            return this;
        }
        List<Run> allRuns = new ArrayList<>(runs);
        allRuns.add(new Run(
                date,
                report.subjects().size(),
                count(updated, Severity.ERROR, archive),
                count(updated, Severity.WARNING, archive)));
        List<Owner> earlier = Owner.latest(owners, last.map(Owner::allIn).orElse(List.of()));
        List<Owner> withFindings = Owner.latest(Owner.allIn(report), earlier).stream()
                .filter(owner -> updated.stream().anyMatch(owner::owns))
                .toList();
        return new History(FORMAT, REVISION, archive.title(), allRuns, updated, withFindings);
    }

    String lastDate() {
        return runs.get(runs.size() - 1).date();
    }

    /** A history of an earlier release has no fingerprints and other words, and neither is a change. */
    private static List<Seen> comparable(List<Seen> parts) {
        return parts.stream().map(Seen::asEarlierReleasesStoredIt).toList();
    }

    private void requireSuccessor(ArchiveReport archive, String date) {
        if (archive.run().indexOnly() || archive.pretended() != null) {
            throw new UsageException(
                    "a site keeps the history of full audits, so it cannot be written with --index-only or --pretend");
        }
        if (!runs.isEmpty() && !Objects.equals(suite, archive.title())) {
            throw new UsageException("the site was not written, as its directory holds the history of "
                    + requireNonNullElse(suite, "a repository without suites")
                    + "; give each suite a directory of its own");
        }
        if (!runs.isEmpty() && lastDate().compareTo(date) > 0) {
            throw new UsageException("the site was not written, as it already shows the suite as of " + lastDate()
                    + ", and this run's " + date + " is older; use a current mirror, or another directory");
        }
    }

    /** The stored findings in their order, brought up to date, and then the new ones. */
    private List<Seen> updatedFindings(Report report, ArchiveReport archive) {
        Map<Identity, Seen> reported = reportedFindings(report, archive);
        List<Seen> updated = new ArrayList<>();
        for (Seen old : findings) {
            if (old.isFixed()) {
                updated.add(old);
            } else if (reported.containsKey(old.identity())) {
                updated.add(reported.remove(old.identity()));
            } else if (wasLookedFor(old, archive)) {
                updated.add(old.with(datesWhenAbsent(old, report), old.options()));
            } else {
                updated.add(old);
            }
        }
        updated.addAll(reported.values());
        return updated;
    }

    /** The report's findings, each dated from the run in which it or a predecessor was first seen. */
    private Map<Identity, Seen> reportedFindings(Report report, ArchiveReport archive) {
        Map<Identity, Integer> openSince = new HashMap<>();
        for (Seen old : findings) {
            if (!old.isFixed()) {
                openSince.putIfAbsent(old.identity(), old.dates().firstSeen());
            }
        }
        int thisRun = runs.size();
        Map<Identity, Seen> reported = new LinkedHashMap<>();
        for (Seen seen :
                Seen.allIn(report, thisRun, options(archive, archive.run().expected()))) {
            int firstSeen = seen.identity()
                    .withPredecessors()
                    .mapToInt(identity -> openSince.getOrDefault(identity, thisRun))
                    .min()
                    .orElse(thisRun);
            reported.putIfAbsent(seen.identity(), seen.with(Dates.since(firstSeen), seen.options()));
        }
        return reported;
    }

    /** The findings of an unreadable package still count, since nothing shows that they are fixed. */
    private static int count(List<Seen> parts, Severity severity, ArchiveReport archive) {
        Set<State> counted = Set.of(State.STANDING, State.UNREADABLE);
        return grouped(parts.stream()
                        .filter(seen -> seen.severity() == severity
                                && counted.contains(seen.dates().state()))
                        .filter(seen -> wasLookedFor(seen, archive)))
                .size();
    }

    /** The form of {@link Seen#options}: the options that locate and select packages, and then the expected targets. */
    private static String options(ArchiveReport archive, List<String> expectedTargets) {
        List<String> words = new ArrayList<>(archive.index().location());
        words.addAll(archive.index().scope());
        words.addAll(expectedTargets);
        return Words.spaced(words);
    }

    /**
     * Whether this run would have reported the finding, were the fault still there. That takes the same options. The
     * expected targets must be the same too, unless the rule is known not to read them.
     */
    private static boolean wasLookedFor(Seen seen, ArchiveReport archive) {
        Rule rule = Rules.find(seen.rule()).orElse(null);
        if (rule == null || rule instanceof Rule.ReadsExpectedTargets) {
            return seen.options().equals(options(archive, archive.run().expected()));
        }
        List<String> current = Words.split(options(archive, List.of()));
        List<String> stored = Words.split(seen.options());
        boolean beginsAlike = stored.stream().limit(current.size()).toList().equals(current);
        boolean onlyTargetsFollow = stored.stream().skip(current.size()).noneMatch(word -> word.startsWith("-"));
        return beginsAlike && onlyTargetsFollow;
    }

    /** A finding that the report lacks is fixed only if its package is there and was read in full. */
    private Dates datesWhenAbsent(Seen old, Report report) {
        SubjectReport subject =
                report.subjects().stream().filter(old::isOf).findFirst().orElse(null);
        boolean unreadable =
                report.subjects().stream().anyMatch(other -> !other.complete() && mayHide(other, old, subject));
        Dates dates = old.dates();
        int thisRun = runs.size();
        if (subject != null && !unreadable) {
            return new Dates(dates.firstSeen(), thisRun, null, false);
        }
        boolean sameState = dates.unseen() != null && dates.unreadable() == unreadable;
        return sameState ? dates : new Dates(dates.firstSeen(), null, thisRun, unreadable);
    }

    /**
     * Whether a package that could not be read may be why a finding is absent: it is the finding's own package, or
     * comes from a source that this package needs.
     *
     * @param subject the finding's package, or null if the report has none of that name
     */
    private static boolean mayHide(SubjectReport unread, Seen finding, @Nullable SubjectReport subject) {
        if (finding.isOf(unread)) {
            return true;
        }
        SubjectReport.Debian unreadPackage = unread.debian();
        if (unreadPackage == null) {
            // A .deb without readable control data is known only by its file name, usually NAME_VERSION_ARCH.deb.
            boolean couldBeAnyPackage = !unread.name().contains("_");
            return PosixPath.name(unread.name()).startsWith(finding.name() + "_")
                    || (subject == null && couldBeAnyPackage);
        }
        SubjectReport.Debian ownPackage = subject == null ? null : subject.debian();
        return ownPackage != null && ownPackage.sourcesNeeded().contains(unreadPackage.source());
    }

    /** Joins parts into the findings that a report showed. */
    public static Collection<List<Seen>> grouped(Stream<Seen> parts) {
        return parts.collect(Collectors.groupingBy(Seen::findingKey, LinkedHashMap::new, Collectors.toList()))
                .values();
    }

    /** The parts that reached this state in the last run. For STANDING, those are the new ones. */
    public Stream<Seen> inLastRun(State state) {
        return findings.stream()
                .filter(seen -> seen.dates().state() == state && seen.dates().changed() == runs.size() - 1);
    }

    /** The date of a run without its time, such as 2026-10-30. */
    public String day(int run) {
        return Words.fields(runs.get(run).date(), 'T').get(0);
    }

    /** Each day on which a part of the finding was first seen, with those parts. */
    public SortedMap<String, List<Seen>> firstSeen(SubjectReport subject, FindingReport finding) {
        Set<Identity> parts =
                Seen.partsOf(subject, finding, 0, "").map(Seen::identity).collect(Collectors.toSet());
        return findings.stream()
                .filter(seen -> seen.isOf(subject) && !seen.isFixed() && parts.contains(seen.identity()))
                .collect(Collectors.groupingBy(
                        seen -> day(seen.dates().firstSeen()), TreeMap::new, Collectors.toList()));
    }

    /** Whether the dates of every finding name runs that exist. */
    public boolean isConsistent() {
        return findings.stream()
                .map(Seen::dates)
                .flatMap(dates -> Stream.of(dates.firstSeen(), dates.fixed(), dates.unseen()))
                .allMatch(run -> run == null || (run >= 0 && run < runs.size()));
    }
}
