package org.rocmaudit.internal.archive;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.SortedMap;
import java.util.stream.Stream;
import org.rocmaudit.internal.archive.repository.AptName;
import org.rocmaudit.internal.archive.repository.Repository;
import org.rocmaudit.internal.archive.repository.SourceIndex;
import org.rocmaudit.internal.archive.run.ArchiveRun;
import org.rocmaudit.internal.archive.select.FrontendPackage;
import org.rocmaudit.internal.archive.select.GpuUsers;
import org.rocmaudit.internal.input.Content;
import org.rocmaudit.internal.input.deb.PackageSet;
import org.rocmaudit.internal.input.place.Assembler;
import org.rocmaudit.internal.input.place.PlacedInput;
import org.rocmaudit.internal.input.run.ReadTools;
import org.rocmaudit.internal.model.facts.RocmField;
import org.rocmaudit.internal.model.facts.Stanza;
import org.rocmaudit.internal.model.text.Spelling;
import org.rocmaudit.internal.model.text.UsageException;

/** The inputs of the form apt:NAME, which are looked up in an index and come with their dependencies. */
public final class NamedPackages {
    private final Repository repository;
    private final PackageSet resolver;
    private final ReadTools tools;

    /** Only a version that is named lets in those that apt would not choose. */
    public NamedPackages(Repository repository, boolean namesAVersion, ReadTools tools) {
        this.repository = repository;
        this.resolver = new PackageSet(repository.withSupporting(), namesAVersion ? repository.onRequest() : List.of());
        this.tools = tools;
    }

    List<Stanza> find(AptName wanted) {
        List<Stanza> named = wanted.choose(
                Stream.concat(
                                repository.withSupporting().stream(),
                                repository.onRequest().stream().filter(any -> wanted.version() != null))
                        .toList(),
                Stanza::packageName,
                Stanza::version,
                Stanza::architecture);
        if (named.isEmpty()
                && repository.onRequest().stream()
                        .anyMatch(listed -> listed.packageName().equals(wanted.name()))) {
            throw new UsageException("apt's pins leave " + wanted.name()
                    + " without a candidate; name a version, as in apt:NAME=VERSION");
        }
        if (named.isEmpty()) {
            throw Spelling.unknown(
                    "package",
                    wanted.name(),
                    repository.withSupporting().stream()
                            .map(Stanza::packageName)
                            .filter(name ->
                                    Math.abs(name.length() - wanted.name().length()) < 4)
                            .toList());
        }
        return named;
    }

    public List<FrontendPackage> leadsAmong(List<AptName> names) {
        SortedMap<String, List<GpuUsers.Route>> routes =
                new GpuUsers(repository.withSupporting(), List.of(), RocmField::isIn).routes();
        return names.stream()
                .filter(name -> routes.containsKey(name.name()))
                .flatMap(name -> find(name).stream())
                .distinct()
                .map(listed -> FrontendPackage.of(
                        listed, routes.getOrDefault(listed.packageName(), List.of()), resolver, repository))
                .toList();
    }

    public List<Content.Failed> unreadSources() {
        return repository.failures();
    }

    /** The packages and all that they depend on, as context. */
    public List<Content> withDependencies(List<AptName> names) throws IOException {
        List<Stanza> listed = names.stream()
                .flatMap(name -> find(name).stream())
                .flatMap(each -> Stream.concat(Stream.of(each), resolver.resolve(each).dependencies().stream()))
                .distinct()
                .toList();
        return tools.workers().map(listed, any -> 0, each -> repository.read(each, tools));
    }

    /** A package that only leads to GPU code need not have any itself. */
    public List<PlacedInput> assemble(List<AptName> names, List<FrontendPackage> leads, Assembler assembler)
            throws IOException {
        List<Stanza> listed = Stream.concat(names.stream(), FrontendPackage.backendsOf(leads).stream())
                .flatMap(name -> find(name).stream())
                .distinct()
                .toList();
        List<PlacedInput> subjects = new ArrayList<>();
        ArchiveRun.Setting setting = new ArchiveRun.Setting(assembler, List.of(), SourceIndex.NONE);
        new ArchiveRun(repository, resolver, tools, setting, (subject, real, sources) -> subjects.add(subject))
                .read(listed);
        return subjects;
    }
}
