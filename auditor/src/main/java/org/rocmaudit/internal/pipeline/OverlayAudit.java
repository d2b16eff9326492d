package org.rocmaudit.internal.pipeline;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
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
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.rocmaudit.internal.check.Finding;
import org.rocmaudit.internal.check.Rules;
import org.rocmaudit.internal.check.Severity;
import org.rocmaudit.internal.facts.Stanza;
import org.rocmaudit.internal.judge.Audit;
import org.rocmaudit.internal.judge.demand.Policy;
import org.rocmaudit.internal.place.assemble.Assembler;
import org.rocmaudit.internal.place.assemble.Placement;
import org.rocmaudit.internal.read.apt.Candidates;
import org.rocmaudit.internal.read.apt.GpuUsers;
import org.rocmaudit.internal.read.apt.IndexQuery;
import org.rocmaudit.internal.read.apt.Overlay;
import org.rocmaudit.internal.read.apt.Repository;
import org.rocmaudit.internal.read.apt.Scope;
import org.rocmaudit.internal.read.apt.SourceIndex;
import org.rocmaudit.internal.read.deb.DebianVersion;
import org.rocmaudit.internal.read.deb.PackageSet;
import org.rocmaudit.internal.read.deb.Relation;
import org.rocmaudit.internal.read.run.ReadTools;
import org.rocmaudit.internal.report.DependencyOrder;
import org.rocmaudit.internal.report.json.ArchiveReport;
import org.rocmaudit.internal.report.json.OverlayReport;

/** Holds a suite with an overlay against the suite as it is. */
final class OverlayAudit {
    private final Overlay overlay;
    private final Set<Stanza> going = Collections.newSetFromMap(new IdentityHashMap<>());
    private final Map<Stanza, String> broken = new IdentityHashMap<>();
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
    private record State(List<String> gpus, Set<String> errors) {
        static final State ABSENT = new State(List.of(), Set.of());
    }

    OverlayAudit(Overlay overlay) {
        this.overlay = overlay;
        overlay.going().forEach(going::add);
    }

    /** Judges what the overlay bears on, as it is now. Only what could not be read is passed on. */
    int readBefore(Scope scope, Policy policy, ReadTools tools, boolean indexOnly, ArchiveRun.Sink failures)
            throws IOException {
        Repository suite = overlay.before();
        PackageSet resolver = suite.resolver();
        IndexQuery touched = new IndexQuery(new TreeSet<>(), overlay.supersededNames());
        suite.packages().stream()
                .filter(touched::matches)
                .forEach(listed -> resolver.resolve(listed).unsatisfied().stream()
                        .filter(gap -> suite.shouldHold(gap, resolver))
                        .findFirst()
                        .ifPresent(gap -> broken.put(listed, gap.owner().packageName() + " needs " + gap)));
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
        going.forEach(
                listed -> overlay.successorOf(listed).ifPresent(name -> successors.put(listed.packageName(), name)));
        return new ArchiveRun(suite, resolver, tools, setting, (input, real, dependencies) -> {
                    Audit audit = new Audit(input.subject(), policy);
                    Stanza control = input.subject().control();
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
                                state(key, audit, Rules.check(audit)),
                                BinaryOperator.maxBy(Comparator.comparing(
                                        state -> state.gpus().size())));
                    }
                })
                .read(affected);
    }

    private boolean isAffected(Stanza listed, List<Stanza> dependencies) {
        return Stream.concat(Stream.of(listed), dependencies.stream()).anyMatch(overlay::isUploaded);
    }

    private State state(Key key, Audit audit, List<Finding> findings) {
        if (!audit.isComplete()) {
            unread.add(key);
        }
        return new State(audit.running(), errors(findings).map(Finding::rule).collect(Collectors.toSet()));
    }

    private static Stream<Finding> errors(List<Finding> findings) {
        return findings.stream()
                .filter(finding -> finding.severity() == Severity.ERROR && !Rules.leavesUnproved(finding.rule()));
    }

    /** An upload's own faults are findings like any other; they count here only while it leans on something that goes. */
    void noteAfter(Audit audit, List<Finding> findings, List<Stanza> dependencies) {
        Stanza control = audit.subject().control();
        if (control == null) {
            return;
        }
        Key key = new Key(control.packageName(), control.architecture());
        if (audit.isComplete() && !before.containsKey(key) && !isAffected(control, dependencies)) {
            return;
        }
        after.put(key, state(key, audit, findings));
        if (!unread.contains(key)
                && (!overlay.isUploaded(control) || dependencies.stream().anyMatch(going::contains))) {
            Set<String> known =
                    new HashSet<>(before.getOrDefault(key, State.ABSENT).errors());
            errors(findings)
                    .filter(finding -> known.add(finding.rule()))
                    .forEach(finding -> breakages.add(new OverlayReport.Breakage(
                            key.name(), key.architecture(), finding.rule(), finding.message())));
        }
    }

    OverlayReport report(Repository repository, PackageSet resolver, Builds builds) {
        SortedSet<Key> all = new TreeSet<>(before.keySet());
        all.addAll(after.keySet());
        all.removeAll(unread);
        Map<String, Set<String>> needs = new HashMap<>();
        return new OverlayReport(
                requireNonNull(overlay.other().suite()),
                DependencyOrder.of(overlay.uploads().keySet(), source -> needs.computeIfAbsent(source, builds::needs))
                        .stream()
                        .map(source -> upload(source, resolver))
                        .toList(),
                removals(builds),
                new Dependents(overlay, repository, builds).find(listed -> Optional.ofNullable(broken.get(listed))),
                breakages,
                all.stream()
                        .flatMap(key -> ArchiveReport.Change.between(
                                key.name(),
                                key.architecture(),
                                before.getOrDefault(key, State.ABSENT).gpus(),
                                after.getOrDefault(key, State.ABSENT).gpus())
                                .stream())
                        .toList());
    }

    private OverlayReport.Upload upload(String source, PackageSet resolver) {
        Set<String> unmet = overlay.uploads().getOrDefault(source, List.of()).stream()
                .flatMap(binary -> resolver.resolve(binary).unsatisfied().stream())
                .flatMap(gap -> gap.alternatives().stream())
                .map(Relation::name)
                .collect(Collectors.toSet());
        return new OverlayReport.Upload(
                source,
                overlay.superseded()
                        .filter(old -> old.sourceName().equals(source))
                        .map(Stanza::sourceVersion)
                        .max(DebianVersion::compare)
                        .orElse(null),
                overlay.version(source),
                overlay.other().packages().stream()
                        .filter(listed -> unmet.contains(listed.packageName()) && !overlay.isUploaded(listed))
                        .map(Stanza::sourceName)
                        .distinct()
                        .sorted()
                        .toList());
    }

    private List<OverlayReport.Removal> removals(Builds builds) {
        SortedMap<String, Stanza> byName = new TreeMap<>();
        going.forEach(listed -> byName.put(listed.packageName(), listed));
        IndexQuery ofAny = new IndexQuery(new TreeSet<>(), new TreeSet<>(byName.keySet()));
        List<Stanza> users = Stream.concat(overlay.before().packages().stream(), builds.elsewhere())
                .filter(ofAny::matches)
                .toList();
        return byName.values().stream()
                .map(listed -> {
                    IndexQuery ofIt = new IndexQuery(new TreeSet<>(), new TreeSet<>(Set.of(listed.packageName())));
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
