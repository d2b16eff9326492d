package org.rocmaudit.internal.archive.repository;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.rocmaudit.internal.input.cache.FactsCache;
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
record Indexes(Mirror mirror, String directory, Optional<Release> release, ReadTools reader) {
    private static final List<String> SUFFIXES = List.of(".gz", ".xz", ".zst", ".bz2", "");
    private static final Set<String> OF_PACKAGES = Set.of(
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
            "multi-arch",
            "built-using",
            "static-built-using",
            "auto-built-package",
            "filename",
            "size",
            "sha256",
            "sha512");
    private static final Set<String> OF_SOURCES = Set.of(
            "package",
            "version",
            "binary",
            "package-list",
            "extra-source-only",
            "uploaders",
            "build-depends",
            "build-depends-arch",
            "build-depends-indep");

    /** What is kept of an index. */
    record Selected(List<Stanza> stanzas) {}

    static Indexes load(Mirror mirror, String directory, Trust trust, ReadTools reader) throws IOException {
        return new Indexes(mirror, directory, Release.load(mirror, directory, trust, reader), reader);
    }

    static boolean liesIn(Path directory) {
        return SUFFIXES.stream().anyMatch(suffix -> Files.exists(directory.resolve("Packages" + suffix)));
    }

    static List<Stanza> parsePackages(Cursor index, ReadTools reader) throws IOException {
        return parse(index, name -> OF_PACKAGES.contains(name) || name.startsWith("x-"), reader);
    }

    private static List<Stanza> parse(Cursor index, Predicate<String> fields, ReadTools reader) throws IOException {
        return reader.files()
                .context()
                .decompressor()
                .read(index, text -> ControlParser.parse(text, fields, reader.limits()));
    }

    List<Stanza> packages(String name) throws IOException {
        return read(name, index -> parsePackages(index, reader))
                .orElseThrow(() -> new BadInputException("it has no " + directory + name
                        + (release.isPresent() ? " with a SHA256 or SHA512 in Release" : "")));
    }

    /** A part of a Packages or Sources index; empty where the repository has no such index. */
    Optional<List<Stanza>> select(String name, IndexQuery query) throws IOException {
        return cached(
                        name,
                        query.cacheKey(),
                        Selected.class,
                        index -> new Selected((name.endsWith("Sources")
                                        ? parse(index, OF_SOURCES::contains, reader)
                                        : parsePackages(index, reader))
                                .stream().filter(query::matches).toList()))
                .map(Selected::stanzas);
    }

    /** The signed digest and the question decide the result, so it is kept under both. */
    <T> Optional<T> cached(String name, String question, Class<T> type, DigestingStream.Reading<T> parser)
            throws IOException {
        FactsCache.Deferred<T> reading = () -> read(name, parser).orElseThrow(() -> new NoSuchFileException(name));
        ListedFile listed = SUFFIXES.stream()
                .flatMap(suffix -> Stream.ofNullable(listed(name + suffix)))
                .findFirst()
                .orElse(null);
        try {
            return Optional.of(
                    listed == null
                            ? reading.read()
                            : reader.cache()
                                    .obtain(
                                            Digest.sha256((listed.digest() + " " + question).getBytes(UTF_8)),
                                            InputStream::nullInputStream,
                                            type,
                                            reading));
        } catch (NoSuchFileException absent) {
            return Optional.empty();
        }
    }

    private @Nullable ListedFile listed(String name) {
        return release.map(each -> each.files().get(name)).orElse(null);
    }

    /** A Release file lists forms of an index that the mirror need not have, so try each. */
    private <T> Optional<T> read(String name, DigestingStream.Reading<T> parser) throws IOException {
        for (String suffix : SUFFIXES) {
            ListedFile listed = listed(name + suffix);
            for (String path :
                    release.isPresent() && listed == null ? List.<String>of() : places(name + suffix, listed)) {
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
    private List<String> places(String name, @Nullable ListedFile listed) {
        boolean byHash = release.filter(
                        each -> each.fields().text("Acquire-By-Hash").equalsIgnoreCase("yes"))
                .isPresent();
        return listed == null || !byHash
                ? List.of(name)
                : List.of(
                        name.substring(0, name.lastIndexOf('/') + 1) + "by-hash/"
                                + listed.digest().algorithm().toUpperCase(Locale.ROOT) + "/"
                                + listed.digest().hex(),
                        name);
    }
}
