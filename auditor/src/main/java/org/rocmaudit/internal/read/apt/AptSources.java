package org.rocmaudit.internal.read.apt;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.rocmaudit.internal.facts.Stanza;
import org.rocmaudit.internal.facts.SubjectKind;
import org.rocmaudit.internal.io.BadInputException;
import org.rocmaudit.internal.io.Scratch;
import org.rocmaudit.internal.io.net.Http;
import org.rocmaudit.internal.read.Content;
import org.rocmaudit.internal.read.deb.ControlParser;
import org.rocmaudit.internal.read.run.ReadTools;
import org.rocmaudit.internal.text.Words;

/** The packages that apt would install, from the indexes that apt has downloaded and verified. */
final class AptSources {
    private final ArchiveRequest request;
    private final ReadTools reader;
    private final Path workingDirectory;
    private final Apt system;

    AptSources(Apt system, ArchiveRequest request, ReadTools reader, Path workingDirectory) {
        this.request = request;
        this.reader = reader;
        this.workingDirectory = workingDirectory;
        this.system = request.architectures().isEmpty()
                ? system
                : system.with("APT::Architectures=" + String.join(",", request.architectures()));
    }

    private boolean isAskedFor(AptIndex index) {
        return request.suite() == null || index.isOf(request.suite());
    }

    /** apt's own lists will do if they are all there, and no option asks for others. */
    Repository load() throws IOException {
        List<AptIndex> downloaded = system.downloaded();
        if (request.suite() == null
                && request.architectures().isEmpty()
                && request.trust().keyrings().isEmpty()
                && unread(system, downloaded).isEmpty()) {
            return read(system, downloaded, List.of());
        }
        try (Scratch.Folder folder = new Scratch.Folder()) {
            Apt apt = withListsIn(folder, downloaded);
            // The hooks are for the system's lists, which stay as they are.
            Path noHooks = Files.writeString(folder.resolve("apt.conf"), "#clear APT::Update;\n");
            String complaints = apt.attempt(folder.resolve("log"), "apt-get", "-c", noHooks.toString(), "update")
                    .output();
            List<AptIndex> updated = apt.downloaded();
            List<Content.Failed> failures = unread(apt, updated).stream()
                    .map(source -> new Content.Failed(
                            "apt's sources",
                            SubjectKind.FILE,
                            null,
                            source.source() + ": apt cannot read it (" + about(source, complaints)
                                    + "); to do without this source, name one with --suite or --mirror"))
                    .toList();
            if (updated.isEmpty() && !failures.isEmpty()) {
                throw new BadInputException("none of apt's sources could be read: "
                        + failures.get(0).failure());
            }
            return read(apt, updated.stream().filter(this::isAskedFor).toList(), failures);
        }
    }

    private static String about(AptIndex source, String complaints) {
        String place = Http.withoutCredentials(source.repository()).replaceFirst("/+$", "");
        return Stream.of(complaints.split("; ", -1))
                .filter(complaint -> complaint.contains(place))
                .findFirst()
                .orElse(complaints);
    }

    /** It starts from copies of the system's, so that apt fetches only what has changed. Those do not prove other keys. */
    private Apt withListsIn(Scratch.Folder folder, List<AptIndex> downloaded) throws IOException {
        // As root, apt downloads under a user of its own.
        Files.setAttribute(folder.resolve(""), "unix:mode", 0755);
        Path lists = Files.createDirectory(folder.resolve("lists"));
        Trust trust = request.trust();
        Apt apt = system.with(
                "Dir::State::Lists=" + lists,
                "Dir::Cache=" + folder.resolve(""),
                "Dir::Cache::pkgcache=pkgcache.bin",
                "Dir::Cache::srcpkgcache=",
                "Acquire::Languages=none",
                "Acquire::Retries=" + Math.min(1, reader.http().retries()),
                "Acquire::http::Timeout=" + reader.http().timeout().toSeconds());
        apt = trust.allowExpired() ? apt.with("Acquire::Check-Valid-Until=false") : apt;
        apt = trust.allowUnsigned() ? apt.with("Acquire::AllowInsecureRepositories=true") : apt;
        if (!trust.keyrings().isEmpty()) {
            Path keys = Files.createDirectory(folder.resolve("keys"));
            Files.write(keys.resolve("given.gpg"), SignatureCheck.joined(trust.keyrings()));
            return apt.with("Dir::Etc::Trusted=/dev/null", "Dir::Etc::TrustedParts=" + keys);
        }
        for (AptIndex index : downloaded) {
            Optional<Path> release = index.releaseFile();
            for (Path file : Stream.of(
                            Stream.of(Path.of(index.file())),
                            release.stream(),
                            release.map(each -> Path.of(each + ".gpg")).stream())
                    .flatMap(each -> each)
                    .filter(Files::exists)
                    .toList()) {
                Files.copy(file, lists.resolve(file.getFileName()), StandardCopyOption.REPLACE_EXISTING);
                Files.setLastModifiedTime(lists.resolve(file.getFileName()), Files.getLastModifiedTime(file));
            }
        }
        return apt;
    }

    /** One index of each source that apt has nothing of. Such a source may hold a newer version. */
    private List<AptIndex> unread(Apt apt, List<AptIndex> downloaded) throws IOException {
        Set<String> seen = downloaded.stream().map(AptIndex::source).collect(Collectors.toCollection(HashSet::new));
        return apt.configured().stream()
                .filter(index -> isAskedFor(index) && !isEmpty(index) && seen.add(index.source()))
                .toList();
    }

    /** Whether its Release file shows that there is nothing to download. */
    private static boolean isEmpty(AptIndex index) {
        return index.releaseFile()
                .flatMap(Release::asAptKeepsIt)
                .filter(release -> release.files().values().stream()
                        .noneMatch(file -> file.name().equals(index.fields().text("metakey")) && file.size() > 0))
                .isPresent();
    }

    private Repository read(Apt apt, List<AptIndex> indexes, List<Content.Failed> failures) throws IOException {
        List<String> architectures = request.architectures().isEmpty()
                ? Words.split(apt.text("apt-config", "dump", "--format", "%v%n", "APT::Architecture"))
                : request.architectures();
        Map<Stanza, Mirror> mirrors = new IdentityHashMap<>();
        Map<String, Mirror> byRepository = new HashMap<>();
        Map<String, Stanza> versions = new LinkedHashMap<>();
        List<Publication> publications = new ArrayList<>();
        for (AptIndex index : indexes) {
            if (!index.fields().text("trusted").equals("yes")
                    && !request.trust().allowUnsigned()) {
                throw new BadInputException(
                        index.source() + ": apt does not trust it; pass --allow-unsigned to read it anyway");
            }
            Mirror known = byRepository.get(index.repository());
            Mirror mirror =
                    known != null ? known : AptTransport.to(index.repository(), system, workingDirectory, reader);
            byRepository.put(index.repository(), mirror);
            for (Stanza listed :
                    apt.read(text -> Indexes.parsePackages(text, reader), Apt.HELPER, "cat-file", index.file())) {
                if ((listed.architecture().equals("all") || architectures.contains(listed.architecture()))
                        && versions.putIfAbsent(versionOf(listed), listed) == null) {
                    mirrors.put(listed, mirror);
                }
            }
            index.releaseFile()
                    .filter(any -> architectures.contains(index.fields().text("architecture")))
                    .flatMap(Release::asAptKeepsIt)
                    .ifPresent(release -> publications.add(Publication.of(
                            new Indexes(mirror, "dists/" + index.suite() + "/", Optional.of(release), reader),
                            List.of(),
                            List.of(index.fields().text("component") + "/Contents-"
                                    + index.fields().text("architecture")))));
        }
        // Naming a suite sets the pins aside, as it does for apt.
        Set<String> candidates = request.suite() != null ? versions.keySet() : candidates(apt, versions.values());
        Map<Boolean, List<Stanza>> byCandidacy = versions.values().stream()
                .collect(Collectors.partitioningBy(listed -> candidates.contains(versionOf(listed))));
        return new Repository(
                listed -> requireNonNull(mirrors.get(listed)),
                indexes.stream()
                        .map(AptIndex::suite)
                        .filter(suite -> !suite.isEmpty() && !suite.endsWith("/"))
                        .findFirst()
                        .orElse(null),
                byCandidacy.getOrDefault(true, List.of()),
                List.of(),
                byCandidacy.getOrDefault(false, List.of()),
                failures,
                Publication.ofSeveral(publications));
    }

    /** Where apt would keep an installed version that no source has, the sources' own versions stand in. */
    private Set<String> candidates(Apt apt, Collection<Stanza> available) throws IOException {
        Set<String> fields = Set.of("package", "architecture", "version", "filename");
        List<Stanza> chosen = apt.read(
                text -> ControlParser.parse(text, fields::contains, reader.limits()), "apt-cache", "dumpavail");
        Set<String> onlyInstalled = chosen.stream()
                .filter(listed -> listed.get("filename").isEmpty())
                .map(Stanza::packageName)
                .collect(Collectors.toSet());
        return Stream.concat(
                        chosen.stream(),
                        available.stream().filter(listed -> onlyInstalled.contains(listed.packageName())))
                .map(AptSources::versionOf)
                .collect(Collectors.toSet());
    }

    private static String versionOf(Stanza listed) {
        return listed.packageName() + ":" + listed.architecture() + "=" + listed.version();
    }
}
