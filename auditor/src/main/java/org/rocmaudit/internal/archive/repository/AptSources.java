package org.rocmaudit.internal.archive.repository;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.rocmaudit.internal.input.Content;
import org.rocmaudit.internal.input.deb.ControlParser;
import org.rocmaudit.internal.input.deb.ListedFile;
import org.rocmaudit.internal.input.deb.Stanza;
import org.rocmaudit.internal.input.run.ReadTools;
import org.rocmaudit.internal.model.facts.SubjectKind;
import org.rocmaudit.internal.model.text.Words;
import org.rocmaudit.internal.support.BadInputException;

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

    /** apt's own lists will do if they are all there and still valid, and no option asks for others. */
    Repository load() throws IOException {
        List<AptIndex> downloaded = system.downloaded();
        if (request.architectures().isEmpty()
                && request.trust().keyrings().isEmpty()
                && unread(system, downloaded).isEmpty()
                && !anyExpired(downloaded)) {
            return read(system, downloaded, List.of());
        }
        try (FreshLists fresh = new FreshLists(system, request.trust(), true, reader.http())) {
            List<AptIndex> updated = fresh.apt().downloaded();
            List<Content.Failed> failures = unread(fresh.apt(), updated).stream()
                    .map(index -> index.source() + ": apt cannot read it (" + fresh.complaintAbout(index)
                            + "); to do without this source, name one with --suite or --mirror")
                    .distinct()
                    .map(failure -> new Content.Failed("apt's sources", SubjectKind.FILE, null, failure))
                    .toList();
            if (updated.isEmpty() && !failures.isEmpty()) {
                throw new BadInputException("none of apt's sources could be read: "
                        + failures.get(0).failure());
            }
            return read(fresh.apt(), updated, failures);
        }
    }

    private boolean anyExpired(List<AptIndex> indexes) throws IOException {
        for (AptIndex index : request.trust().allowExpired() ? List.<AptIndex>of() : indexes) {
            Release release = index.release(request.trust(), reader).orElse(null);
            if (release != null && Release.isExpired(release.fields())) {
                return true;
            }
        }
        return false;
    }

    /** The indexes that apt lacks, and that may hold a newer version. Packages for all architectures stand in the others too. */
    private List<AptIndex> unread(Apt apt, List<AptIndex> downloaded) throws IOException {
        Set<String> present =
                downloaded.stream().map(index -> index.source() + index.name()).collect(Collectors.toSet());
        List<AptIndex> unread = new ArrayList<>();
        for (AptIndex index : apt.configured()) {
            if (!present.contains(index.source() + index.name())
                    && !index.fields().architecture().equals("all")
                    && !isEmpty(index)) {
                unread.add(index);
            }
        }
        return unread;
    }

    /** apt keeps no index that its Release file shows to be empty. A component that is not there is a mistake instead. */
    private boolean isEmpty(AptIndex index) throws IOException {
        Release release =
                index.release(new Trust(List.of(), true, true), reader).orElse(null);
        if (release == null) {
            return false;
        }
        ListedFile plain = release.files().get(index.name());
        return plain != null
                ? plain.size() == 0
                : release.components().contains(index.fields().text("component"))
                        && release.files().keySet().stream().noneMatch(name -> name.startsWith(index.name()));
    }

    private Repository read(Apt apt, List<AptIndex> indexes, List<Content.Failed> failures) throws IOException {
        List<String> architectures = request.architectures().isEmpty()
                ? Words.split(apt.text("apt-config", "dump", "--format", "%v%n", "APT::Architecture"))
                : request.architectures();
        IdentityHashMap<Stanza, Mirror> mirrors = new IdentityHashMap<>();
        Map<String, Mirror> byRepository = new HashMap<>();
        Map<String, Stanza> versions = new LinkedHashMap<>();
        List<Publication> publications = new ArrayList<>();
        for (AptIndex index : indexes) {
            if (!index.isTrusted() && !request.trust().allowUnsigned()) {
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
            Indexes others = new Indexes(mirror, index.directory(), index.release(request.trust(), reader), reader);
            if (architectures.contains(index.fields().architecture())) {
                publications.add(Publication.of(
                        others,
                        List.of(),
                        List.of(index.fields().text("component") + "/Contents-"
                                + index.fields().architecture())));
            }
        }
        Set<String> candidates = candidates(apt);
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

    /** As if nothing were installed, since an installed version need not be one that a source has. */
    private Set<String> candidates(Apt apt) throws IOException {
        Set<String> fields = Set.of("package", "architecture", "version");
        return apt
                .with("Dir::State::status=/dev/null", "Dir::Cache::pkgcache=", "Dir::Cache::srcpkgcache=")
                .read(text -> ControlParser.parse(text, fields::contains, reader.limits()), "apt-cache", "dumpavail")
                .stream()
                .map(AptSources::versionOf)
                .collect(Collectors.toSet());
    }

    private static String versionOf(Stanza listed) {
        return listed.packageName() + ":" + listed.architecture() + "=" + listed.version();
    }
}
