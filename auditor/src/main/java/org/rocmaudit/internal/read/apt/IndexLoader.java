package org.rocmaudit.internal.read.apt;

import static java.util.Objects.requireNonNull;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.rocmaudit.internal.facts.Stanza;
import org.rocmaudit.internal.facts.SubjectKind;
import org.rocmaudit.internal.io.BadInputException;
import org.rocmaudit.internal.io.Cursor;
import org.rocmaudit.internal.io.DigestingStream;
import org.rocmaudit.internal.io.Failures;
import org.rocmaudit.internal.io.net.Http;
import org.rocmaudit.internal.read.Content;
import org.rocmaudit.internal.read.deb.ChangesFile;
import org.rocmaudit.internal.read.deb.ControlParser;
import org.rocmaudit.internal.read.deb.DebReader;
import org.rocmaudit.internal.read.deb.ListedFile;
import org.rocmaudit.internal.read.run.ReadTools;
import org.rocmaudit.internal.text.Words;

/** Finds a repository's Packages indexes and verifies them against its Release file. */
public final class IndexLoader {
    /** No index can have this field name, so it marks stanzas that came from the packages themselves. */
    static final String FROM_POOL = ":pool";

    private static final List<String> SUFFIXES = List.of(".gz", ".xz", ".zst", ".bz2", "");
    private static final Set<String> FIELDS = Set.of(
            "package",
            "version",
            "architecture",
            "source",
            "maintainer",
            "depends",
            "pre-depends",
            "provides",
            "multi-arch",
            "built-using",
            "static-built-using",
            "auto-built-package",
            "filename",
            "size",
            "sha256");

    private final ArchiveRequest request;
    private final ReadTools reader;
    private final Path workingDirectory;

    public IndexLoader(ArchiveRequest request, ReadTools reader, Path workingDirectory) {
        this.request = request;
        this.reader = reader;
        this.workingDirectory = workingDirectory;
    }

    public Repository load() throws IOException {
        AptDefaults defaults = request.source() == null
                ? AptDefaults.ask(reader.http().environment())
                : new AptDefaults(request.source(), null);
        String source = defaults.mirror().replaceFirst("^file:(//)?", "");
        try {
            Repository repository = load(source, request.suite() != null ? request.suite() : defaults.suite());
            if (repository.packages().isEmpty() && repository.failures().isEmpty()) {
                throw new BadInputException("it lists no package");
            }
            return repository;
        } catch (IOException e) {
            throw Failures.within(Http.withoutCredentials(source), e);
        }
    }

    private Repository load(String source, @Nullable String suite) throws IOException {
        URI address = Http.parse(source).orElse(null);
        if (address == null && source.contains("://")) {
            throw new BadInputException("only http, https and file addresses are supported");
        }
        Path path = workingDirectory.resolve(source).normalize();
        Mirror mirror = address != null ? Mirror.remote(address, reader) : Mirror.local(path, reader.progress());
        if (suite != null) {
            return ofSuite(mirror, suite);
        }
        if (address == null && !Files.isDirectory(path)) {
            return ofPackagesFile(path);
        }
        if (address == null && SUFFIXES.stream().noneMatch(suffix -> Files.exists(path.resolve("Packages" + suffix)))) {
            if (Files.isDirectory(path.resolve("dists"))) {
                throw new BadInputException("this mirror has suites; name one with --suite");
            }
            return ofPool(path, mirror);
        }
        Optional<Release> release = Release.load(mirror, "", request.trust(), reader);
        return new Repository(
                mirror, null, ofWantedArchitectures(index(mirror, "", "Packages", release)), List.of(), List.of());
    }

    private Repository ofSuite(Mirror mirror, String suite) throws IOException {
        Optional<Release> release = Release.load(mirror, "dists/" + suite + "/", request.trust(), reader);
        List<String> offered = release.map(each -> Words.split(each.fields().text("components")))
                .orElse(List.of());
        List<String> components = request.components();
        if (components.isEmpty()) {
            components = offered.isEmpty() || offered.contains("main") ? List.of("main") : offered;
        }
        List<Stanza> supporting = new ArrayList<>();
        if (offered.contains("main") && !components.contains("main")) {
            supporting.addAll(indexes(mirror, suite, release, List.of("main")));
        }
        for (String base : request.baseSuites()) {
            supporting.addAll(indexes(
                    mirror,
                    base,
                    Release.load(mirror, "dists/" + base + "/", request.trust(), reader),
                    List.of("main")));
        }
        return new Repository(mirror, suite, indexes(mirror, suite, release, components), supporting, List.of());
    }

    private List<Stanza> indexes(Mirror mirror, String suite, Optional<Release> release, List<String> components)
            throws IOException {
        List<String> architectures =
                new ArrayList<>(request.architectures().isEmpty() ? List.of("amd64") : request.architectures());
        boolean allIsSeparate = release.filter(each ->
                        each.fields().get("No-Support-for-Architecture-all").isEmpty()
                                && Words.split(each.fields().text("architectures"))
                                        .contains("all"))
                .isPresent();
        // Packages for all architectures stand in each architecture's index.
        Map<String, Stanza> byFile = new LinkedHashMap<>();
        for (String component : components) {
            boolean hasAll = allIsSeparate
                    && release.get().files().keySet().stream()
                            .anyMatch(name -> name.startsWith(component + "/binary-all/"));
            for (String architecture : hasAll
                    ? Stream.concat(architectures.stream(), Stream.of("all")).toList()
                    : architectures) {
                for (Stanza listed : index(
                        mirror, "dists/" + suite + "/", component + "/binary-" + architecture + "/Packages", release)) {
                    byFile.putIfAbsent(listed.packageName() + " " + listed.text("filename"), listed);
                }
            }
        }
        return List.copyOf(byFile.values());
    }

    /** A Release file lists forms of an index that the mirror need not have, so try each. */
    private List<Stanza> index(Mirror mirror, String directory, String name, Optional<Release> release)
            throws IOException {
        for (String suffix : SUFFIXES) {
            ListedFile listed =
                    release.map(each -> each.files().get(name + suffix)).orElse(null);
            if (release.isPresent() && listed == null) {
                continue;
            }
            try (InputStream in = mirror.file(directory + name + suffix).open()) {
                return listed == null
                        ? parse(Cursor.over(in))
                        : DigestingStream.verified(in, listed.digest(), listed.size(), this::parse);
            } catch (IOException e) {
                if (!Mirror.isAbsence(e)) {
                    throw Failures.within(directory + name + suffix, e);
                }
            }
        }
        throw new BadInputException(
                "it has no " + directory + name + (release.isPresent() ? " with a SHA256 in Release" : ""));
    }

    private List<Stanza> parse(Cursor index) throws IOException {
        return reader.files()
                .context()
                .decompressor()
                .read(
                        index,
                        text -> ControlParser.parse(
                                text, name -> FIELDS.contains(name) || name.startsWith("x-"), reader.limits()));
    }

    /** File names count from the repository's top, which is the index's directory or one above it. */
    private Repository ofPackagesFile(Path file) throws IOException {
        List<Stanza> packages = ofWantedArchitectures(reader.readFile(file, this::parse));
        Path directory = requireNonNull(file.getParent());
        Path top = Stream.iterate(directory, Objects::nonNull, Path::getParent)
                .filter(candidate -> packages.stream()
                        .limit(16)
                        .anyMatch(each -> new File(candidate.toFile(), each.text("filename")).isFile()))
                .findFirst()
                .orElse(directory);
        return new Repository(Mirror.local(top, reader.progress()), null, packages, List.of(), List.of());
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
                fields.remove("sha256");
                fields.putAll(Map.of("filename", name, "size", Long.toString(Files.size(file)), FROM_POOL, ""));
                packages.add(new Stanza(fields));
            } catch (IOException e) {
                failures.add(Content.Failed.of(name, SubjectKind.PACKAGE, e));
            }
        }
        return new Repository(mirror, null, ofWantedArchitectures(packages), List.of(), failures);
    }

    private List<Stanza> ofWantedArchitectures(List<Stanza> packages) {
        List<String> wanted = request.architectures();
        return packages.stream()
                .filter(each ->
                        wanted.isEmpty() || each.architecture().equals("all") || wanted.contains(each.architecture()))
                .toList();
    }
}
