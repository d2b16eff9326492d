package org.rocmaudit.internal.archive.repository;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.rocmaudit.internal.input.Content;
import org.rocmaudit.internal.input.cache.FactsCache;
import org.rocmaudit.internal.input.deb.ChangesFile;
import org.rocmaudit.internal.input.deb.DebReader;
import org.rocmaudit.internal.input.deb.Stanza;
import org.rocmaudit.internal.input.run.ReadTools;
import org.rocmaudit.internal.model.facts.SubjectKind;
import org.rocmaudit.internal.model.text.Words;
import org.rocmaudit.internal.support.BadInputException;
import org.rocmaudit.internal.support.Failures;
import org.rocmaudit.internal.support.http.Http;

/** Finds a repository's Packages indexes and verifies them against its Release file. */
public final class IndexLoader {
    /** No index can have this field name, so it marks stanzas that came from the packages themselves. */
    static final String FROM_POOL = ":pool";

    private final ArchiveRequest request;
    private final ReadTools reader;
    private final Path workingDirectory;

    public IndexLoader(ArchiveRequest request, ReadTools reader, Path workingDirectory) {
        this.request = request;
        this.reader = reader;
        this.workingDirectory = workingDirectory;
    }

    /** Without a mirror, it is that of apt's source for the suite, or else the distribution's own. */
    public Repository load() throws IOException {
        String source = request.source();
        if (source != null) {
            return load(source, () -> Mirror.at(source, workingDirectory, reader), request.suite());
        }
        Apt apt = Apt.of(reader.http().environment());
        AptIndex index = chosen(apt);
        return load(
                index.repository(),
                () -> AptTransport.to(index.repository(), apt, workingDirectory, reader),
                requireNonNullElse(request.suite(), index.suite().isEmpty() ? "./" : index.suite()));
    }

    private AptIndex chosen(Apt apt) throws IOException {
        return Collections.min(
                Stream.concat(apt.downloaded().stream(), apt.configured().stream())
                        .toList(),
                Comparator.comparing((AptIndex each) -> request.suite() == null || !each.isOf(request.suite()))
                        .thenComparing(each -> !each.isOfADistribution()));
    }

    /** Another suite of the same mirror, by itself. */
    public Repository loadSibling(String suite) throws IOException {
        return new IndexLoader(
                        new ArchiveRequest(
                                request.source(),
                                suite,
                                List.of(),
                                request.components(),
                                request.architectures(),
                                request.trust()),
                        reader,
                        workingDirectory)
                .load();
    }

    /** For a package by name, which apt chooses unless a mirror or suite is named. */
    public Repository loadAsApt() throws IOException {
        return request.source() != null || request.suite() != null
                ? load()
                : new AptSources(Apt.of(reader.http().environment()), request, reader, workingDirectory).load();
    }

    /** A source of apt's may have a key or an expiry of its own, so apt is asked before its Release file is refused. */
    private Indexes indexes(Mirror mirror, String directory) throws IOException {
        try {
            return Indexes.load(mirror, directory, request.trust(), reader);
        } catch (BadInputException refused) {
            if (request.source() != null || !request.trust().keyrings().isEmpty()) {
                throw refused;
            }
            Apt apt = Apt.of(reader.http().environment());
            String repository = chosen(apt).repository();
            Predicate<AptIndex> isIt = index ->
                    index.repository().equals(repository) && index.directory().equals(directory);
            if (apt.configured().stream().noneMatch(isIt)) {
                throw refused;
            }
            try (FreshLists fresh = new FreshLists(apt, request.trust(), false, reader.http())) {
                AptIndex accepted = fresh.apt().configured().stream()
                        .filter(isIt.and(AptIndex::isSigned))
                        .findFirst()
                        .orElseThrow(() -> refused);
                return new Indexes(mirror, directory, accepted.release(request.trust(), reader), reader);
            }
        }
    }

    private Repository load(String source, FactsCache.Deferred<Mirror> place, @Nullable String suite)
            throws IOException {
        try {
            Mirror mirror = place.read();
            Repository repository = suite == null
                    ? withoutSuite(mirror, source)
                    : suite.endsWith("/") ? ofFlat(mirror, suite) : ofSuite(mirror, suite, request.components());
            if (repository.withSupporting().isEmpty() && repository.failures().isEmpty()) {
                throw new BadInputException("it lists no package");
            }
            return repository;
        } catch (IOException e) {
            throw Failures.within(Http.withoutCredentials(Mirror.withoutFileScheme(source)), e);
        }
    }

    private Repository withoutSuite(Mirror mirror, String source) throws IOException {
        Path path = workingDirectory.resolve(Mirror.withoutFileScheme(source)).normalize();
        boolean local = Http.parse(source).isEmpty() && !source.startsWith("mirror+");
        if (local && !Files.isDirectory(path)) {
            return ofPackagesFile(path);
        }
        if (local && !Indexes.liesIn(path)) {
            if (Files.isDirectory(path.resolve("dists"))) {
                throw new BadInputException("this mirror has suites; name one with --suite");
            }
            return ofPool(path, mirror);
        }
        return ofFlat(mirror, "");
    }

    /** The indexes may lie in a subdirectory, and the packages' file names still count from the top. */
    private Repository ofFlat(Mirror mirror, String directory) throws IOException {
        Indexes indexes = indexes(mirror, directory.replaceFirst("^\\.?/", ""));
        return new Repository(
                any -> mirror,
                null,
                ofWantedArchitectures(indexes.packages("Packages")),
                List.of(),
                List.of(),
                Publication.of(indexes, List.of(), List.of()));
    }

    private Repository ofSuite(Mirror mirror, String suite, List<String> asked) throws IOException {
        Indexes indexes = indexes(mirror, "dists/" + suite + "/");
        List<String> offered = indexes.release().map(Release::components).orElse(List.of());
        List<String> components = asked;
        if (components.isEmpty()) {
            components = offered.isEmpty() || offered.contains("main") ? List.of("main") : offered;
        }
        List<Stanza> supporting = new ArrayList<>();
        if (offered.contains("main") && !components.contains("main")) {
            supporting.addAll(packages(indexes, List.of("main")));
        }
        for (String base : request.baseSuites()) {
            supporting.addAll(packages(indexes(mirror, "dists/" + base + "/"), List.of("main")));
        }
        return new Repository(
                any -> mirror,
                suite,
                packages(indexes, components),
                supporting,
                List.of(),
                Publication.of(
                        indexes,
                        components,
                        components.stream()
                                .flatMap(component -> architectures().stream()
                                        .map(architecture -> component + "/Contents-" + architecture))
                                .toList()));
    }

    private List<String> architectures() {
        return request.architectures().isEmpty() ? List.of("amd64") : request.architectures();
    }

    private List<Stanza> packages(Indexes indexes, List<String> components) throws IOException {
        Optional<Release> release = indexes.release();
        List<String> architectures = architectures();
        boolean allIsSeparate = release.filter(each ->
                        each.fields().get("No-Support-for-Architecture-all").isEmpty()
                                && Words.split(each.fields().text("architectures"))
                                        .contains("all"))
                .isPresent();
        // Packages for all architectures stand in each architecture's index.
        Map<String, Stanza> byFile = new LinkedHashMap<>();
        for (String component : components) {
            boolean hasAll = allIsSeparate
                    && release.orElseThrow().files().keySet().stream()
                            .anyMatch(name -> name.startsWith(component + "/binary-all/"));
            for (String architecture : hasAll
                    ? Stream.concat(architectures.stream(), Stream.of("all")).toList()
                    : architectures) {
                for (Stanza listed : indexes.packages(component + "/binary-" + architecture + "/Packages")) {
                    byFile.putIfAbsent(listed.packageName() + " " + listed.text("filename"), listed);
                }
            }
        }
        return List.copyOf(byFile.values());
    }

    /** File names count from the repository's top, which is the index's directory or one above it. */
    private Repository ofPackagesFile(Path file) throws IOException {
        List<Stanza> packages =
                ofWantedArchitectures(reader.readFile(file, index -> Indexes.parsePackages(index, reader)));
        Path directory = requireNonNull(file.getParent());
        Path top = Stream.iterate(directory, Objects::nonNull, Path::getParent)
                .filter(candidate -> packages.stream()
                        .limit(16)
                        .anyMatch(each -> new File(candidate.toFile(), each.text("filename")).isFile()))
                .findFirst()
                .orElse(directory);
        Mirror mirror = Mirror.local(top, reader.progress());
        return new Repository(any -> mirror, null, packages, List.of(), List.of(), Publication.NONE);
    }

    private Repository ofPool(Path top, Mirror mirror) throws IOException {
        List<Path> files;
        try (Stream<Path> walk = Files.walk(top.toRealPath())) {
            files = walk.filter(file -> ChangesFile.isPackageName(file.toString()) && Files.isRegularFile(file))
                    .sorted()
                    .toList();
        } catch (UncheckedIOException e) {
            throw requireNonNull(e.getCause());
        }
        List<Stanza> packages = new ArrayList<>();
        List<Content.Failed> failures = new ArrayList<>();
        for (Path file : files) {
            String name = top.toRealPath().relativize(file).toString();
            try {
                Map<String, String> fields =
                        new HashMap<>(reader.readFile(file, deb -> DebReader.readControl(deb, reader.files()))
                                .fields());

                fields.putAll(Map.of("filename", name, "size", Long.toString(Files.size(file)), FROM_POOL, ""));
                packages.add(new Stanza(fields));
            } catch (IOException e) {
                failures.add(Content.Failed.of(name, SubjectKind.PACKAGE, e));
            }
        }
        return new Repository(
                any -> mirror, null, ofWantedArchitectures(packages), List.of(), failures, Publication.NONE);
    }

    private List<Stanza> ofWantedArchitectures(List<Stanza> packages) {
        List<String> wanted = request.architectures();
        return packages.stream()
                .filter(each ->
                        wanted.isEmpty() || each.architecture().equals("all") || wanted.contains(each.architecture()))
                .toList();
    }
}
