package org.rocmaudit.internal.archive.repository;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import org.apache.commons.io.function.IOSupplier;
import org.jspecify.annotations.Nullable;
import org.rocmaudit.internal.input.deb.ControlParser;
import org.rocmaudit.internal.input.deb.ListedFile;
import org.rocmaudit.internal.input.deb.Stanza;
import org.rocmaudit.internal.input.run.ReadTools;
import org.rocmaudit.internal.support.BadInputException;
import org.rocmaudit.internal.support.Failures;
import org.rocmaudit.internal.support.bytes.Cursor;
import org.rocmaudit.internal.support.bytes.Digest;
import org.rocmaudit.internal.support.bytes.DigestingStream;

/** The index files below one Release file, each verified against it as it streams. */
record Indexes(Mirror mirror, String directory, Optional<Release> release, ReadTools tools) {
    private static final List<String> SUFFIXES = List.of(".gz", ".xz", ".zst", ".bz2", "");

    /** Only these fields, and the X- fields of a package, are kept in memory. */
    private static final Set<String> PACKAGES_FIELDS = Set.of(
            "package",
            "version",
            "architecture",
            "source",
            "maintainer",
            "depends",
            "pre-depends",
            "recommends",
            "suggests",
            "provides",
            "breaks",
            "conflicts",
            "essential",
            "multi-arch",
            "built-using",
            "static-built-using",
            "auto-built-package",
            "filename",
            "size",
            "sha256",
            "sha512");

    private static final Set<String> SOURCES_FIELDS = Set.of(
            "package",
            "version",
            "binary",
            "package-list",
            "extra-source-only",
            "uploaders",
            "testsuite",
            "build-depends",
            "build-depends-arch",
            "build-depends-indep",
            "build-conflicts",
            "build-conflicts-arch",
            "build-conflicts-indep",
            "architecture");

    /** The entries that a query chose, in the form that the cache stores. */
    record Selected(List<Stanza> stanzas) {}

    static Indexes load(Mirror mirror, String suite, Trust trust, ReadTools tools) throws IOException {
        String directory = Release.directoryOf(suite);
        return new Indexes(mirror, directory, Release.load(mirror, directory, trust, tools), tools);
    }

    static boolean hasPackagesFile(Path directory) {
        return SUFFIXES.stream().anyMatch(suffix -> Files.exists(directory.resolve("Packages" + suffix)));
    }

    static List<Stanza> parsePackages(Cursor index, ReadTools tools) throws IOException {
        return parse(index, name -> PACKAGES_FIELDS.contains(name) || name.startsWith("x-"), tools);
    }

    private static List<Stanza> parse(Cursor index, Predicate<String> fields, ReadTools tools) throws IOException {
        return tools.files()
                .context()
                .decompressor()
                .read(index, text -> ControlParser.parse(text, fields, tools.limits()));
    }

    List<Stanza> packages(String name) throws IOException {
        return read(name, index -> parsePackages(index, tools))
                .orElseThrow(() -> new BadInputException("it has no " + directory + name
                        + (release.isPresent() ? " with a SHA256 or SHA512 in Release" : "")));
    }

    /** A part of a Packages or Sources index; empty where the repository has no such index. */
    Optional<List<Stanza>> select(String name, IndexQuery query) throws IOException {
        return cached(
                        name,
                        query.cacheKey(),
                        Selected.class,
                        index -> new Selected(parseEither(name, index).stream()
                                .filter(query::matches)
                                .toList()))
                .map(Selected::stanzas);
    }

    /** All of a Packages or Sources index; nothing where the repository has no such index. */
    List<Stanza> whole(String name) throws IOException {
        return read(name, index -> parseEither(name, index)).orElse(List.of());
    }

    private List<Stanza> parseEither(String name, Cursor index) throws IOException {
        return name.endsWith("Sources") ? parse(index, SOURCES_FIELDS::contains, tools) : parsePackages(index, tools);
    }

    /**
     * Parses an index, and caches the result under its digest from the Release file. Empty if there is no such index.
     *
     * @param parserKey tells apart the results that different parsers give for one index
     */
    <T> Optional<T> cached(String name, String parserKey, Class<T> type, DigestingStream.ContentReader<T> parser)
            throws IOException {
        IOSupplier<T> reading = () -> read(name, parser).orElseThrow(() -> new NoSuchFileException(name));
        ListedFile listed = SUFFIXES.stream()
                .map(suffix -> releaseEntry(name + suffix))
                .filter(Objects::nonNull)
                .findFirst()
                .orElse(null);
        try {
            if (listed == null) {
                return Optional.of(reading.get());
            }
            Digest key = Digest.sha256((listed.digest() + " " + parserKey).getBytes(UTF_8));
            return Optional.of(tools.cache().getOrRead(key, InputStream::nullInputStream, type, reading));
        } catch (NoSuchFileException absent) {
            return Optional.empty();
        }
    }

    private @Nullable ListedFile releaseEntry(String name) {
        return release.isEmpty() ? null : release.get().files().get(name);
    }

    /** Tries each compression, as a Release file also lists forms of an index that the mirror does not have. */
    private <T> Optional<T> read(String name, DigestingStream.ContentReader<T> parser) throws IOException {
        for (String suffix : SUFFIXES) {
            ListedFile listed = releaseEntry(name + suffix);
            if (release.isPresent() && listed == null) {
                continue;
            }
            for (String path : pathsToTry(name + suffix, listed)) {
                try (InputStream in = mirror.file(directory + path).open()) {
                    return Optional.of(
                            listed == null
                                    ? parser.from(Cursor.over(in))
                                    : DigestingStream.verified(in, listed.digest(), listed.size(), parser));
                } catch (IOException e) {
                    if (!Mirror.isAbsence(e)) {
                        throw Failures.within(directory + name + suffix, e);
                    }
                }
            }
        }
        return Optional.empty();
    }

    /** While a mirror is being updated, only the file that is named by its hash still matches the Release file. */
    private List<String> pathsToTry(String name, @Nullable ListedFile listed) {
        boolean byHash = release.isPresent()
                && release.get().fields().text("Acquire-By-Hash").equalsIgnoreCase("yes");
        if (listed == null || !byHash) {
            return List.of(name);
        }
        String parent = name.substring(0, name.lastIndexOf('/') + 1);
        String algorithm = listed.digest().algorithm().toUpperCase(Locale.ROOT);
        return List.of(parent + "by-hash/" + algorithm + "/" + listed.digest().hex(), name);
    }
}
