package org.rocmaudit.internal.archive.run;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.rocmaudit.internal.archive.repository.IndexQuery;
import org.rocmaudit.internal.archive.repository.Repository;
import org.rocmaudit.internal.archive.repository.SourceIndex;
import org.rocmaudit.internal.input.Content;
import org.rocmaudit.internal.input.deb.DebPackage;
import org.rocmaudit.internal.input.deb.PackageSet;
import org.rocmaudit.internal.input.deb.Relation;
import org.rocmaudit.internal.input.deb.Stanza;
import org.rocmaudit.internal.input.place.Assembler;
import org.rocmaudit.internal.input.place.PlacedInput;
import org.rocmaudit.internal.input.place.SuppliedPackages;
import org.rocmaudit.internal.input.run.ReadTools;
import org.rocmaudit.internal.model.facts.ElfFacts;
import org.rocmaudit.internal.model.facts.Entry;
import org.rocmaudit.internal.model.facts.EntryType;
import org.rocmaudit.internal.model.facts.SubjectKind;
import org.rocmaudit.internal.model.subject.Dependencies;
import org.rocmaudit.internal.model.subject.ReadState;
import org.rocmaudit.internal.model.subject.Subject;
import org.rocmaudit.internal.model.text.UsageException;
import org.rocmaudit.internal.support.Failures;

/** Reads candidates and their dependencies, each once, and keeps a package's facts only while they are needed. */
public final class ArchiveRun {
    /** How many candidates are read before they are judged and their facts released. */
    private static final int BATCH = 512;

    private final Repository repository;
    private final ReadTools tools;
    private final Sink sink;
    private final PackageSet resolver;
    private final Setting setting;
    private final IdentityHashMap<DebPackage, DebPackage> simulatedPackages = new IdentityHashMap<>();
    private final IdentityHashMap<Stanza, Content> contents = new IdentityHashMap<>();

    /** What it takes to turn a package and its dependencies into a subject. */
    public record Setting(Assembler assembler, List<SimulatedTargets> simulations, SourceIndex sources) {}

    /** Receives each candidate, and each dependency that could not be read. */
    @FunctionalInterface
    public interface Sink {
        /** {@code real} is the subject without the changes of --pretend, or null if those do not affect it. */
        void accept(PlacedInput subject, @Nullable PlacedInput real, List<Stanza> dependencies);
    }

    public ArchiveRun(Repository repository, PackageSet resolver, ReadTools tools, Setting setting, Sink sink) {
        this.sink = sink;
        this.repository = repository;
        this.tools = tools;
        this.resolver = resolver;
        this.setting = setting;
    }

    /** Passes each candidate to the sink with its index entry and no files. */
    public void listOnly(List<Stanza> candidates) {
        for (Stanza listed : candidates) {
            Subject unread = Subject.withoutFiles(
                    listed.packageName(), SubjectKind.PACKAGE, listed.info(), ReadState.INDEX_ONLY);
            deliver(listed, simulations -> new PlacedInput(unread, null), resolver.resolve(listed));
        }
    }

    /** Passes each candidate to the sink, installed with its dependencies. Returns the number of packages read. */
    public int read(List<Stanza> candidates) throws IOException {
        repository.failures().forEach(failure -> sink.accept(Assembler.ofFailure(failure), null, List.of()));
        List<PackageSet.Resolution> resolutions =
                candidates.stream().map(resolver::resolve).toList();
        // For each package, the index of the last candidate that needs it.
        IdentityHashMap<Stanza, Integer> lastUse = new IdentityHashMap<>();
        for (int i = 0; i < candidates.size(); i++) {
            lastUse.put(candidates.get(i), i);
            for (Stanza dependency : resolutions.get(i).dependencies()) {
                lastUse.put(dependency, i);
            }
        }
        tools.progress()
                .expect(lastUse.keySet().stream().mapToLong(ArchiveRun::size).sum());
        Set<Stanza> allCandidates = Collections.newSetFromMap(new IdentityHashMap<>());
        allCandidates.addAll(candidates);
        for (int start = 0; start < candidates.size(); start += BATCH) {
            int end = Math.min(start + BATCH, candidates.size());
            fetch(candidates.subList(start, end), resolutions.subList(start, end), allCandidates);
            for (int i = start; i < end; i++) {
                Stanza listed = candidates.get(i);
                PackageSet.Resolution resolution = resolutions.get(i);
                deliver(listed, simulations -> assemble(listed, resolution, simulations), resolution);
                contents.computeIfPresent(listed, (key, content) -> asContext(content));
            }
            contents.keySet().removeIf(listed -> lastUse.getOrDefault(listed, 0) < end);
        }
        return lastUse.size();
    }

    private void fetch(List<Stanza> batch, List<PackageSet.Resolution> resolutions, Set<Stanza> candidates)
            throws IOException {
        List<Stanza> needed = new ArrayList<>(batch);
        resolutions.forEach(resolution -> needed.addAll(resolution.dependencies()));
        Set<Stanza> seen = Collections.newSetFromMap(new IdentityHashMap<>());
        List<Stanza> wanted = new ArrayList<>();
        for (Stanza listed : needed) {
            if (!contents.containsKey(listed) && seen.add(listed)) {
                wanted.add(listed);
            }
        }

        List<Content> read = tools.workers().map(wanted, ArchiveRun::size, listed -> {
            Content content = readOrFail(listed);
            return candidates.contains(listed) ? content : asContext(content);
        });
        for (int i = 0; i < wanted.size(); i++) {
            contents.put(wanted.get(i), read.get(i));
            if (read.get(i) instanceof Content.Failed failed && !candidates.contains(wanted.get(i))) {
                sink.accept(Assembler.ofFailure(failed), null, List.of());
            }
        }
    }

    /**
     * Reports a bug of ours as a failure of the one package, so that it does not cost the hours spent on the others.
     *
     * @param subject assembles the subject under the given simulations
     */
    private void deliver(
            Stanza listed, Function<List<SimulatedTargets>, PlacedInput> subject, PackageSet.Resolution resolution) {
        List<Stanza> dependencies = resolution.dependencies();
        List<SimulatedTargets> simulations = setting.simulations().stream()
                .filter(simulation ->
                        simulation.isFor(listed) || dependencies.stream().anyMatch(simulation::isFor))
                .toList();
        try {
            sink.accept(
                    subject.apply(simulations), simulations.isEmpty() ? null : subject.apply(List.of()), dependencies);
        } catch (UsageException e) {
            throw e;
        } catch (RuntimeException | StackOverflowError e) {
            sink.accept(Assembler.ofFailure(crashed(listed, e)), null, dependencies);
        }
    }

    private DebPackage simulate(DebPackage deb, List<SimulatedTargets> simulations) {
        DebPackage changed = deb;
        for (SimulatedTargets simulation : simulations) {
            if (simulation.isFor(deb.control())) {
                changed = simulatedPackages.computeIfAbsent(changed, simulation::apply);
            }
        }
        return changed;
    }

    private Content readOrFail(Stanza listed) {
        try {
            return repository.read(listed, tools);
        } catch (RuntimeException | StackOverflowError e) {
            return crashed(listed, e);
        }
    }

    private static Content.Failed crashed(Stanza listed, Throwable cause) {
        String failure = listed.packageName() + ": internal error, not audited: " + Failures.describeBug(cause);
        return new Content.Failed(listed.packageName(), SubjectKind.PACKAGE, listed, failure);
    }

    private static long size(Stanza listed) {
        String size = listed.text("Size");
        return size.matches("[0-9]{1,15}") ? Long.parseLong(size) : 0;
    }

    /** Saves memory on a dependency: most of a package's entries are documentation and headers, which nothing loads. */
    private static Content asContext(Content content) {
        if (!(content instanceof Content.Packaged packaged)) {
            return content;
        }
        DebPackage deb = packaged.deb();
        List<Entry> kept =
                deb.entries().stream().filter(ArchiveRun::mattersInADependency).toList();
        return new Content.Packaged(new DebPackage(deb.control(), deb.postinst(), kept));
    }

    private static boolean mattersInADependency(Entry entry) {
        String path = entry.path();
        boolean hasFactsAndIsNoScript =
                entry.facts() != null && entry.facts().interpreterLine().isEmpty();
        boolean isDataOrHeader = path.startsWith("/usr/share/") || path.startsWith("/usr/include/");
        return !isDataOrHeader
                || hasFactsAndIsNoScript
                || entry.type() == EntryType.SYMLINK
                || path.contains(".so")
                || path.contains(ElfFacts.TENSILE_INDEX);
    }

    private PlacedInput assemble(Stanza listed, PackageSet.Resolution resolution, List<SimulatedTargets> simulations) {
        Content content = requireNonNull(contents.get(listed));
        if (!(content instanceof Content.Packaged subject)) {
            return Assembler.ofFailure((Content.Failed) content);
        }
        List<DebPackage> packages = new ArrayList<>();
        List<PackageSet.Unsatisfied> absent = new ArrayList<>(resolution.unsatisfied());
        for (Stanza dependency : resolution.dependencies()) {
            if (contents.get(dependency) instanceof Content.Packaged packaged) {
                packages.add(simulate(packaged.deb(), simulations));
            } else {
                absent.add(new PackageSet.Unsatisfied(
                        listed, List.of(new Relation(dependency.packageName(), "", "", "")), null));
            }
        }
        List<Dependencies.Unsatisfiable> uninstallable = resolution.broken().stream()
                .map(broken -> broken.clash() == null
                        ? broken.blamedOn(cause(broken, listed))
                        : blameClash(broken, listed, resolution))
                .toList();
        return setting.assembler()
                .ofPackage(
                        new Content.Packaged(simulate(subject.deb(), simulations), subject.rereader()),
                        SuppliedPackages.of(subject.deb(), packages, absent, uninstallable)
                                .inArchiveWith(listing(listed)),
                        Set.of(listed.packageName()));
    }

    /** A clash is not the subject's fault if a dependency from another source has one even without the subject. */
    private Dependencies.Unsatisfiable blameClash(
            PackageSet.Unsatisfied clash, Stanza subject, PackageSet.Resolution resolution) {
        for (Stanza dependency : resolution.dependencies()) {
            PackageSet.Resolution alone = resolver.resolve(dependency);
            if (!dependency.sourceName().equals(subject.sourceName())
                    && !alone.broken().isEmpty()
                    && !alone.dependencies().contains(subject)) {
                PackageSet.Unsatisfied own = alone.broken().get(0);
                PackageSet.Unsatisfied through =
                        new PackageSet.Unsatisfied(dependency, own.alternatives(), own.clash());
                return through.blamedOn(cause(through, subject));
            }
        }
        return clash.blamedOn(Dependencies.Blame.CLASH);
    }

    /** Whose fault it is that the subject cannot be installed. */
    private Dependencies.Blame cause(PackageSet.Unsatisfied dependency, Stanza subject) {
        Stanza owner = dependency.owner();
        if (!owner.equals(subject) && setting.sources().droppedBy(owner).isPresent()) {
            return Dependencies.Blame.THROUGH_CRUFT;
        }
        if (!owner.sourceName().equals(subject.sourceName())) {
            return Dependencies.Blame.THROUGH_ANOTHER_SOURCE;
        }
        String name = dependency.alternatives().get(0).name();
        return !resolver.hasName(name) && setting.sources().buildsForAll(owner, name)
                ? Dependencies.Blame.SIBLING_FOR_ALL_UNBUILT
                : Dependencies.Blame.OWN_RELATION;
    }

    private Dependencies.Listing listing(Stanza listed) {
        String droppedBy = setting.sources().droppedBy(listed).orElse(null);
        List<String> users = droppedBy == null ? List.of() : usersInOtherSources(listed);
        return new Dependencies.Listing(repository.publication().shippers(), droppedBy, users);
    }

    /** The packages that stand in the way of removing cruft. Those that cannot be installed anyway are marked. */
    private List<String> usersInOtherSources(Stanza cruft) {
        IndexQuery usersOfCruft = IndexQuery.usersOf(Set.of(cruft.packageName()));
        Set<String> users = new LinkedHashSet<>();
        for (Stanza other : repository.packages()) {
            if (usersOfCruft.matches(other) && !other.sourceName().equals(cruft.sourceName())) {
                boolean installable = resolver.resolve(other).broken().isEmpty();
                users.add(other.packageName() + (installable ? "" : " (uninstallable already)"));
            }
        }
        return List.copyOf(users);
    }
}
