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
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.rocmaudit.internal.input.Content;
import org.rocmaudit.internal.input.deb.ChangesFile;
import org.rocmaudit.internal.input.deb.DebReader;
import org.rocmaudit.internal.input.deb.Stanza;
import org.rocmaudit.internal.input.run.ReadTools;
import org.rocmaudit.internal.model.facts.SubjectKind;
import org.rocmaudit.internal.support.BadInputException;
import org.rocmaudit.internal.support.Failures;
import org.rocmaudit.internal.support.http.Http;

/** Finds a repository's Packages indexes and verifies them against its Release file. */
public final class IndexLoader {
    /** Marks a stanza that was read from a .deb in a pool, and so has no checksum. No real field has this name. */
    static final String FROM_POOL = ":pool";

    private final ArchiveRequest request;
    private final ReadTools tools;
    private final Path workingDirectory;

    /** Loads the indexes below the Release file in one directory of a mirror. */
    @FunctionalInterface
    private interface MirrorIndexes {
        Indexes in(String directory) throws IOException;
    }

    public IndexLoader(ArchiveRequest request, ReadTools tools, Path workingDirectory) {
        this.request = request;
        this.tools = tools;
        this.workingDirectory = workingDirectory;
    }

    /** Loads one suite. If the request names no mirror, apt's configuration supplies one. */
    public Repository load() throws IOException {
        String source = request.source();
        if (source != null) {
            return load(source, request.suite(), null);
        }
        Apt apt = Apt.of(tools.http().environment());
        AptIndex index = bestIndexOf(apt);
        String suite = requireNonNullElse(request.suite(), index.suite().isEmpty() ? "./" : index.suite());
        return load(index.repository(), suite, apt);
    }

    /** Prefers a source that has the requested suite, and then Debian's or Ubuntu's own to a third party's. */
    private AptIndex bestIndexOf(Apt apt) throws IOException {
        return Collections.min(
                Stream.concat(apt.downloaded().stream(), apt.configured().stream())
                        .toList(),
                Comparator.comparing((AptIndex index) -> request.suite() == null || !index.isOfSuite(request.suite()))
                        .thenComparing(index -> !index.isOfADistribution()));
    }

    /** Loads another suite of the same mirror, without the base suites. */
    public Repository loadSibling(String suite) throws IOException {
        ArchiveRequest sibling = new ArchiveRequest(
                request.source(), suite, List.of(), request.components(), request.architectures(), request.trust());
        return new IndexLoader(sibling, tools, workingDirectory).load();
    }

    /** Loads what apt:NAME is looked up in: all of apt's sources, unless the request names a mirror or a suite. */
    public Repository loadAsApt() throws IOException {
        return request.source() != null || request.suite() != null
                ? load()
                : new AptSources(Apt.of(tools.http().environment()), request, tools, workingDirectory).load();
    }

    /** {@code apt} is null unless the source comes from apt's configuration. */
    private Repository load(String source, @Nullable String suite, @Nullable Apt apt) throws IOException {
        try {
            Mirror mirror = apt == null
                    ? Mirror.at(source, workingDirectory, tools)
                    : AptTransport.mirrorFor(source, apt, workingDirectory, tools);
            MirrorIndexes mirrorIndexes = directory -> loadIndexes(mirror, directory, source, apt);
            Repository repository;
            if (suite == null) {
                repository = withoutSuite(mirror, source, mirrorIndexes);
            } else if (suite.endsWith("/")) {
                repository = ofFlat(mirrorIndexes.in(Release.directoryOf(suite)));
            } else {
                repository = ofSuite(suite, mirrorIndexes);
            }
            if (repository.withSupporting().isEmpty() && repository.failures().isEmpty()) {
                throw new BadInputException("it lists no package");
            }
            return repository;
        } catch (IOException e) {
            throw Failures.within(Http.withoutCredentials(Mirror.withoutFileScheme(source)), e);
        }
    }

    /** An apt source may have a key or an expiry of its own, so apt is asked before its Release file is refused. */
    private Indexes loadIndexes(Mirror mirror, String directory, String source, @Nullable Apt apt) throws IOException {
        try {
            return Indexes.load(mirror, directory, request.trust(), tools);
        } catch (BadInputException refused) {
            Predicate<AptIndex> isThisSuite = index ->
                    index.repository().equals(source) && index.directory().equals(directory);
            if (apt == null
                    || !request.trust().keyrings().isEmpty()
                    || apt.configured().stream().noneMatch(isThisSuite)) {
                throw refused;
            }
            try (TemporaryAptLists fresh =
                    new TemporaryAptLists(apt, request.trust(), TemporaryAptLists.Fetch.RELEASE_ONLY, tools.http())) {
                AptIndex accepted = fresh.apt().configured().stream()
                        .filter(isThisSuite.and(AptIndex::isSigned))
                        .findFirst()
                        .orElseThrow(() -> refused);
                return new Indexes(mirror, directory, accepted.release(request.trust(), tools), tools);
            }
        }
    }

    /** The source is then a Packages file, a directory of .deb files (a pool), or a flat repository. */
    private Repository withoutSuite(Mirror mirror, String source, MirrorIndexes mirrorIndexes) throws IOException {
        Path path = workingDirectory.resolve(Mirror.withoutFileScheme(source)).normalize();
        boolean local = Http.parse(source).isEmpty() && !source.startsWith("mirror+");
        if (local && !Files.isDirectory(path)) {
            return ofPackagesFile(path);
        }
        if (local && !Indexes.hasPackagesFile(path)) {
            if (Files.isDirectory(path.resolve("dists"))) {
                throw new BadInputException("this mirror has suites; name one with --suite");
            }
            return ofPool(path, mirror);
        }
        return ofFlat(mirrorIndexes.in(""));
    }

    private Repository ofFlat(Indexes indexes) throws IOException {
        List<Stanza> packages = ofWantedArchitectures(indexes.packages("Packages"));
        return new Repository(
                any -> indexes.mirror(),
                null,
                packages,
                List.of(),
                List.of(),
                Publication.of(indexes, List.of(), List.of()));
    }

    private Repository ofSuite(String suite, MirrorIndexes mirrorIndexes) throws IOException {
        Indexes indexes = mirrorIndexes.in(Release.belowDists(suite));
        List<String> offered = indexes.release().map(Release::components).orElse(List.of());
        List<String> components = request.components();
        if (components.isEmpty()) {
            components = offered.isEmpty() || offered.contains("main") ? List.of("main") : offered;
        }
        List<Stanza> supporting = new ArrayList<>();
        if (offered.contains("main") && !components.contains("main")) {
            supporting.addAll(packages(indexes, List.of("main")));
        }
        for (String base : request.baseSuites()) {
            supporting.addAll(packages(mirrorIndexes.in(Release.belowDists(base)), List.of("main")));
        }
        List<String> contentsIndexes = new ArrayList<>();
        for (String component : components) {
            architectures().forEach(architecture -> contentsIndexes.add(component + "/Contents-" + architecture));
        }
        return new Repository(
                any -> indexes.mirror(),
                suite,
                packages(indexes, components),
                supporting,
                List.of(),
                Publication.of(indexes, components, contentsIndexes));
    }

    private List<String> architectures() {
        return request.architectures().isEmpty() ? List.of("amd64") : request.architectures();
    }

    private List<Stanza> packages(Indexes indexes, List<String> components) throws IOException {
        Release release = indexes.release().orElse(null);
        // An Architecture: all package may be in each architecture's index, and must count once.
        Map<String, Stanza> byFile = new LinkedHashMap<>();
        for (String component : components) {
            List<String> architectures = new ArrayList<>(architectures());
            if (release != null && release.hasSeparateIndexForAll(component)) {
                architectures.add("all");
            }
            for (String architecture : architectures) {
                for (Stanza listed : indexes.packages(component + "/binary-" + architecture + "/Packages")) {
                    byFile.putIfAbsent(listed.packageName() + " " + listed.text("filename"), listed);
                }
            }
        }
        return List.copyOf(byFile.values());
    }

    private Repository ofPackagesFile(Path file) throws IOException {
        List<Stanza> packages =
                ofWantedArchitectures(tools.readFile(file, index -> Indexes.parsePackages(index, tools)));
        Mirror mirror = Mirror.local(findTop(requireNonNull(file.getParent()), packages), tools.progress());
        return new Repository(any -> mirror, null, packages, List.of(), List.of(), Publication.NONE);
    }

    /** Goes up from the index to the first directory in which the packages' relative file names exist. */
    private static Path findTop(Path indexDirectory, List<Stanza> packages) {
        for (Path top = indexDirectory; top != null; top = top.getParent()) {
            File directory = top.toFile();
            if (packages.stream().limit(16).anyMatch(listed -> new File(directory, listed.text("filename")).isFile())) {
                return top;
            }
        }
        return indexDirectory;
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
                        new HashMap<>(tools.readFile(file, deb -> DebReader.readControl(deb, tools.files()))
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
