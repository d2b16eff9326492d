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
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.rocmaudit.internal.archive.repository.Catalogue;
import org.rocmaudit.internal.archive.repository.IndexQuery;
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
    private final PackageSet resolver;
    private final GpuUsers users;
    private final Set<String> gpuSources;
    private final Set<String> uploaded;
    private final SourceIndex sources;
    private final SortedSet<String> audited;
    private final SortedMap<String, List<Stanza>> others = new TreeMap<>();
    private final List<String> absent = new ArrayList<>();
    private final Map<String, SubjectReport.Build> known = new HashMap<>();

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
        uploaded = overlay == null ? Set.of() : overlay.uploads().keySet();
        gpuSources = users.sources();
        Set<String> wanted = new HashSet<>(gpuSources);
        repository.packages().stream().filter(any -> scope.all()).forEach(listed -> wanted.add(listed.sourceName()));
        Set<String> superseded = overlay == null ? Set.of() : overlay.supersededNames();
        Catalogue catalogue = repository.publication().catalogue();
        sources = new SourceIndex(
                Stream.concat(
                                catalogue.sources(new IndexQuery(wanted, superseded)).stream(),
                                overlay == null ? Stream.empty() : overlay.sources().stream())
                        .toList(),
                repository.packages());
        audited = repository.packages().stream()
                .map(Stanza::architecture)
                .filter(name -> !name.equals("all"))
                .collect(Collectors.toCollection(TreeSet::new));
        for (String architecture : forAPlan ? catalogue.architectures() : List.<String>of()) {
            if (!audited.contains(architecture)) {
                catalogue
                        .packages(architecture, new IndexQuery(gpuSources, superseded))
                        .ifPresentOrElse(
                                packages -> others.put(architecture, packages), () -> absent.add(architecture));
            }
        }
    }

    public SourceIndex sources() {
        return sources;
    }

    /** The architectures whose index the mirror does not carry. */
    public List<String> absent() {
        return absent;
    }

    /** On the architectures that are not audited, the packages of GPU sources and those that depend on an overlay's. */
    Stream<Stanza> elsewhere() {
        return others.values().stream()
                .flatMap(List::stream)
                .filter(listed -> !listed.architecture().equals("all"));
    }

    /** Null where the Sources index lacks its source. */
    public SubjectReport.@Nullable Build of(Stanza binary) {
        return sources.of(binary)
                .map(source -> known.computeIfAbsent(
                        source.packageName() + " " + source.version() + " " + binary.architecture(),
                        any -> of(source, binary.architecture())))
                .orElse(null);
    }

    private SubjectReport.Build of(Stanza source, String architecture) {
        Map<String, List<SubjectReport.BuildDependency>> byArchitecture = new TreeMap<>();
        elsewhere()
                .filter(listed -> listed.sourceName().equals(source.packageName())
                        && listed.sourceVersion().equals(source.version())
                        && users.isBuiltWithRocm(listed))
                .forEach(listed ->
                        byArchitecture.computeIfAbsent(listed.architecture(), other -> dependencies(source, other)));
        return new SubjectReport.Build(
                Pattern.compile("(\"[^\"]*\"|[^,])+")
                        .matcher(source.text("uploaders"))
                        .results()
                        .map(match -> String.join(" ", Words.split(match.group())))
                        .filter(name -> !name.isEmpty())
                        .toList(),
                Relation.names(Relation.buildDependenciesOf(source, architecture, List.of()))
                        .contains(SourcePackage.TARGET_SOURCE),
                dependencies(source, architecture),
                byArchitecture);
    }

    /** For each GPU source that a build needs, one binary; the -dev package if possible, as that keeps its name. */
    List<SubjectReport.BuildDependency> dependencies(Stanza source, String architecture) {
        boolean isOther = others.containsKey(architecture);
        // Only the audited indexes are whole, so they stand in for the others when it comes to names.
        Stanza wish = new Stanza(Map.of(
                "architecture",
                isOther && !audited.isEmpty() ? audited.first() : architecture,
                "depends",
                Relation.buildDependenciesOf(source, architecture, List.of())));
        Map<String, SubjectReport.BuildDependency> bySource = new TreeMap<>();
        // An Architecture: all package is not rebuilt by a binNMU, so it cannot show that one has happened.
        resolver.resolve(wish).dependencies().stream()
                .filter(listed -> gpuSources.contains(listed.sourceName())
                        && (uploaded.contains(listed.sourceName())
                                || !listed.architecture().equals("all")))
                .flatMap(listed -> isOther && !uploaded.contains(listed.sourceName())
                        ? sameOn(architecture, listed).stream()
                        : Stream.of(listed))
                .sorted(Comparator.comparing(listed -> !listed.isDevelopment()))
                .forEach(listed -> bySource.putIfAbsent(
                        listed.sourceName(),
                        new SubjectReport.BuildDependency(
                                listed.sourceName(), listed.packageName(), awaitedVersion(listed))));
        return List.copyOf(bySource.values());
    }

    /** A binNMU in the overlay is that architecture's own, and does not move with the upload. */
    private String awaitedVersion(Stanza listed) {
        return uploaded.contains(listed.sourceName())
                ? listed.version().replaceFirst("\\+b[0-9]+$", "")
                : listed.version();
    }

    private Optional<Stanza> sameOn(String architecture, Stanza listed) {
        return others.getOrDefault(architecture, List.of()).stream()
                .filter(other -> other.packageName().equals(listed.packageName()))
                .max(Comparator.comparing(Stanza::version, DebianVersion::compare));
    }

    /** The GPU sources that it builds against, on the audited architectures. */
    Set<String> needs(String source) {
        return sources.newest(source).stream()
                .flatMap(found -> audited.stream().flatMap(architecture -> dependencies(found, architecture).stream()))
                .map(SubjectReport.BuildDependency::source)
                .collect(Collectors.toSet());
    }
}
