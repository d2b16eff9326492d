package org.rocmaudit.internal.archive.transition;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.BinaryOperator;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.rocmaudit.internal.archive.repository.IndexQuery;
import org.rocmaudit.internal.archive.repository.Repository;
import org.rocmaudit.internal.archive.repository.SourceIndex;
import org.rocmaudit.internal.archive.run.ArchiveRun;
import org.rocmaudit.internal.archive.select.Candidates;
import org.rocmaudit.internal.archive.select.GpuUsers;
import org.rocmaudit.internal.archive.select.Scope;
import org.rocmaudit.internal.audit.describe.RunsOnSummary;
import org.rocmaudit.internal.audit.report.ArchiveReport;
import org.rocmaudit.internal.audit.report.OverlayReport;
import org.rocmaudit.internal.audit.report.RunsOn;
import org.rocmaudit.internal.check.Rules;
import org.rocmaudit.internal.input.Placement;
import org.rocmaudit.internal.input.deb.PackageSet;
import org.rocmaudit.internal.input.deb.Relation;
import org.rocmaudit.internal.input.deb.Stanza;
import org.rocmaudit.internal.input.place.Assembler;
import org.rocmaudit.internal.input.run.ReadTools;
import org.rocmaudit.internal.judge.Audit;
import org.rocmaudit.internal.judge.Judge;
import org.rocmaudit.internal.judge.demand.Policy;
import org.rocmaudit.internal.model.finding.Finding;
import org.rocmaudit.internal.model.finding.RuleIds;
import org.rocmaudit.internal.model.finding.Severity;

/** Holds a suite with an overlay against the suite as it is. */
public final class OverlayAudit {
    private final Overlay overlay;
    private final IdentityHashMap<Stanza, String> broken = new IdentityHashMap<>();
    private final Map<Key, State> before = new TreeMap<>();
    private final Map<Key, State> after = new TreeMap<>();
    private final Set<Key> unread = new HashSet<>();
    private final List<OverlayReport.Breakage> breakages = new ArrayList<>();

    private record Key(String name, String architecture) implements Comparable<Key> {
        @Override
        public int compareTo(Key other) {
            return Comparator.comparing(Key::name)
                    .thenComparing(Key::architecture)
                    .compare(this, other);
        }
    }

    /** The GPUs that a package runs on, and the rules that it breaks. */
    private record State(RunsOn runsOn, Set<String> errors) {
        static final State ABSENT = new State(RunsOn.NOWHERE, Set.of());
    }

    public OverlayAudit(Overlay overlay) {
        this.overlay = overlay;
    }

    /** Judges what the overlay bears on, as it is now. Only what could not be read is passed on. */
    public int readBefore(Scope scope, Policy policy, ReadTools tools, boolean indexOnly, ArchiveRun.Sink failures)
            throws IOException {
        Repository suite = overlay.before();
        PackageSet resolver = suite.resolver();
        IndexQuery touched = IndexQuery.usersOf(overlay.supersededNames());
        suite.packages().stream()
                .filter(touched::matches)
                .forEach(listed -> suite.whyUninstallable(resolver.resolve(listed), resolver).stream()
                        .findFirst()
                        .ifPresent(why -> broken.put(listed, why)));
        if (indexOnly) {
            return 0;
        }
        List<Stanza> affected =
                Candidates.of(suite, new GpuUsers(suite.packages(), suite.supporting(), scope::hasField), scope)
                        .chosen()
                        .stream()
                        .filter(listed ->
                                isAffected(listed, resolver.resolve(listed).dependencies()))
                        .toList();
        ArchiveRun.Setting setting =
                new ArchiveRun.Setting(new Assembler(List.of(), Placement.AS_IS), List.of(), SourceIndex.NONE);
        Map<String, String> successors = new HashMap<>();
        overlay.going()
                .forEach(listed ->
                        overlay.successorOf(listed).ifPresent(name -> successors.put(listed.packageName(), name)));
        return new ArchiveRun(suite, resolver, tools, setting, (input, real, dependencies) -> {
                    Judge judge = new Judge(input.subject(), policy);
                    Audit audit = judge.audit();
                    Stanza control = Stanza.ofSubject(input.subject());
                    if (!audit.isComplete()) {
                        failures.accept(input, null, dependencies);
                    }
                    if (control != null) {
                        Key key = new Key(
                                successors.getOrDefault(control.packageName(), control.packageName()),
                                control.architecture());
                        // Cruft may have the same successor as the package that replaced it, and runs on less.
                        before.merge(
                                key,
                                state(key, judge, Rules.check(audit)),
                                BinaryOperator.maxBy(Comparator.comparing(
                                        state -> state.runsOn().gpus().size())));
                    }
                })
                .read(affected);
    }

    private boolean isAffected(Stanza listed, List<Stanza> dependencies) {
        return Stream.concat(Stream.of(listed), dependencies.stream()).anyMatch(overlay::concerns);
    }

    private State state(Key key, Judge judge, List<Finding> findings) {
        if (!judge.audit().isComplete()) {
            unread.add(key);
        }
        return new State(
                RunsOnSummary.ofWhole(judge.onKnownGpus()),
                errors(findings).map(Finding::rule).collect(Collectors.toSet()));
    }

    private static Stream<Finding> errors(List<Finding> findings) {
        return findings.stream()
                .filter(finding -> finding.severity() == Severity.ERROR && !RuleIds.meansUnproved(finding.rule()));
    }

    /** An upload's own faults are findings like any other; they count here only while it leans on something that goes. */
    public void noteAfter(Judge judge, List<Finding> findings, List<Stanza> dependencies) {
        Audit audit = judge.audit();
        Stanza control = Stanza.ofSubject(audit.subject());
        if (control == null) {
            return;
        }
        Key key = new Key(control.packageName(), control.architecture());
        if (audit.isComplete() && !before.containsKey(key) && !isAffected(control, dependencies)) {
            return;
        }
        Optional<String> clash =
                clash(Stream.concat(Stream.of(control), dependencies.stream()).toList());
        State state = state(key, judge, findings);
        after.put(key, clash.isPresent() ? State.ABSENT : state);
        if (!unread.contains(key)
                && (!overlay.isUploaded(control) || dependencies.stream().anyMatch(overlay::goes))) {
            Set<String> known =
                    new HashSet<>(before.getOrDefault(key, State.ABSENT).errors());
            clash.filter(any -> known.add(RuleIds.DEPENDENCY_UNINSTALLABLE))
                    .ifPresent(why -> breakages.add(new OverlayReport.Breakage(
                            key.name(), key.architecture(), RuleIds.DEPENDENCY_UNINSTALLABLE, why)));
            errors(findings)
                    .filter(finding -> known.add(finding.rule()))
                    .forEach(finding -> breakages.add(new OverlayReport.Breakage(
                            key.name(), key.architecture(), finding.rule(), finding.message())));
        }
    }

    /** An upload's Breaks or Conflicts against something of the suite that has to be installed with it. */
    private Optional<String> clash(List<Stanza> installed) {
        Predicate<Stanza> arrives = listed -> overlay.isUploaded(listed) && !overlay.goes(listed);
        PackageSet ofSuite =
                new PackageSet(installed.stream().filter(arrives.negate()).toList());
        return installed.stream()
                .filter(arrives)
                .flatMap(upload -> Relation.parseField(upload.text("breaks") + "," + upload.text("conflicts")).stream()
                        .flatMap(ofSuite::meeting)
                        .map(other -> "it needs both " + upload.packageName() + " and " + other.packageName()
                                + ", which cannot be installed together"))
                .findFirst();
    }

    public OverlayReport report(Repository repository, PackageSet resolver, Builds builds) throws IOException {
        SortedSet<Key> all = new TreeSet<>(before.keySet());
        all.addAll(after.keySet());
        all.removeAll(unread);
        Dependents dependents = new Dependents(overlay, repository, resolver, builds);
        return new OverlayReport(
                requireNonNull(overlay.other().suite()),
                new Uploads(overlay, resolver, builds, dependents).inBuildOrder(),
                overlay.unbuilt(),
                removals(builds),
                dependents.find(listed -> Optional.ofNullable(broken.get(listed))),
                breakages,
                all.stream()
                        .flatMap(key -> ArchiveReport.Change.between(
                                key.name(),
                                key.architecture(),
                                before.getOrDefault(key, State.ABSENT).runsOn(),
                                after.getOrDefault(key, State.ABSENT).runsOn())
                                .stream())
                        .toList());
    }

    private List<OverlayReport.Removal> removals(Builds builds) {
        SortedMap<String, Stanza> byName = new TreeMap<>();
        overlay.going().forEach(listed -> byName.put(listed.packageName(), listed));
        IndexQuery ofAny = IndexQuery.usersOf(byName.keySet());
        List<Stanza> users = Stream.concat(overlay.before().packages().stream(), builds.elsewhere())
                .filter(ofAny::matches)
                .toList();
        return byName.values().stream()
                .map(listed -> {
                    IndexQuery ofIt = IndexQuery.usersOf(Set.of(listed.packageName()));
                    return new OverlayReport.Removal(
                            listed.packageName(),
                            listed.sourceName(),
                            overlay.successorOf(listed).orElse(null),
                            users.stream()
                                    .filter(ofIt::matches)
                                    .map(Stanza::sourceName)
                                    .filter(source -> !source.equals(listed.sourceName()))
                                    .distinct()
                                    .sorted()
                                    .toList());
                })
                .toList();
    }
}
