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

/** Loads all of apt's sources as one repository, from the indexes that apt has downloaded and verified. */
final class AptSources {
    private final ArchiveRequest request;
    private final ReadTools tools;
    private final Path workingDirectory;
    private final Apt system;

    AptSources(Apt system, ArchiveRequest request, ReadTools tools, Path workingDirectory) {
        this.request = request;
        this.tools = tools;
        this.workingDirectory = workingDirectory;
        this.system = request.architectures().isEmpty()
                ? system
                : system.with("APT::Architectures=" + String.join(",", request.architectures()));
    }

    /** apt's own lists will do if they are all there and still valid, and no option asks for others. */
    Repository load() throws IOException {
        List<AptIndex> downloaded = system.downloaded();
        boolean optionsAskForOthers = !request.architectures().isEmpty()
                || !request.trust().keyrings().isEmpty();
        if (!optionsAskForOthers && missingIndexes(system, downloaded).isEmpty() && !anyExpired(downloaded)) {
            return read(system, downloaded, List.of());
        }
        try (TemporaryAptLists fresh = new TemporaryAptLists(
                system, request.trust(), TemporaryAptLists.Fetch.RELEASE_AND_PACKAGES, tools.http())) {
            List<AptIndex> updated = fresh.apt().downloaded();
            List<Content.Failed> failures = missingIndexes(fresh.apt(), updated).stream()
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

    /** The configured indexes that apt lacks, and that may hold a newer version. A binary-all index does not count, as
     * its packages are in each architecture's index too. */
    private List<AptIndex> missingIndexes(Apt apt, List<AptIndex> downloaded) throws IOException {
        Set<String> present =
                downloaded.stream().map(index -> index.source() + index.name()).collect(Collectors.toSet());
        List<AptIndex> missing = new ArrayList<>();
        for (AptIndex index : apt.configured()) {
            if (!present.contains(index.source() + index.name())
                    && !index.fields().architecture().equals("all")
                    && !isEmpty(index)) {
                missing.add(index);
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
        Map<String, Mirror> byRepository = new HashMap<>();
        Map<String, Stanza> packagesById = new LinkedHashMap<>();
        List<Publication> publications = new ArrayList<>();
        for (AptIndex index : indexes) {
            if (!index.isTrusted() && !request.trust().allowUnsigned()) {
                throw new BadInputException(
                        index.source() + ": apt does not trust it; pass --allow-unsigned to read it anyway");
            }
            Mirror mirror = byRepository.get(index.repository());
            if (mirror == null) {
                mirror = AptTransport.mirrorFor(index.repository(), system, workingDirectory, tools);
                byRepository.put(index.repository(), mirror);
            }

            for (Stanza listed :
                    apt.read(text -> Indexes.parsePackages(text, tools), Apt.HELPER, "cat-file", index.file())) {
                boolean isWanted = listed.architecture().equals("all") || architectures.contains(listed.architecture());
                if (isWanted && packagesById.putIfAbsent(idOf(listed), listed) == null) {
                    mirrors.put(listed, mirror);
                }
            }
            Indexes ofSuite = new Indexes(mirror, index.directory(), index.release(request.trust(), tools), tools);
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

    /** The versions that apt's pins choose. Installed versions are hidden from apt, as no source may have them. */
    private Set<String> candidates(Apt apt) throws IOException {
        Set<String> fields = Set.of("package", "architecture", "version");
        return apt
                .with("Dir::State::status=/dev/null", "Dir::Cache::pkgcache=", "Dir::Cache::srcpkgcache=")
                .read(text -> ControlParser.parse(text, fields::contains, tools.limits()), "apt-cache", "dumpavail")
                .stream()
                .map(AptSources::idOf)
                .collect(Collectors.toSet());
    }

    private static String idOf(Stanza listed) {
        return listed.packageName() + ":" + listed.architecture() + "=" + listed.version();
    }
}
