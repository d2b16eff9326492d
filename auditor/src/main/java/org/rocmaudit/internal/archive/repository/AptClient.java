package org.rocmaudit.internal.archive.repository;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.rocmaudit.internal.input.Content;
import org.rocmaudit.internal.input.deb.ControlParser;
import org.rocmaudit.internal.input.deb.ListedFile;
import org.rocmaudit.internal.input.deb.Stanza;
import org.rocmaudit.internal.input.run.ReadTools;
import org.rocmaudit.internal.model.facts.SubjectKind;
import org.rocmaudit.internal.model.text.Words;
import org.rocmaudit.internal.support.BadInputException;
import org.rocmaudit.internal.support.Failures;
import org.rocmaudit.internal.support.Names;
import org.rocmaudit.internal.support.files.TempFiles;
import org.rocmaudit.internal.support.http.Http;

/** Has apt fetch everything, so that its sources, keys, proxies and logins count. */
record AptClient(Apt system, ArchiveRequest request, ReadTools tools) implements RepositoryClient {
    /** Without a suite, a name is looked up in all of apt's sources. */
    @Override
    public Repository loadForNames() throws IOException {
        return request.suite() == null ? loadAllSources() : load();
    }

    @Override
    public Repository load() throws IOException {
        List<AptIndex> known = new ArrayList<>(system.downloaded());
        try (TempFiles.Folder folder = new TempFiles.Folder()) {
            // Without lists to read, apt answers at once.
            known.addAll(system.withListsIn(folder).configured());
        }
        AptIndex source = best(known, request.suite());
        known.removeIf(index -> !index.repository().equals(source.repository()));
        try {
            return new IndexLoader(request, suite -> indexes(best(known, suite), suite, request.trust()))
                    .load(requireNonNullElse(request.suite(), source.suite().isEmpty() ? "./" : source.suite()));
        } catch (IOException e) {
            throw Failures.within(Http.withoutCredentials(source.repository()), e);
        }
    }

    /** Prefers a source that has the suite, and then Debian's or Ubuntu's own to a third party's. */
    private static AptIndex best(List<AptIndex> known, @Nullable String suite) {
        return Collections.min(
                known,
                Comparator.comparing((AptIndex index) -> suite == null || !index.isOfSuite(suite))
                        .thenComparing(index -> !index.isOfADistribution()));
    }

    /** apt judges the suite's Release file by the source's own options, unless the user has said whom to trust. */
    private Indexes indexes(AptIndex source, String suite, Trust trust) throws IOException {
        Mirror mirror = new AptTransport(system, source.repository(), tools);
        if (!trust.keyrings().isEmpty() || trust.allowUnsigned()) {
            return Indexes.load(mirror, suite, trust, tools);
        }
        try (TempFiles.Folder folder = new TempFiles.Folder()) {
            // The entry may hold a login, and only its owner can read a temporary file.
            Path entry =
                    Files.createTempFile(folder.resolve(""), "entry", source.isFromParagraph() ? ".sources" : ".list");
            Files.write(entry, Names.encode(source.entryFor(suite)));
            Apt fresh =
                    system.withListsIn(folder).with("Dir::Etc::SourceList=" + entry, "Dir::Etc::SourceParts=/dev/null");
            String complaints = fresh.update(folder, trust, tools.http(), Set.of());
            AptIndex accepted = fresh.configured().stream()
                    .filter(index -> index.repository().equals(source.repository()) && index.isSigned())
                    .findFirst()
                    .orElseThrow(() -> new BadInputException("apt has no signed Release file of " + suite
                            + (complaints.isEmpty() ? "" : " (" + complaints + ")")
                            + "; see --suite, --keyring, --allow-unsigned and --allow-expired"));
            return new Indexes(mirror, Release.directoryOf(suite), accepted.release(trust, tools), tools);
        }
    }

    /** apt's own lists will do if they are all there and still valid, and no option asks for others. */
    private Repository loadAllSources() throws IOException {
        try (TempFiles.Folder folder = new TempFiles.Folder()) {
            if (request.architectures().isEmpty() && request.trust().keyrings().isEmpty()) {
                Apt own = system.withCacheIn(folder);
                List<AptIndex> downloaded = own.downloaded();
                if (missingSources(own, downloaded).isEmpty() && !anyExpired(downloaded)) {
                    return read(own, downloaded, List.of());
                }
            }
            Apt fresh = system.withListsIn(folder);
            if (!request.architectures().isEmpty()) {
                fresh = fresh.with("APT::Architectures=" + String.join(",", request.architectures()));
            }
            String complaints = fresh.update(folder, request.trust(), tools.http(), Set.of("deb::Packages"));
            List<AptIndex> updated = fresh.downloaded();
            Set<String> missing = missingSources(fresh, updated);
            if (missing.isEmpty()) {
                return read(fresh, updated, List.of());
            }
            String failure = String.join(", ", missing) + ": apt cannot read it (" + complaints
                    + "); to do without this source, name one with --suite or --mirror";
            if (updated.isEmpty()) {
                throw new BadInputException("none of apt's sources could be read: " + failure);
            }
            return read(fresh, updated, List.of(new Content.Failed("apt's sources", SubjectKind.FILE, null, failure)));
        }
    }

    private boolean anyExpired(List<AptIndex> indexes) throws IOException {
        if (request.trust().allowExpired()) {
            return false;
        }
        for (AptIndex index : indexes) {
            Release release = index.release(request.trust(), tools).orElse(null);
            if (release != null && Release.isExpired(release.fields())) {
                return true;
            }
        }
        return false;
    }

    /** The sources of which apt lacks an index, which may hold a newer version. A binary-all index does not count, as
     * its packages are in each architecture's index too. */
    private Set<String> missingSources(Apt apt, List<AptIndex> downloaded) throws IOException {
        Set<String> present =
                downloaded.stream().map(index -> index.source() + index.name()).collect(Collectors.toSet());
        Set<String> missing = new LinkedHashSet<>();
        for (AptIndex index : apt.configured()) {
            if (!present.contains(index.source() + index.name())
                    && !index.fields().architecture().equals("all")
                    && !isEmpty(index)) {
                missing.add(index.source());
            }
        }
        return missing;
    }

    /** apt keeps no index that Release shows to be empty. A component that Release lacks is a mistake instead. */
    private boolean isEmpty(AptIndex index) throws IOException {
        Release release = index.release(new Trust(List.of(), true, true), tools).orElse(null);
        if (release == null) {
            return false;
        }
        ListedFile plain = release.files().get(index.name());
        return plain != null
                ? plain.size() == 0
                : release.components().contains(index.fields().text("component"))
                        && !release.listsFileStartingWith(index.name());
    }

    private Repository read(Apt apt, List<AptIndex> indexes, List<Content.Failed> failures) throws IOException {
        List<String> architectures = request.architectures().isEmpty()
                ? Words.split(apt.text("apt-config", "dump", "--format", "%v%n", "APT::Architecture"))
                : request.architectures();
        IdentityHashMap<Stanza, Mirror> mirrors = new IdentityHashMap<>();
        Map<String, Stanza> packagesById = new LinkedHashMap<>();
        List<Publication> publications = new ArrayList<>();
        for (AptIndex index : indexes) {
            if (!index.fields().text("trusted").equals("yes")
                    && !request.trust().allowUnsigned()) {
                throw new BadInputException(
                        index.source() + ": apt does not trust it; pass --allow-unsigned to read it anyway");
            }
            Mirror mirror = new AptTransport(system, index.repository(), tools);
            for (Stanza listed :
                    apt.read(text -> Indexes.parsePackages(text, tools), Apt.HELPER, "cat-file", index.file())) {
                boolean isWanted = listed.architecture().equals("all") || architectures.contains(listed.architecture());
                if (isWanted && packagesById.putIfAbsent(idOf(listed), listed) == null) {
                    mirrors.put(listed, mirror);
                }
            }
            Indexes ofSuite = new Indexes(
                    mirror, Release.directoryOf(index.suite()), index.release(request.trust(), tools), tools);
            String architecture = index.fields().architecture();
            if (architectures.contains(architecture)) {
                String contents = index.fields().text("component") + "/Contents-" + architecture;
                publications.add(Publication.of(ofSuite, List.of(), List.of(contents)));
            }
        }

        Set<String> candidates = candidates(apt);
        Map<Boolean, List<Stanza>> byCandidacy = packagesById.values().stream()
                .collect(Collectors.partitioningBy(listed -> candidates.contains(idOf(listed))));
        return new Repository(
                listed -> requireNonNull(mirrors.get(listed)),
                indexes.stream()
                        .map(AptIndex::suite)
                        .filter(suite -> !Release.isFlat(suite))
                        .findFirst()
                        .orElse(null),
                byCandidacy.getOrDefault(true, List.of()),
                List.of(),
                byCandidacy.getOrDefault(false, List.of()),
                failures,
                Publication.ofSeveral(publications));
    }

    /** The versions that apt's pins choose. */
    private Set<String> candidates(Apt apt) throws IOException {
        Set<String> fields = Set.of("package", "architecture", "version");
        return apt
                .read(text -> ControlParser.parse(text, fields::contains, tools.limits()), "apt-cache", "dumpavail")
                .stream()
                .map(AptClient::idOf)
                .collect(Collectors.toSet());
    }

    private static String idOf(Stanza listed) {
        return listed.packageName() + ":" + listed.architecture() + "=" + listed.version();
    }
}
