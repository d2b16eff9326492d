package org.rocmaudit.internal.archive.repository;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Optional;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.io.function.IOSupplier;
import org.jspecify.annotations.Nullable;
import org.rocmaudit.internal.input.Content;
import org.rocmaudit.internal.input.cache.Blob;
import org.rocmaudit.internal.input.cache.FactsCache;
import org.rocmaudit.internal.input.deb.DebPackage;
import org.rocmaudit.internal.input.deb.DebReader;
import org.rocmaudit.internal.input.deb.ListedFile;
import org.rocmaudit.internal.input.deb.PackageSet;
import org.rocmaudit.internal.input.deb.Stanza;
import org.rocmaudit.internal.input.run.ReadTools;
import org.rocmaudit.internal.input.scan.Rereader;
import org.rocmaudit.internal.model.facts.LibraryRole;
import org.rocmaudit.internal.model.facts.SubjectKind;
import org.rocmaudit.internal.support.BadInputException;
import org.rocmaudit.internal.support.Failures;
import org.rocmaudit.internal.support.bytes.Cursor;
import org.rocmaudit.internal.support.bytes.Digest;
import org.rocmaudit.internal.support.bytes.DigestingStream;

/**
 * The packages that a repository lists, and the means to read them.
 *
 * @param mirrors for each listed package, the mirror that has its file
 * @param suite null for a flat repository or a pool, which need not hold its packages' dependencies
 * @param supporting packages that only supply dependencies
 * @param onRequest the versions that apt installs only when they are named, as in NAME=VERSION
 * @param failures the files of a pool that are not packages after all, or those of apt's sources that could not be read
 */
public record Repository(
        Function<Stanza, Mirror> mirrors,
        @Nullable String suite,
        List<Stanza> packages,
        List<Stanza> supporting,
        List<Stanza> onRequest,
        List<Content.Failed> failures,
        Publication publication) {
    public Repository(
            Function<Stanza, Mirror> mirrors,
            @Nullable String suite,
            List<Stanza> packages,
            List<Stanza> supporting,
            List<Content.Failed> failures,
            Publication publication) {
        this(mirrors, suite, packages, supporting, List.of(), failures, publication);
    }

    /**
     * A repository answers for every name that it has in some version. For other names, a flat repository relies on a
     * distribution, and so does a suite without a C library where system libraries are concerned.
     */
    private boolean mayComeFromElsewhere(PackageSet resolver, String name) {
        if (resolver.hasName(name) || hasOnRequest(name)) {
            return false;
        }
        boolean fromDistribution =
                !resolver.hasName("libc6") && LibraryRole.ofPackage(name).contains(LibraryRole.SYSTEM);
        return suite == null || fromDistribution;
    }

    private boolean hasOnRequest(String name) {
        return onRequest.stream().anyMatch(listed -> listed.packageName().equals(name));
    }

    /** The architectures whose packages were loaded. */
    public SortedSet<String> architectures() {
        return packages.stream()
                .map(Stanza::architecture)
                .filter(name -> !name.equals("all"))
                .collect(Collectors.toCollection(TreeSet::new));
    }

    /** Whole indexes take long to read, so what is made of them is cached while they and the question stay the same. */
    public static <T> T cached(
            List<Repository> suites, String question, Class<T> type, FactsCache cache, IOSupplier<T> answer)
            throws IOException {
        StringBuilder key = new StringBuilder(question);
        for (Repository suite : suites) {
            Optional<String> state = suite.publication.lazyIndexes().fingerprint();
            if (state.isEmpty()) {
                return answer.get();
            }
            key.append(state.get()).append(suite.architectures());
            suite.supporting.forEach(listed -> key.append(listed.text("filename")));
        }
        return cache.getOrRead(
                Digest.sha256(key.toString().getBytes(UTF_8)), InputStream::nullInputStream, type, answer);
    }

    /** For the index of another architecture. */
    public PackageSet resolverOf(List<Stanza> index) {
        return new PackageSet(index, List.of(), this::mayComeFromElsewhere);
    }

    public PackageSet resolver() {
        return resolver(List.of());
    }

    public PackageSet resolver(List<Stanza> lastResorts) {
        return new PackageSet(withSupporting(), lastResorts, this::mayComeFromElsewhere);
    }

    public List<Stanza> withSupporting() {
        return Stream.concat(packages.stream(), supporting.stream()).toList();
    }

    /** Reads one package. A package that cannot be read gives a {@link Content.Failed}. */
    public Content read(Stanza listed, ReadTools tools) {
        String name = listed.text("Filename");
        try {
            Blob blob = mirrors.apply(listed).file(name);
            return listed.get(MirrorClient.FROM_POOL).isPresent()
                    ? readUnverified(blob, tools)
                    : readVerified(blob, listed, tools);
        } catch (IOException e) {
            return new Content.Failed(listed.packageName(), SubjectKind.PACKAGE, listed, Failures.describe(name, e));
        }
    }

    private static Content readUnverified(Blob blob, ReadTools tools) throws IOException {
        try (InputStream in = blob.open()) {
            Rereader again = (wanted, visitor) -> blob.read(deb -> visit(visitor, deb));
            return new Content.Packaged(
                    DebReader.read(Cursor.over(in), tools.files()),
                    again.asPackage(tools.files().context()));
        }
    }

    /** The package is verified as it streams, and its facts are cached by its checksum. */
    private static Content readVerified(Blob blob, Stanza listed, ReadTools tools) throws IOException {
        String algorithm = Release.DIGESTS.stream()
                .filter(field -> listed.get(field).isPresent())
                .findFirst()
                .orElseThrow(() -> new BadInputException("the index gives no SHA256 or SHA512 for it"));
        ListedFile file =
                ListedFile.of(listed.text("Filename"), listed.text("Size"), algorithm, listed.text(algorithm));
        DebPackage deb = tools.cache()
                .getOrRead(
                        file.digest(),
                        blob,
                        DebPackage.class,
                        () -> verified(blob, file, content -> DebReader.read(content, tools.files())));
        Rereader again = (wanted, visitor) -> verified(blob, file, content -> visit(visitor, content));
        return new Content.Packaged(deb, again.asPackage(tools.files().context()));
    }

    private static <T> T verified(Blob blob, ListedFile file, DigestingStream.ContentReader<T> reading)
            throws IOException {
        try (InputStream in = blob.open()) {
            return DigestingStream.verified(in, file.digest(), file.size(), reading);
        }
    }

    private static Cursor visit(Rereader.Visitor visitor, Cursor deb) throws IOException {
        visitor.file(Rereader.Member.WHOLE, deb);
        return deb;
    }
}
