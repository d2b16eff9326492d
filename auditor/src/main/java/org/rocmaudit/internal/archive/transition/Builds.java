package org.rocmaudit.internal.archive.transition;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.rocmaudit.internal.archive.repository.IndexQuery;
import org.rocmaudit.internal.archive.repository.LazyIndexes;
import org.rocmaudit.internal.archive.repository.Repository;
import org.rocmaudit.internal.archive.repository.SourceIndex;
import org.rocmaudit.internal.archive.select.GpuUsers;
import org.rocmaudit.internal.archive.select.Scope;
import org.rocmaudit.internal.audit.report.SubjectReport;
import org.rocmaudit.internal.input.deb.DebianVersion;
import org.rocmaudit.internal.input.deb.PackageSet;
import org.rocmaudit.internal.input.deb.Relation;
import org.rocmaudit.internal.input.deb.SourcePackage;
import org.rocmaudit.internal.input.deb.Stanza;
import org.rocmaudit.internal.model.text.Words;

/** What the indexes say about building the GPU sources of a suite, on every architecture. */
public final class Builds {
    /** One name of the Uploaders field. A comma inside quotes, as in "Doe, Jane", does not end it. */
    private static final Pattern UPLOADER = Pattern.compile("(\"[^\"]*\"|[^,])+");

    private final PackageSet resolver;
    private final GpuUsers users;
    private final Set<String> gpuSources;
    private final Set<String> uploadedSources;
    private final SourceIndex sources;
    private final SortedSet<String> auditedArchitectures;
    private final SortedMap<String, List<Stanza>> packagesOfOtherArchitectures = new TreeMap<>();
    private final List<String> absentArchitectures = new ArrayList<>();
    private final Map<BuildKey, SubjectReport.Build> cache = new HashMap<>();

    private record BuildKey(String source, String version, String architecture) {}

    /** Only a rebuild plan needs the other architectures' indexes, so they are read only {@code forAPlan}. */
    public Builds(
            Repository repository,
            PackageSet resolver,
            GpuUsers users,
            @Nullable Overlay overlay,
            boolean forAPlan,
            Scope scope)
            throws IOException {
        this.resolver = resolver;
        this.users = users;
        gpuSources = users.sources();
        uploadedSources = overlay == null ? Set.of() : overlay.uploadedSources();
        auditedArchitectures = repository.architectures();
        Set<String> auditedSources = new HashSet<>(gpuSources);
        if (scope.all()) {
            repository.packages().forEach(listed -> auditedSources.add(listed.sourceName()));
        }
        Set<String> superseded = overlay == null ? Set.of() : overlay.supersededNames();
        LazyIndexes lazyIndexes = repository.publication().lazyIndexes();
        List<Stanza> entries = new ArrayList<>(lazyIndexes.sources(new IndexQuery(auditedSources, superseded)));
        if (overlay != null) {
            entries.addAll(overlay.sources());
        }
        sources = new SourceIndex(entries, repository.packages());
        if (forAPlan) {
            readOtherArchitectures(lazyIndexes, new IndexQuery(gpuSources, superseded));
        }
    }

    private void readOtherArchitectures(LazyIndexes lazyIndexes, IndexQuery query) throws IOException {
        for (String architecture : lazyIndexes.architectures()) {
            if (!auditedArchitectures.contains(architecture)) {
                Optional<List<Stanza>> packages = lazyIndexes.packages(architecture, query);
                if (packages.isPresent()) {
                    packagesOfOtherArchitectures.put(architecture, packages.get());
                } else {
                    absentArchitectures.add(architecture);
                }
            }
        }
    }

    public SourceIndex sources() {
        return sources;
    }

    /** The architectures whose index the mirror does not carry. */
    public List<String> absentArchitectures() {
        return absentArchitectures;
    }

    /** The other architectures' compiled packages that are of a GPU source, or use what an overlay supersedes. */
    Stream<Stanza> packagesOnOtherArchitectures() {
        return packagesOfOtherArchitectures.values().stream()
                .flatMap(List::stream)
                .filter(listed -> !listed.architecture().equals("all"));
    }

    /** How a binary package is built; null if the Sources index lacks its source. */
    public SubjectReport.@Nullable Build of(Stanza binary) {
        Stanza source = sources.of(binary).orElse(null);
        if (source == null) {
            return null;
        }
        BuildKey key = new BuildKey(source.packageName(), source.version(), binary.architecture());
        return cache.computeIfAbsent(key, any -> describe(source, binary.architecture()));
    }

    private SubjectReport.Build describe(Stanza source, String architecture) {
        Map<String, List<SubjectReport.BuildDependency>> otherArchitectures = new TreeMap<>();
        packagesOnOtherArchitectures()
                .filter(listed -> listed.sourceName().equals(source.packageName())
                        && listed.sourceVersion().equals(source.version())
                        && users.isBuiltWithRocm(listed))
                .forEach(listed -> otherArchitectures.computeIfAbsent(
                        listed.architecture(), other -> dependencies(source, other)));
        List<String> uploaders = UPLOADER.matcher(source.text("uploaders"))
                .results()
                .map(match -> Words.spaced(Words.split(match.group())))
                .filter(name -> !name.isEmpty())
                .toList();
        boolean followsTargetList = Relation.names(Relation.buildDependenciesOf(source, architecture, List.of()))
                .contains(SourcePackage.TARGET_SOURCE);
        return new SubjectReport.Build(
                uploaders,
                followsTargetList,
                dependencies(source, architecture),
                otherArchitectures,
                source.text("testsuite").contains("autopkgtest"));
    }

    /** For each GPU source that a build needs, one binary to wait for: if possible the -dev, which keeps its name. */
    List<SubjectReport.BuildDependency> dependencies(Stanza source, String architecture) {
        // Another architecture's index is read only in part. So an audited one resolves the names, and the other gives
        // the versions.
        boolean isOther = packagesOfOtherArchitectures.containsKey(architecture);
        String resolvedOn = isOther && !auditedArchitectures.isEmpty() ? auditedArchitectures.first() : architecture;
        Stanza dummy = new Stanza(Map.of(
                "architecture", resolvedOn, "depends", Relation.buildDependenciesOf(source, architecture, List.of())));
        List<Stanza> awaitable = new ArrayList<>();
        for (Stanza listed : resolver.resolve(dummy).dependencies()) {
            if (!gpuSources.contains(listed.sourceName())) {
                continue;
            }
            if (uploadedSources.contains(listed.sourceName())) {
                awaitable.add(listed);
            } else if (!listed.architecture().equals("all")) {
                // A binNMU does not rebuild Architecture: all, so only a compiled package shows that one has happened.
                (isOther ? newestOn(architecture, listed.packageName()) : Optional.of(listed))
                        .ifPresent(awaitable::add);
            }
        }
        awaitable.sort(Comparator.comparing(listed -> !listed.isDevelopment()));
        Map<String, SubjectReport.BuildDependency> bySource = new TreeMap<>();
        for (Stanza listed : awaitable) {
            bySource.putIfAbsent(
                    listed.sourceName(),
                    new SubjectReport.BuildDependency(
                            listed.sourceName(), listed.packageName(), awaitedVersion(listed)));
        }
        return List.copyOf(bySource.values());
    }

    /** An upload is built anew, so its version lacks the "+b1" of a binNMU in the overlay. */
    private String awaitedVersion(Stanza listed) {
        return uploadedSources.contains(listed.sourceName()) ? withoutBinNmu(listed.version()) : listed.version();
    }

    static String withoutBinNmu(String version) {
        return version.replaceFirst("\\+b[0-9]+$", "");
    }

    private Optional<Stanza> newestOn(String architecture, String packageName) {
        return packagesOfOtherArchitectures.getOrDefault(architecture, List.of()).stream()
                .filter(listed -> listed.packageName().equals(packageName))
                .max(Comparator.comparing(Stanza::version, DebianVersion::compare));
    }

    /** The GPU sources that a source builds against, on the audited architectures. */
    Set<String> gpuSourcesNeededBy(String source) {
        return sources.newest(source).stream()
                .flatMap(entry -> auditedArchitectures.stream()
                        .flatMap(architecture -> dependencies(entry, architecture).stream()))
                .map(SubjectReport.BuildDependency::source)
                .collect(Collectors.toSet());
    }
}
