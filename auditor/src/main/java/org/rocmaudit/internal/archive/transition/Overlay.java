package org.rocmaudit.internal.archive.transition;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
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

/**
 * A suite as it would be once the newer ROCm sources of another suite had been uploaded to it, as from experimental to
 * sid. A binary package <i>goes</i> if its source is uploaded and no upload builds it any more, as libamdhip64-6 does
 * when libamdhip64-7 arrives.
 */
public final class Overlay {
    private final Repository suite;
    private final Repository other;
    private final NavigableMap<String, List<Stanza>> uploads;
    private final List<Stanza> sources = new ArrayList<>();
    private final List<String> unbuilt = new ArrayList<>();
    private final Set<String> arrivingNames;
    /** The arriving names, and those that the uploads build only for other architectures. */
    private final Set<String> stillBuiltNames;

    private final List<Stanza> superseded;
    private final Set<String> supersededNames = new HashSet<>();

    private Overlay(Repository suite, Repository other, NavigableMap<String, List<Stanza>> uploads) throws IOException {
        this.suite = suite;
        this.other = other;
        this.uploads = uploads;
        for (Stanza source : other.publication().lazyIndexes().sources(IndexQuery.ofSources(uploads.keySet()))) {
            if (source.version().equals(version(source.packageName()))) {
                if (isUnbuilt(source)) {
                    unbuilt.add(source.packageName());
                } else {
                    sources.add(source);
                }
            }
        }
        unbuilt.forEach(uploads::remove);
        arrivingNames = arrivals().map(Stanza::packageName).collect(Collectors.toSet());
        stillBuiltNames = new HashSet<>(arrivingNames);
        sources.forEach(source -> stillBuiltNames.addAll(Relation.names(source.text("binary"))));
        superseded = suite.packages().stream().filter(this::concerns).toList();
        for (Stanza binary : superseded) {
            supersededNames.add(binary.packageName());
            supersededNames.addAll(Relation.names(binary.text("provides")));
        }
    }

    /** Whether the other suite has only the source's Architecture: all packages, and still lacks its compiled ones. */
    private boolean isUnbuilt(Stanza source) {
        List<Stanza> binaries = binariesOf(source.packageName());
        List<String> names = binaries.stream().map(Stanza::packageName).toList();
        return binaries.stream().allMatch(binary -> binary.architecture().equals("all"))
                && !names.containsAll(Relation.names(source.text("binary")));
    }

    /** Takes the ROCm sources of {@code other} that are newer than the suite's. The scope's names choose among them. */
    public static Overlay of(Repository suite, Repository other, Scope scope) throws IOException {
        Set<String> rocmSources = new GpuUsers(other.packages(), suite.withSupporting(), scope::hasField).sources();
        NavigableMap<String, List<Stanza>> uploads = newestBinariesBySource(other.packages(), rocmSources);
        Map<String, List<Stanza>> present = newestBinariesBySource(suite.packages(), rocmSources);
        uploads.entrySet().removeIf(upload -> !isNewer(upload.getValue(), present.get(upload.getKey())));
        if (uploads.isEmpty()) {
            throw new UsageException(other.suite() + " has no ROCm source that is newer than in " + suite.suite());
        }
        Set<String> chosen = new HashSet<>();
        for (Glob glob : scope.names()) {
            List<String> matched = uploads.keySet().stream()
                    .filter(source -> glob.matches(source)
                            || matchesABinary(glob, uploads.get(source))
                            || matchesABinary(glob, present.get(source)))
                    .toList();
            if (matched.isEmpty()) {
                throw new UsageException("--package " + glob + " matches none of the newer ROCm sources in "
                        + other.suite() + ": " + String.join(", ", uploads.keySet()));
            }
            chosen.addAll(matched);
        }
        if (!scope.names().isEmpty()) {
            uploads.keySet().retainAll(chosen);
        }
        return new Overlay(suite, other, uploads);
    }

    private static NavigableMap<String, List<Stanza>> newestBinariesBySource(
            List<Stanza> packages, Set<String> sources) {
        NavigableMap<String, List<Stanza>> bySource = packages.stream()
                .filter(binary -> sources.contains(binary.sourceName()))
                .collect(Collectors.groupingBy(Stanza::sourceName, TreeMap::new, Collectors.toList()));
        bySource.replaceAll((source, binaries) -> SourceIndex.ofNewestVersion(binaries));
        return bySource;
    }

    private static boolean isNewer(List<Stanza> upload, @Nullable List<Stanza> present) {
        return present == null
                || DebianVersion.compare(
                                upload.get(0).sourceVersion(), present.get(0).sourceVersion())
                        > 0;
    }

    private static boolean matchesABinary(Glob glob, @Nullable List<Stanza> binaries) {
        return binaries != null && binaries.stream().anyMatch(binary -> glob.matches(binary.packageName()));
    }

    /** The suite as it is today. */
    public Repository before() {
        return suite;
    }

    /** The suite that the uploads come from. */
    public Repository other() {
        return other;
    }

    /** The suite after the uploads. A package that goes is kept while it is needed, so it still meets dependencies. */
    public Repository after() {
        Set<Stanza> fromOther = Collections.newSetFromMap(new IdentityHashMap<>());
        arrivals().forEach(fromOther::add);
        Stream<Stanza> staying = suite.packages().stream()
                .filter(listed -> !arrivingNames.contains(listed.packageName()) && !goes(listed));
        return new Repository(
                listed -> (fromOther.contains(listed) ? other : suite).mirrors().apply(listed),
                suite.suite(),
                Stream.concat(staying, arrivals()).toList(),
                Stream.concat(suite.supporting().stream(), going()).toList(),
                suite.failures(),
                suite.publication());
    }

    Stream<Stanza> arrivals() {
        return uploads.values().stream().flatMap(List::stream);
    }

    /** The names of the source packages that are uploaded, sorted. */
    Set<String> uploadedSources() {
        return uploads.keySet();
    }

    /** The new binary packages of an uploaded source. */
    List<Stanza> binariesOf(String source) {
        return uploads.getOrDefault(source, List.of());
    }

    String version(String uploadedSource) {
        return binariesOf(uploadedSource).get(0).sourceVersion();
    }

    /** The uploads' entries in the Sources index. */
    List<Stanza> sources() {
        return sources;
    }

    /** The newer sources that are not uploaded, as they have no compiled packages to judge them by. */
    public List<String> unbuilt() {
        return unbuilt;
    }

    /** Whether the package's source is uploaded. The package itself may be of the old version or the new. */
    public boolean isUploaded(Stanza binary) {
        return uploads.containsKey(binary.sourceName());
    }

    boolean isOfUploadedVersion(Stanza binary) {
        return isUploaded(binary) && binary.sourceVersion().equals(version(binary.sourceName()));
    }

    /** Whether the package's source is uploaded, or an upload takes its name over from another source. */
    public boolean concerns(Stanza binary) {
        return isUploaded(binary) || arrivingNames.contains(binary.packageName());
    }

    /** The packages of today's suite that the uploads replace or remove. */
    List<Stanza> superseded() {
        return superseded;
    }

    /** The names, real or virtual, by which a dependency can ask for a superseded package. */
    public Set<String> supersededNames() {
        return supersededNames;
    }

    public boolean goes(Stanza binary) {
        return isUploaded(binary) && !stillBuiltNames.contains(binary.packageName());
    }

    public Stream<Stanza> going() {
        return superseded.stream().filter(this::goes);
    }

    /** The new package of the same source whose name differs only in its numbers: libamdhip64-7 for libamdhip64-6. */
    public Optional<String> successorOf(Stanza going) {
        return binariesOf(going.sourceName()).stream()
                .map(Stanza::packageName)
                .filter(name -> withoutNumbers(name).equals(withoutNumbers(going.packageName())))
                .findFirst();
    }

    static String withoutNumbers(String name) {
        return name.replaceAll("[-.]?[0-9]+(t64)?", "");
    }
}
