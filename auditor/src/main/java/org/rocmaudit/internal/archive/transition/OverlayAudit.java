package org.rocmaudit.internal.archive.transition;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.BiConsumer;
import java.util.function.BinaryOperator;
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
    private final IdentityHashMap<Stanza, String> alreadyUninstallable = new IdentityHashMap<>();
    private final Map<Key, State> before = new HashMap<>();
    private final Map<Key, State> after = new HashMap<>();
    private final Set<Key> unread = new HashSet<>();
    private final List<OverlayReport.Breakage> breakages = new ArrayList<>();

    private record Key(String name, String architecture) {}

    /** The GPUs that a package runs on, and the rules that it breaks. */
    private record State(RunsOn runsOn, Set<String> errors) {
        static final State ABSENT = new State(RunsOn.NOWHERE, Set.of());
    }

    public OverlayAudit(Overlay overlay) {
        this.overlay = overlay;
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
        Repository suite = overlay.before();
        PackageSet resolver = suite.resolver();
        IndexQuery usersOfSuperseded = IndexQuery.usersOf(overlay.supersededNames());
        for (Stanza listed : suite.packages()) {
            if (usersOfSuperseded.matches(listed)) {
                resolver.resolve(listed).broken().stream()
                        .findFirst()
                        .ifPresent(why -> alreadyUninstallable.put(listed, why.toString()));
            }
        }
        if (indexOnly) {
            return 0;
        }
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
        before.merge(key, state(key, judge, Rules.check(judge.audit())), BinaryOperator.maxBy(byGpus));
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
        after.put(key, state(key, judge, findings));
        // An upload's own errors are ordinary findings. They are breakages only if it depends on a package that goes.
        boolean isSelfContainedUpload =
                overlay.isUploaded(control) && dependencies.stream().noneMatch(overlay::goes);
        if (unread.contains(key) || isSelfContainedUpload) {
            return;
        }
        Map<String, String> messageByRule = new LinkedHashMap<>();

        errors(findings).forEach(finding -> messageByRule.putIfAbsent(finding.rule(), finding.message()));
        messageByRule.keySet().removeAll(before.getOrDefault(key, State.ABSENT).errors());
        messageByRule.forEach((rule, message) ->
                breakages.add(new OverlayReport.Breakage(key.name(), key.architecture(), rule, message)));
    }

    public OverlayReport report(Repository repository, PackageSet resolver, Builds builds) throws IOException {
        SortedSet<Key> all = new TreeSet<>(Comparator.comparing(Key::name).thenComparing(Key::architecture));
        all.addAll(before.keySet());
        all.addAll(after.keySet());
        all.removeAll(unread);
        List<ArchiveReport.Change> changes = new ArrayList<>();
        for (Key key : all) {
            RunsOn ran = before.getOrDefault(key, State.ABSENT).runsOn();
            RunsOn runs = after.getOrDefault(key, State.ABSENT).runsOn();
            ArchiveReport.Change.between(key.name(), key.architecture(), ran, runs)
                    .ifPresent(changes::add);
        }
        Dependents dependents = new Dependents(overlay, repository, resolver, builds);
        return new OverlayReport(
                requireNonNull(overlay.other().suite()),
                new Uploads(overlay, resolver, builds, dependents).inBuildOrder(),
                overlay.unbuilt(),
                removals(builds),
                dependents.find(listed -> Optional.ofNullable(alreadyUninstallable.get(listed))),
                breakages,
                changes);
    }

    private List<OverlayReport.Removal> removals(Builds builds) {
        SortedMap<String, Stanza> byName = new TreeMap<>();
        overlay.going().forEach(listed -> byName.put(listed.packageName(), listed));
        IndexQuery usersOfAny = IndexQuery.usersOf(byName.keySet());
        List<Stanza> users = Stream.concat(overlay.before().packages().stream(), builds.packagesOnOtherArchitectures())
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
