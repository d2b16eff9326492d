package org.rocmaudit.internal.archive.run;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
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
    private static final int BATCH = 512;

    private final Repository repository;
    private final ReadTools reader;
    private final Sink sink;
    private final PackageSet resolver;
    private final Setting setting;
    private final IdentityHashMap<DebPackage, DebPackage> pretended = new IdentityHashMap<>();
    private final IdentityHashMap<Stanza, Content> contents = new IdentityHashMap<>();

    /** How the packages are put together. */
    public record Setting(Assembler assembler, List<SimulatedTargets> pretences, SourceIndex sources) {}

    /** Receives each subject. */
    @FunctionalInterface
    public interface Sink {
        /** {@code real} is the same subject without the pretences, where any bears on it. */
        void accept(PlacedInput subject, @Nullable PlacedInput real, List<Stanza> dependencies);
    }

    public ArchiveRun(Repository repository, PackageSet resolver, ReadTools reader, Setting setting, Sink sink) {
        this.sink = sink;
        this.repository = repository;
        this.reader = reader;
        this.resolver = resolver;
        this.setting = setting;
    }

    /** Yields each candidate with its index entry and no files. */
    public void listOnly(List<Stanza> candidates) {
        for (Stanza listed : candidates) {
            Subject unread = Subject.withoutFiles(
                    listed.packageName(), SubjectKind.PACKAGE, listed.info(), ReadState.INDEX_ONLY);
            deliver(listed, any -> new PlacedInput(unread, null), resolver.resolve(listed));
        }
    }

    /** Returns the number of packages read. */
    public int read(List<Stanza> candidates) throws IOException {
        repository.failures().forEach(failure -> sink.accept(Assembler.ofFailure(failure), null, List.of()));
        List<PackageSet.Resolution> resolutions =
                candidates.stream().map(resolver::resolve).toList();
        IdentityHashMap<Stanza, Integer> lastUse = new IdentityHashMap<>();
        for (int i = 0; i < candidates.size(); i++) {
            lastUse.put(candidates.get(i), i);
            for (Stanza dependency : resolutions.get(i).dependencies()) {
                lastUse.put(dependency, i);
            }
        }
        reader.progress()
                .expect(lastUse.keySet().stream().mapToLong(ArchiveRun::size).sum());
        Set<Stanza> unjudged = Collections.newSetFromMap(new IdentityHashMap<>());
        unjudged.addAll(candidates);
        for (int start = 0; start < candidates.size(); start += BATCH) {
            int end = Math.min(start + BATCH, candidates.size());
            fetch(candidates.subList(start, end), resolutions.subList(start, end), unjudged);
            for (int i = start; i < end; i++) {
                Stanza listed = candidates.get(i);
                PackageSet.Resolution resolution = resolutions.get(i);
                deliver(listed, pretending -> assemble(listed, resolution, pretending), resolution);
                contents.computeIfPresent(listed, (key, content) -> asContext(content));
            }
            contents.keySet().removeIf(listed -> lastUse.getOrDefault(listed, 0) < end);
        }
        return lastUse.size();
    }

    private void fetch(List<Stanza> batch, List<PackageSet.Resolution> resolutions, Set<Stanza> candidates)
            throws IOException {
        Set<Stanza> seen = Collections.newSetFromMap(new IdentityHashMap<>());
        List<Stanza> wanted = Stream.concat(
                        batch.stream(), resolutions.stream().flatMap(each -> each.dependencies().stream()))
                .filter(listed -> !contents.containsKey(listed) && seen.add(listed))
                .toList();
        List<Content> read = reader.workers().map(wanted, ArchiveRun::size, listed -> {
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

    /** A fault of ours that one package brings out must not cost the hours spent on the others. */
    private void deliver(Stanza listed, Function<Boolean, PlacedInput> subject, PackageSet.Resolution resolution) {
        boolean affected = Stream.concat(Stream.of(listed), resolution.dependencies().stream())
                .anyMatch(each -> setting.pretences().stream()
                        .anyMatch(pretence -> pretence.packageName().equals(each.packageName())));
        try {
            sink.accept(subject.apply(affected), affected ? subject.apply(false) : null, resolution.dependencies());
        } catch (UsageException e) {
            throw e;
        } catch (RuntimeException | StackOverflowError e) {
            sink.accept(Assembler.ofFailure(crashed(listed, e)), null, resolution.dependencies());
        }
    }

    private DebPackage seen(DebPackage deb, boolean pretending) {
        DebPackage changed = deb;
        for (SimulatedTargets pretence : pretending ? setting.pretences() : List.<SimulatedTargets>of()) {
            if (pretence.packageName().equals(deb.control().packageName())) {
                changed = pretended.computeIfAbsent(changed, pretence::apply);
            }
        }
        return changed;
    }

    private Content readOrFail(Stanza listed) {
        try {
            return repository.read(listed, reader);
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

    /** Documentation and headers make up most of a package's entries, and no closure looks at them. */
    private static Content asContext(Content content) {
        if (!(content instanceof Content.Packaged packaged)) {
            return content;
        }
        DebPackage deb = packaged.deb();
        List<Entry> kept = deb.entries().stream()
                .filter(entry -> (entry.facts() != null
                                && entry.facts().interpreterLine().isEmpty())
                        || entry.type() == EntryType.SYMLINK
                        || entry.path().contains(".so")
                        || entry.path().contains(ElfFacts.TENSILE_INDEX)
                        || !(entry.path().startsWith("/usr/share/")
                                || entry.path().startsWith("/usr/include/")))
                .toList();
        return new Content.Packaged(new DebPackage(deb.control(), deb.postinst(), kept));
    }

    private PlacedInput assemble(Stanza listed, PackageSet.Resolution resolution, boolean pretending) {
        Content content = requireNonNull(contents.get(listed));
        if (!(content instanceof Content.Packaged subject)) {
            return Assembler.ofFailure((Content.Failed) content);
        }
        List<DebPackage> packages = new ArrayList<>();
        List<PackageSet.Unsatisfied> absent = new ArrayList<>(resolution.unsatisfied());
        for (Stanza dependency : resolution.dependencies()) {
            if (contents.get(dependency) instanceof Content.Packaged packaged) {
                packages.add(seen(packaged.deb(), pretending));
            } else {
                absent.add(new PackageSet.Unsatisfied(
                        listed, List.of(new Relation(dependency.packageName(), "", "", ""))));
            }
        }
        List<Dependencies.Unsatisfiable> uninstallable = repository.brokenDependencies(resolution, resolver).stream()
                .map(each -> new Dependencies.Unsatisfiable(
                        each.owner().packageName(), each.toString(), cause(each, listed)))
                .toList();
        return setting.assembler()
                .ofPackage(
                        new Content.Packaged(seen(subject.deb(), pretending), subject.again()),
                        SuppliedPackages.of(subject.deb(), packages, absent, uninstallable)
                                .inArchiveWith(listing(listed)),
                        Set.of(listed.packageName()));
    }

    private Dependencies.Cause cause(PackageSet.Unsatisfied gap, Stanza subject) {
        Stanza owner = gap.owner();
        if (!owner.equals(subject) && setting.sources().droppedBy(owner).isPresent()) {
            return Dependencies.Cause.THROUGH_CRUFT;
        }
        if (!owner.sourceName().equals(subject.sourceName())) {
            return Dependencies.Cause.THROUGH_ANOTHER_SOURCE;
        }
        String name = gap.alternatives().get(0).name();
        return !resolver.hasName(name) && setting.sources().buildsForAll(owner, name)
                ? Dependencies.Cause.SIBLING_FOR_ALL_UNBUILT
                : Dependencies.Cause.OWN_RELATION;
    }

    private Dependencies.Listing listing(Stanza listed) {
        String droppedBy = setting.sources().droppedBy(listed).orElse(null);
        IndexQuery users = IndexQuery.usersOf(Set.of(listed.packageName()));
        return new Dependencies.Listing(
                repository.publication().shippers(),
                droppedBy,
                droppedBy == null
                        ? List.of()
                        : repository.packages().stream()
                                .filter(other -> users.matches(other)
                                        && !other.sourceName().equals(listed.sourceName()))
                                .map(other -> other.packageName()
                                        + (resolver.resolve(other).unsatisfied().isEmpty()
                                                ? ""
                                                : " (uninstallable already)"))
                                .distinct()
                                .toList());
    }
}
