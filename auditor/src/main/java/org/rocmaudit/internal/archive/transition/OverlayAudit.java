package org.rocmaudit.internal.archive.transition;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.BiConsumer;
import java.util.function.BinaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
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
import org.rocmaudit.internal.audit.report.SubjectReport;
import org.rocmaudit.internal.audit.report.SuiteTargets;
import org.rocmaudit.internal.check.Rules;
import org.rocmaudit.internal.input.Placement;
import org.rocmaudit.internal.input.deb.PackageSet;
import org.rocmaudit.internal.input.deb.Stanza;
import org.rocmaudit.internal.input.place.Assembler;
import org.rocmaudit.internal.input.place.PlacedInput;
import org.rocmaudit.internal.input.run.ReadTools;
import org.rocmaudit.internal.judge.Audit;
import org.rocmaudit.internal.judge.Judge;
import org.rocmaudit.internal.judge.demand.Policy;
import org.rocmaudit.internal.model.finding.Finding;
import org.rocmaudit.internal.model.finding.RuleIds;
import org.rocmaudit.internal.model.finding.Severity;

/** Compares each package before and after an overlay's uploads, to find what breaks and which GPUs are lost. */
public final class OverlayAudit {
    private final Overlay overlay;
    private final Map<Key, State> before = new HashMap<>();
    private final Map<Key, State> after = new HashMap<>();
    private final Set<Key> unread = new HashSet<>();
    private final List<OverlayReport.Breakage> breakages = new ArrayList<>();
    private final List<OverlayReport.Breakage> faults = new ArrayList<>();
    private final Losses losses;

    private record Key(String name, String architecture) {}

    /** A package's name at the time, the GPUs that it runs on, and the rules that it breaks. */
    private record State(String name, RunsOn runsOn, Set<String> errors) {
        static final State ABSENT = new State("", RunsOn.NOWHERE, Set.of());
    }

    public OverlayAudit(Overlay overlay) {
        this.overlay = overlay;
        losses = new Losses(overlay);
    }

    /**
     * Judges the affected packages as they are before the uploads, and returns how many were read.
     *
     * @param unreadable receives each package that could not be read in full, with its dependencies
     */
    public int readBefore(
            Scope scope,
            Policy policy,
            ReadTools tools,
            boolean indexOnly,
            BiConsumer<PlacedInput, List<Stanza>> unreadable)
            throws IOException {
        if (indexOnly) {
            return 0;
        }
        Repository suite = overlay.before();
        PackageSet resolver = suite.resolver();
        GpuUsers users = new GpuUsers(suite.packages(), suite.supporting(), scope::hasField);
        List<Stanza> affected = Candidates.of(suite, users, scope).chosen().stream()
                .filter(listed -> isAffected(listed, resolver.resolve(listed).dependencies()))
                .toList();
        Map<String, String> successors = new HashMap<>();
        for (Stanza going : overlay.going().toList()) {
            overlay.successorOf(going).ifPresent(name -> successors.put(going.packageName(), name));
        }
        ArchiveRun.Setting setting =
                new ArchiveRun.Setting(new Assembler(List.of(), Placement.AS_IS), List.of(), SourceIndex.NONE);
        ArchiveRun.Sink sink = (input, real, dependencies) -> {
            Judge judge = Judge.of(input.subject(), policy);
            if (!judge.audit().isComplete()) {
                unreadable.accept(input, dependencies);
            }
            noteBefore(judge, successors);
        };
        return new ArchiveRun(suite, resolver, tools, setting, sink).read(affected);
    }

    /** A package that goes is noted under its successor's name, so that libfoo1 is compared with libfoo2. */
    private void noteBefore(Judge judge, Map<String, String> successors) {
        Stanza control = Stanza.ofSubject(judge.audit().subject());
        if (control == null) {
            return;
        }
        String name = control.packageName();
        Key key = new Key(successors.getOrDefault(name, name), control.architecture());
        // Cruft and the package that replaced it may have one successor. The one that runs on more GPUs counts.
        Comparator<State> byGpus =
                Comparator.comparing(state -> state.runsOn().gpus().size());
        before.merge(key, state(key, name, judge, Rules.check(judge.audit())), BinaryOperator.maxBy(byGpus));
    }

    private boolean isAffected(Stanza listed, List<Stanza> dependencies) {
        return Stream.concat(Stream.of(listed), dependencies.stream()).anyMatch(overlay::concerns);
    }

    private State state(Key key, String name, Judge judge, List<Finding> findings) {
        if (!judge.audit().isComplete()) {
            unread.add(key);
        }
        return new State(
                name,
                RunsOnSummary.ofWhole(judge.onKnownGpus()),
                errors(findings).map(Finding::rule).collect(Collectors.toSet()));
    }

    private static Stream<Finding> errors(List<Finding> findings) {
        return findings.stream()
                .filter(finding -> finding.severity() == Severity.ERROR && !RuleIds.meansUnproved(finding.rule()));
    }

    /** Notes a package as it is after the uploads, and any error that it did not have before. */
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
        State was = before.getOrDefault(key, State.ABSENT);
        State is = state(key, key.name(), judge, findings);
        after.put(key, is);
        if (unread.contains(key)) {
            return;
        }
        List<Stanza> installed =
                Stream.concat(Stream.of(control), dependencies.stream()).toList();
        losses.add(was.name(), is.runsOn().lostSince(was.runsOn()), judge.onKnownGpus(), installed);
        Map<String, String> messageByRule = new LinkedHashMap<>();
        errors(findings).forEach(finding -> messageByRule.putIfAbsent(finding.rule(), finding.message()));
        messageByRule.keySet().removeAll(was.errors());
        // An upload that depends on nothing that goes has only itself to blame.
        boolean isOwnFault =
                overlay.isUploaded(control) && dependencies.stream().noneMatch(overlay::goes);
        messageByRule.forEach((rule, message) -> (isOwnFault ? faults : breakages)
                .add(new OverlayReport.Breakage(key.name(), key.architecture(), rule, message)));
    }

    public OverlayReport report(
            Builds builds, Collection<SubjectReport> subjects, @Nullable SuiteTargets list, ReadTools tools)
            throws IOException {
        SortedSet<Key> all = new TreeSet<>(Comparator.comparing(Key::name).thenComparing(Key::architecture));
        all.addAll(before.keySet());
        all.addAll(after.keySet());
        all.removeAll(unread);
        List<ArchiveReport.Change> changes = new ArrayList<>();
        for (Key key : all) {
            State was = before.getOrDefault(key, State.ABSENT);
            RunsOn runs = after.getOrDefault(key, State.ABSENT).runsOn();
            ArchiveReport.Change.between(key.name(), key.architecture(), was.runsOn(), runs)
                    .ifPresent(changes::add);
            if (!after.containsKey(key)) {
                losses.addGone(was.name(), key.architecture(), was.runsOn().gpus());
            }
        }
        Ports ports = Ports.of(overlay, tools.cache());
        List<OverlayReport.Dependent> dependents = new Dependents(overlay, builds, ports).find();
        Map<String, List<String>> testRebuilds = new TreeMap<>();
        ports.joined(PortOutlook::testRebuilds).forEach((source, used) -> testRebuilds.put(source, List.copyOf(used)));
        Set<String> rebuilt =
                dependents.stream().map(OverlayReport.Dependent::source).collect(Collectors.toSet());
        testRebuilds.keySet().removeAll(rebuilt);
        ports.obstacles().forEach(obstacle -> testRebuilds.remove(obstacle.source()));
        return new OverlayReport(
                requireNonNull(overlay.other().suite()),
                ports.blockers(overlay),
                new Uploads(overlay, builds, ports).inBuildOrder(),
                overlay.unbuilt(),
                removals(builds),
                dependents,
                new OverlayReport.Chores(ports.removalRequests(), ports.breaks(), testRebuilds),
                breakages,
                faults,
                changes,
                losses.report(ports, rebuilt, list == null ? Map.of() : UsualTargets.droppedByRebuild(subjects, list)));
    }

    private List<OverlayReport.Removal> removals(Builds builds) {
        SortedMap<String, Stanza> byName = new TreeMap<>();
        overlay.going().forEach(listed -> byName.put(listed.packageName(), listed));
        IndexQuery usersOfAny = IndexQuery.usersOf(byName.keySet());
        List<Stanza> users = Stream.of(
                        overlay.before().packages().stream(),
                        builds.packagesOnOtherArchitectures(),
                        overlay.arrivals(),
                        builds.sources().allNewest().stream())
                .flatMap(entries -> entries)
                .filter(usersOfAny::matches)
                .toList();
        List<OverlayReport.Removal> removals = new ArrayList<>();
        for (Stanza going : byName.values()) {
            List<String> usedBy = users.stream()
                    .filter(IndexQuery.usersOf(Set.of(going.packageName()))::matches)
                    .map(Stanza::sourceName)
                    .filter(source -> !source.equals(going.sourceName()))
                    .distinct()
                    .sorted()
                    .toList();
            String successor = overlay.successorOf(going).orElse(null);
            removals.add(new OverlayReport.Removal(going.packageName(), going.sourceName(), successor, usedBy));
        }
        return removals;
    }
}
