package org.rocmaudit.internal.archive.transition;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.rocmaudit.internal.archive.repository.IndexQuery;
import org.rocmaudit.internal.input.deb.PackageSet;
import org.rocmaudit.internal.input.deb.Relation;
import org.rocmaudit.internal.input.deb.Stanza;
import org.rocmaudit.internal.model.target.RuntimePart;

/** Asks the solver what can be built and installed on one architecture, before an overlay's transition and after it. */
final class PortCheck {
    private final Overlay overlay;
    private final Port port;
    /** Whether the packages of Architecture: all are built and tried here. One architecture does that for all. */
    private final boolean answersForAll;

    private final PortOutlook outlook;

    private PortCheck(Overlay overlay, Port port, boolean answersForAll) {
        this.overlay = overlay;
        this.port = port;
        this.answersForAll = answersForAll;
        outlook = new PortOutlook(
                port.architecture,
                new ArrayList<>(),
                new ArrayList<>(),
                port.notBuilt,
                new TreeMap<>(),
                new TreeMap<>(),
                new TreeMap<>(),
                new TreeMap<>());
    }

    /** {@code sources} has the newest version of each source package, with the uploads. */
    static PortOutlook of(Overlay overlay, Port port, List<Stanza> sources, boolean answersForAll) {
        PortCheck check = new PortCheck(overlay, port, answersForAll);
        IndexQuery affected = check.affected();
        List<Stanza> binaries = port.rebuilt.keySet().stream()
                .filter(affected::matches)
                .filter(binary -> answersForAll || !binary.architecture().equals("all"))
                .sorted(Comparator.comparing(Stanza::packageName).thenComparing(Stanza::version))
                .toList();
        binaries.forEach(check::tryToInstall);
        check.tryToBuild(sources, affected);
        check.findDropped();
        check.keepHipsApart();
        return check.outlook;
    }

    /** Spares the solver most of the suite: only what may lead to a changed package can get another answer. */
    private IndexQuery affected() {
        Map<String, List<Stanza>> users = new HashMap<>();
        Deque<Stanza> changed = new ArrayDeque<>(port.arrivals());
        for (Stanza listed : port.packagesBefore) {
            if (overlay.concerns(listed)) {
                changed.add(listed);
            }
            for (String name : Relation.names(listed.text("pre-depends") + "," + listed.text("depends"))) {
                users.computeIfAbsent(name, any -> new ArrayList<>()).add(listed);
            }
        }
        Set<String> names = new HashSet<>(overlay.supersededNames());
        while (!changed.isEmpty()) {
            Stanza listed = changed.remove();
            for (String name : Relation.names(listed.packageName() + "," + listed.text("provides"))) {
                names.add(name);
                changed.addAll(requireNonNullElse(users.remove(name), List.of()));
            }
        }
        return new IndexQuery(overlay.uploadedSources(), names);
    }

    private void tryToInstall(Stanza binary) {
        boolean isUpload = overlay.isUploaded(binary);
        List<String> lost = isUpload ? List.of() : port.lostBy(binary);
        List<PackageSet.Unsatisfied> broken =
                port.after.resolve(requireNonNull(port.rebuilt.get(binary))).broken();
        if (lost.isEmpty() && broken.isEmpty()) {
            return;
        }
        List<PackageSet.Unsatisfied> already =
                isUpload ? List.of() : port.before.resolve(binary).broken();
        if (!lost.isEmpty()) {
            outlook.stale()
                    .add(new PortOutlook.Stale(
                            binary,
                            lost,
                            already.isEmpty() ? null : already.get(0).toString()));
        }
        if (already.isEmpty()) {
            note(binary, binary.architecture(), binary.packageName(), broken);
        }
    }

    /** An upload need not build where neither suite has ever had it. */
    private void tryToBuild(List<Stanza> sources, IndexQuery affected) {
        Set<String> uploadsHere = new HashSet<>(port.compiledUploads(port.arrivals()));
        Set<String> stale = outlook.stale().stream()
                .map(each -> each.binary().sourceName() + " " + each.binary().sourceVersion())
                .collect(Collectors.toSet());
        for (Stanza source : sources) {
            String name = source.packageName();
            boolean needsRebuild = stale.contains(name + " " + source.version());
            if (!needsRebuild && !affected.matches(source)) {
                continue;
            }
            if (uploadsHere.contains(name) || !overlay.isUploaded(source)) {
                tryToBuild(new BuildJob(source, port.architecture, false), needsRebuild);
            }
            if (answersForAll) {
                tryToBuild(new BuildJob(source, port.architecture, true), false);
            }
        }
    }

    /** A source that cannot be built today is no fault of the transition, unless that needs it to be rebuilt. */
    private void tryToBuild(BuildJob job, boolean needsRebuild) {
        if (!job.isWanted()) {
            return;
        }
        String name = job.source().packageName();
        Stanza build = job.asPackage(port.after);
        List<PackageSet.Unsatisfied> broken = port.after.resolve(build).broken();
        if (overlay.isUploaded(job.source())) {
            note(job.source(), job.architecture(), null, broken);
            List<List<Relation>> unmetToday = port.before.resolve(build).unsatisfied().stream()
                    .map(PackageSet.Unsatisfied::alternatives)
                    .toList();
            arrivalsMeeting(unmetToday).forEach(needed -> add(outlook.awaited(), name, needed.sourceName()));
        } else if (broken.isEmpty()) {
            arrivalsMeeting(job.dependencies()).forEach(used -> add(outlook.testRebuilds(), name, used.packageName()));
        } else if (needsRebuild || port.before.resolve(build).broken().isEmpty()) {
            note(job.source(), job.architecture(), null, broken);
        }
    }

    private Stream<Stanza> arrivalsMeeting(List<List<Relation>> dependencies) {
        return dependencies.stream().flatMap(port.after::satisfying).filter(overlay::isUploaded);
    }

    /** Notes an obstacle if anything is broken. */
    private void note(Stanza owner, String architecture, @Nullable String binary, List<PackageSet.Unsatisfied> broken) {
        if (broken.isEmpty()) {
            return;
        }
        record Alike(String owner, String whyNotMet) {}
        Map<Alike, Set<String>> needs = new LinkedHashMap<>();
        for (PackageSet.Unsatisfied dependency : broken) {
            needs.computeIfAbsent(
                            new Alike(dependency.owner().packageName(), whyNotMet(dependency)), any -> new TreeSet<>())
                    .add(dependency.relation());
        }
        String why = needs.entrySet().stream()
                .map(each -> each.getKey().owner() + " needs " + String.join(", ", each.getValue())
                        + each.getKey().whyNotMet())
                .collect(Collectors.joining("; "));
        List<String> unmet = broken.stream()
                .flatMap(dependency -> dependency.alternatives().stream())
                .map(Relation::name)
                .toList();
        outlook.obstacles()
                .add(new PortOutlook.Obstacle(
                        owner.sourceName(), owner.sourceVersion(), architecture, binary, why, unmet));
    }

    private String whyNotMet(PackageSet.Unsatisfied dependency) {
        if (dependency.clash() != null) {
            return ", but " + dependency.clash();
        }
        if (port.before.satisfying(dependency.alternatives()).findAny().isPresent()) {
            return ", which the uploads remove";
        }
        Stanza leftBehind = overlay.other()
                .resolver()
                .satisfying(dependency.alternatives())
                .filter(listed -> !overlay.isUploaded(listed))
                .findFirst()
                .orElse(null);
        return leftBehind == null
                ? ", which neither suite has"
                : ", for which " + leftBehind.sourceName() + " has to come from "
                        + overlay.other().suite() + " too";
    }

    /** The archive removes a package that goes everywhere by itself, and one that leaves an architecture only on request. */
    private void findDropped() {
        Set<String> stillHere = port.compiledUploads(port.arrivals());
        for (Stanza old : port.packagesBefore) {
            if (!overlay.isUploaded(old) || old.architecture().equals("all")) {
                continue;
            }
            String source = old.sourceName();
            if (port.notBuilt.contains(source) && !stillHere.contains(source)) {
                outlook.dropped().put(source, List.of(source));
            } else if (!overlay.goes(old) && !port.isStillMade(old) && !port.after.hasName(old.packageName())) {
                outlook.dropped()
                        .computeIfAbsent(source, any -> new ArrayList<>())
                        .add(old.packageName());
            }
        }
    }

    /**
     * Where one user of HIP depends on another, an upgrade of either alone brings two HIPs into a process. So the new
     * HIP has to break the builds of both that use the old one, even one whose successor has another name or no longer
     * links HIP itself.
     */
    private void keepHipsApart() {
        for (Stanza oldHip : overlay.going().toList()) {
            String newHip = overlay.successorOf(oldHip).orElse("");
            if (!newHip.startsWith(RuntimePart.HIP.library())) {
                continue;
            }
            IndexQuery usesNew = IndexQuery.usersOf(Set.of(newHip));
            Map<String, Stanza> newBuilds = new HashMap<>();
            Set<String> loadedByNewUsers = new HashSet<>();
            for (Stanza listed : port.rebuilt.values()) {
                newBuilds.put(listed.packageName(), listed);
                if (usesNew.matches(listed)) {
                    ofOtherSources(port.after, listed).forEach(loadedByNewUsers::add);
                }
            }
            IndexQuery usesOld = IndexQuery.usersOf(Set.of(oldHip.packageName()));
            for (Stanza old : port.packagesBefore) {
                if (!usesOld.matches(old) || !isAnotherSource(old, oldHip)) {
                    continue;
                }
                boolean wouldLoadANewUser = ofOtherSources(port.before, old)
                        .map(newBuilds::get)
                        .anyMatch(other -> other != null && usesNew.matches(other) && isAnotherSource(other, oldHip));
                if (wouldLoadANewUser || loadedByNewUsers.contains(old.packageName())) {
                    Stanza next = newBuilds.get(old.packageName());
                    String limit = next != null && overlay.isUploaded(next)
                            ? "<< " + Builds.withoutBinNmu(next.version())
                            : "<= " + old.version();
                    add(outlook.breaks(), newHip, old.packageName() + " (" + limit + ")");
                }
            }
        }
    }

    /** The names of the packages of other sources that installing this one brings. */
    private static Stream<String> ofOtherSources(PackageSet suite, Stanza user) {
        return suite.resolve(user).dependencies().stream()
                .filter(other -> isAnotherSource(other, user))
                .map(Stanza::packageName);
    }

    private static boolean isAnotherSource(Stanza one, Stanza other) {
        return !one.sourceName().equals(other.sourceName());
    }

    private static void add(Map<String, Set<String>> sets, String key, String value) {
        sets.computeIfAbsent(key, any -> new TreeSet<>()).add(value);
    }
}
