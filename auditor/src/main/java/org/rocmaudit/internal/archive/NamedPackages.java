package org.rocmaudit.internal.archive;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.SortedMap;
import java.util.function.Function;
import java.util.stream.Stream;
import org.rocmaudit.internal.archive.repository.AptName;
import org.rocmaudit.internal.archive.repository.Repository;
import org.rocmaudit.internal.archive.repository.SourceIndex;
import org.rocmaudit.internal.archive.run.ArchiveRun;
import org.rocmaudit.internal.archive.select.Frontends;
import org.rocmaudit.internal.archive.select.GpuUsers;
import org.rocmaudit.internal.audit.PackageLookup;
import org.rocmaudit.internal.audit.report.FrontendPackage;
import org.rocmaudit.internal.input.Content;
import org.rocmaudit.internal.input.deb.PackageSet;
import org.rocmaudit.internal.input.deb.Stanza;
import org.rocmaudit.internal.input.place.Assembler;
import org.rocmaudit.internal.input.place.PlacedInput;
import org.rocmaudit.internal.input.run.ReadTools;
import org.rocmaudit.internal.model.text.Spelling;
import org.rocmaudit.internal.model.text.UsageException;

/** The inputs of the form apt:NAME, which are looked up in an index and come with their dependencies. */
final class NamedPackages implements PackageLookup.Found {
    private final List<AptName> inputNames;
    private final List<AptName> contextNames;
    private final Repository repository;
    private final PackageSet resolver;
    private final ReadTools tools;

    NamedPackages(Repository repository, List<AptName> inputNames, List<AptName> contextNames, ReadTools tools) {
        // The versions that apt would not choose are candidates only if the user names a version.
        boolean namesAVersion =
                Stream.concat(inputNames.stream(), contextNames.stream()).anyMatch(name -> name.version() != null);
        this.repository = repository;
        this.resolver = repository.resolver(namesAVersion ? repository.onRequest() : List.of());
        this.tools = tools;
        this.inputNames = binariesOf(inputNames);
        this.contextNames = binariesOf(contextNames);
    }

    private List<AptName> binariesOf(List<AptName> names) {
        List<AptName> binaries = new ArrayList<>();
        for (AptName name : names) {
            List<AptName> meant = name.isSource() ? name.binariesAmong(candidatesFor(name)) : List.of(name);
            if (meant.isEmpty()) {
                throw notFound(name, listed -> "src:" + listed.sourceName());
            }
            binaries.addAll(meant);
        }
        return binaries;
    }

    private List<Stanza> candidatesFor(AptName wanted) {
        List<Stanza> candidates = new ArrayList<>(repository.withSupporting());
        if (wanted.version() != null) {
            candidates.addAll(repository.onRequest());
        }
        return candidates;
    }

    /** The wanted package, once for each architecture. */
    private List<Stanza> find(AptName wanted) {
        List<Stanza> found =
                wanted.choose(candidatesFor(wanted), Stanza::packageName, Stanza::version, Stanza::architecture);
        if (found.isEmpty()) {
            throw notFound(wanted, Stanza::packageName);
        }
        return found;
    }

    private UsageException notFound(AptName wanted, Function<Stanza, String> nameOf) {
        if (repository.onRequest().stream().map(nameOf).anyMatch(wanted.name()::equals)) {
            return new UsageException("apt's pins leave " + wanted.name()
                    + " without a candidate; name a version, as in apt:NAME=VERSION");
        }
        List<String> ofSimilarLength = repository.withSupporting().stream()
                .map(nameOf)
                .filter(name -> Math.abs(name.length() - wanted.name().length()) < 4)
                .distinct()
                .toList();
        return Spelling.unknown("package", wanted.name(), ofSimilarLength);
    }

    @Override
    public List<FrontendPackage> frontends() {
        if (inputNames.isEmpty()) {
            return List.of();
        }
        SortedMap<String, List<FrontendPackage.Route>> routes =
                new GpuUsers(repository.withSupporting(), List.of(), Stanza::declaresTargets).routes();
        return inputNames.stream()
                .filter(name -> routes.containsKey(name.name()))
                .flatMap(name -> find(name).stream())
                .distinct()
                .map(listed -> Frontends.of(listed, routes.getOrDefault(listed.packageName(), List.of()), resolver))
                .toList();
    }

    @Override
    public List<Content> context() throws IOException {
        List<Stanza> listed = contextNames.stream()
                .flatMap(name -> find(name).stream())
                .flatMap(each -> Stream.concat(Stream.of(each), resolver.resolve(each).dependencies().stream()))
                .distinct()
                .toList();
        List<Content> context =
                new ArrayList<>(tools.workers().map(listed, any -> 0, each -> repository.read(each, tools)));
        if (inputNames.isEmpty()) {
            // With a named input, place() reports the sources that apt could not read.
            context.addAll(repository.failures());
        }
        return context;
    }

    @Override
    public List<PlacedInput> place(Assembler assembler, List<FrontendPackage> frontends) throws IOException {
        if (inputNames.isEmpty()) {
            return List.of();
        }
        List<Stanza> listed = Stream.concat(inputNames.stream(), Frontends.backendsOf(frontends).stream())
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
