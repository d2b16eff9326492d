package org.rocmaudit.internal.archive.transition;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.util.Collections;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BiPredicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.rocmaudit.internal.archive.repository.IndexQuery;
import org.rocmaudit.internal.archive.repository.Repository;
import org.rocmaudit.internal.archive.repository.SourceIndex;
import org.rocmaudit.internal.archive.select.GpuUsers;
import org.rocmaudit.internal.archive.select.Scope;
import org.rocmaudit.internal.input.deb.DebianVersion;
import org.rocmaudit.internal.input.deb.Relation;
import org.rocmaudit.internal.input.deb.Stanza;
import org.rocmaudit.internal.model.text.Glob;
import org.rocmaudit.internal.model.text.UsageException;

/** A suite as it would be once some source packages of another suite had been uploaded to it. */
public final class Overlay {
    private final Repository suite;
    private final Repository other;
    private final NavigableMap<String, List<Stanza>> uploads;
    private final List<Stanza> sources;
    private final List<String> unbuilt;
    private final Set<String> arriving = new HashSet<>();
    private final Set<String> stillBuilt = new HashSet<>();

    private Overlay(Repository suite, Repository other, NavigableMap<String, List<Stanza>> uploads) throws IOException {
        this.suite = suite;
        this.other = other;
        this.uploads = uploads;
        List<Stanza> entries =
                other.publication().catalogue().sources(new IndexQuery(uploads.keySet(), Set.of())).stream()
                        .filter(source -> source.version().equals(version(source.packageName())))
                        .toList();
        unbuilt = entries.stream()
                .filter(this::isUnbuilt)
                .map(Stanza::packageName)
                .toList();
        unbuilt.forEach(uploads::remove);
        sources = entries.stream()
                .filter(source -> uploads.containsKey(source.packageName()))
                .toList();
        arrivals().forEach(binary -> arriving.add(binary.packageName()));
        stillBuilt.addAll(arriving);
        sources.forEach(source -> stillBuilt.addAll(Relation.names(source.text("binary"))));
    }

    /** Its packages for all architectures are there, and its compiled ones are not. */
    private boolean isUnbuilt(Stanza source) {
        List<Stanza> binaries = uploads.getOrDefault(source.packageName(), List.of());
        return binaries.stream().allMatch(binary -> binary.architecture().equals("all"))
                && !binaries.stream()
                        .map(Stanza::packageName)
                        .toList()
                        .containsAll(Relation.names(source.text("binary")));
    }

    /** The sources that are left out, as there is nothing to judge them by. */
    public List<String> unbuilt() {
        return unbuilt;
    }

    /** Takes the ROCm sources that are newer than the suite's. The scope's names match a source or one of its binaries. */
    public static Overlay of(Repository suite, Repository other, Scope scope) throws IOException {
        Set<String> ofRocm = new GpuUsers(other.packages(), suite.withSupporting(), scope::hasField).sources();
        NavigableMap<String, List<Stanza>> uploads = newest(other.packages(), ofRocm);
        NavigableMap<String, List<Stanza>> present = newest(suite.packages(), ofRocm);
        present.forEach((source, old) -> uploads.computeIfPresent(
                source,
                (same, binaries) -> DebianVersion.compare(
                                        binaries.get(0).sourceVersion(),
                                        old.get(0).sourceVersion())
                                > 0
                        ? binaries
                        : null));
        if (uploads.isEmpty()) {
            throw new UsageException(other.suite() + " has no ROCm source that is newer than in " + suite.suite());
        }
        BiPredicate<Glob, String> names = (glob, source) -> glob.matches(source)
                || Stream.of(uploads, present)
                        .flatMap(each -> each.getOrDefault(source, List.of()).stream())
                        .anyMatch(binary -> glob.matches(binary.packageName()));
        for (Glob glob : scope.names()) {
            if (uploads.keySet().stream().noneMatch(source -> names.test(glob, source))) {
                throw new UsageException("--package " + glob + " matches none of the newer ROCm sources in "
                        + other.suite() + ": " + String.join(", ", uploads.keySet()));
            }
        }
        uploads.keySet()
                .removeIf(source ->
                        !scope.names().isEmpty() && scope.names().stream().noneMatch(glob -> names.test(glob, source)));
        return new Overlay(suite, other, uploads);
    }

    /** The binaries of the newest version of each of these sources. */
    private static NavigableMap<String, List<Stanza>> newest(List<Stanza> packages, Set<String> sources) {
        NavigableMap<String, List<Stanza>> bySource = packages.stream()
                .filter(binary -> sources.contains(binary.sourceName()))
                .collect(Collectors.groupingBy(Stanza::sourceName, TreeMap::new, Collectors.toList()));
        bySource.replaceAll((source, binaries) -> SourceIndex.ofNewestVersion(binaries));
        return bySource;
    }

    public Repository before() {
        return suite;
    }

    public Repository other() {
        return other;
    }

    /** What is no longer built stays for as long as something needs it, so it still supplies dependencies. */
    public Repository after() {
        Set<Stanza> ofOther = Collections.newSetFromMap(new IdentityHashMap<>());
        arrivals().forEach(ofOther::add);
        return new Repository(
                listed -> (ofOther.contains(listed) ? other : suite).mirrors().apply(listed),
                suite.suite(),
                Stream.concat(
                                suite.packages().stream()
                                        .filter(listed -> !arriving.contains(listed.packageName()) && !goes(listed)),
                                arrivals())
                        .toList(),
                Stream.concat(suite.supporting().stream(), going()).toList(),
                suite.failures(),
                suite.publication());
    }

    private Stream<Stanza> arrivals() {
        return uploads.values().stream().flatMap(List::stream);
    }

    /** The new binaries of each source. */
    public NavigableMap<String, List<Stanza>> uploads() {
        return uploads;
    }

    public String version(String source) {
        return requireNonNull(uploads.get(source)).get(0).sourceVersion();
    }

    /** The uploads' entries in the Sources index. */
    public List<Stanza> sources() {
        return sources;
    }

    public boolean isUploaded(Stanza binary) {
        return uploads.containsKey(binary.sourceName());
    }

    /** Whether it is of an uploaded source, or one of those takes its name over. */
    public boolean concerns(Stanza binary) {
        return isUploaded(binary) || arriving.contains(binary.packageName());
    }

    /** What the suite has now of that. */
    public Stream<Stanza> superseded() {
        return suite.packages().stream().filter(this::concerns);
    }

    /** The names by which a dependency can ask for one of those. */
    public Set<String> supersededNames() {
        return superseded().flatMap(Overlay::namesOf).collect(Collectors.toSet());
    }

    private static Stream<String> namesOf(Stanza binary) {
        return Stream.concat(Stream.of(binary.packageName()), Relation.names(binary.text("provides")).stream());
    }

    public boolean goes(Stanza binary) {
        return isUploaded(binary) && !stillBuilt.contains(binary.packageName());
    }

    public Stream<Stanza> going() {
        return suite.packages().stream().filter(this::goes);
    }

    /** The package of the same source whose name differs only in its numbers. */
    public Optional<String> successorOf(Stanza going) {
        return uploads.getOrDefault(going.sourceName(), List.of()).stream()
                .map(Stanza::packageName)
                .filter(name -> withoutNumbers(name).equals(withoutNumbers(going.packageName())))
                .findFirst();
    }

    private static String withoutNumbers(String name) {
        return name.replaceAll("[-.]?[0-9]+(t64)?", "");
    }
}
