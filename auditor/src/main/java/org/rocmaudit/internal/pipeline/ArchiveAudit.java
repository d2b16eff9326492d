package org.rocmaudit.internal.pipeline;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.rocmaudit.internal.check.Rules;
import org.rocmaudit.internal.check.triage.Triage;
import org.rocmaudit.internal.facts.Stanza;
import org.rocmaudit.internal.isa.GpuTarget;
import org.rocmaudit.internal.judge.Audit;
import org.rocmaudit.internal.judge.demand.Demand;
import org.rocmaudit.internal.judge.demand.Policy;
import org.rocmaudit.internal.judge.verdict.Answer;
import org.rocmaudit.internal.judge.verdict.GpuUse;
import org.rocmaudit.internal.place.assemble.Assembled;
import org.rocmaudit.internal.place.assemble.Assembler;
import org.rocmaudit.internal.place.assemble.Placement;
import org.rocmaudit.internal.place.assemble.Pretence;
import org.rocmaudit.internal.read.apt.ArchiveRequest;
import org.rocmaudit.internal.read.apt.Candidates;
import org.rocmaudit.internal.read.apt.GpuUsers;
import org.rocmaudit.internal.read.apt.Lead;
import org.rocmaudit.internal.read.apt.Repository;
import org.rocmaudit.internal.read.apt.Scope;
import org.rocmaudit.internal.read.deb.PackageSet;
import org.rocmaudit.internal.read.deb.Relation;
import org.rocmaudit.internal.read.deb.SourcePackage;
import org.rocmaudit.internal.read.run.ReadTools;
import org.rocmaudit.internal.report.ArchiveDescription;
import org.rocmaudit.internal.report.FindingGroups;
import org.rocmaudit.internal.report.SubjectDescription;
import org.rocmaudit.internal.report.json.ArchiveReport;
import org.rocmaudit.internal.report.json.Report;
import org.rocmaudit.internal.report.json.SubjectReport;
import org.rocmaudit.internal.text.Spelling;
import org.rocmaudit.internal.text.UsageException;
import org.rocmaudit.internal.text.Words;

/** The audit of a whole repository. */
final class ArchiveAudit {

    private final Repository repository;
    private final PackageSet resolver;
    private final Policy policy;
    private final Triage triage;
    private final List<SubjectReport> subjects = new ArrayList<>();
    private final List<ArchiveReport.Change> changes = new ArrayList<>();
    private final Map<String, Stanza> sources = new HashMap<>();
    private final Map<String, SubjectReport.Build> builds = new HashMap<>();
    private final Set<String> gpuSources;
    private final GpuUsers users;
    private final Scope scope;

    ArchiveAudit(Repository repository, Scope scope, Policy policy, Triage triage) {
        this.repository = repository;
        this.resolver = new PackageSet(repository.withSupporting());
        this.scope = scope;
        // A suite is no one product, so none of its packages has to stand in for the others.
        this.policy = policy.with(new Demand(policy.demand().gpus(), null, GpuUse.KERNELS));
        this.triage = triage;
        users = new GpuUsers(repository, scope::hasField);
        gpuSources = repository.packages().stream()
                .filter(users::includes)
                .map(Stanza::sourceName)
                .collect(Collectors.toSet());
    }

    Report run(ArchiveRequest request, ReadTools tools, boolean indexOnly, List<Pretence> pretences)
            throws IOException {
        Candidates candidates = Candidates.of(repository, users, scope);
        if (!scope.names().isEmpty() && candidates.chosen().isEmpty() && scope.shard() == null) {
            throw new UsageException(
                    "no candidate matches --package; add --all to read packages that show no sign of ROCm");
        }
        for (Pretence pretence : pretences) {
            if (repository.withSupporting().stream()
                    .noneMatch(listed -> listed.packageName().equals(pretence.packageName()))) {
                throw Spelling.unknown(
                        "package",
                        pretence.packageName(),
                        candidates.chosen().stream().map(Stanza::packageName).toList());
            }
        }
        repository
                .publication()
                .sources()
                .named(candidates.chosen().stream()
                        .map(Stanza::sourceName)
                        .collect(Collectors.toCollection(TreeSet::new)))
                .orElse(List.of())
                .forEach(source -> sources.put(source.packageName() + " " + source.version(), source));
        ArchiveRun run = new ArchiveRun(
                repository,
                resolver,
                tools,
                new ArchiveRun.Setting(new Assembler(List.of(), Placement.AS_IS), pretences),
                this::accept);
        int read = 0;
        if (indexOnly) {
            run.listOnly(candidates.chosen());
        } else {
            read = run.read(candidates.chosen());
        }
        return ArchiveDescription.of(
                new ArchiveReport.Run(
                        repository.suite(),
                        scope.shard() == null ? null : scope.shard().toString(),
                        indexOnly,
                        repository.packages().size(),
                        candidates.passedOver(),
                        read,
                        policy.demand().gpus().stream().map(GpuTarget::toString).toList()),
                new ArchiveReport.Index(
                        repository.publication().suite(),
                        repository.publication().date(),
                        leads(),
                        location(request),
                        scope(request)),
                pretences.isEmpty() ? null : changes,
                subjects,
                FindingGroups.of(triage.aboutOverrides()));
    }

    private List<Lead> leads() {
        SortedMap<String, List<GpuUsers.Route>> routes = users.routes();
        return repository.packages().stream()
                .filter(listed -> routes.containsKey(listed.packageName()))
                .sorted(Comparator.comparing(Stanza::packageName))
                .map(listed ->
                        Lead.of(listed, routes.getOrDefault(listed.packageName(), List.of()), resolver, repository))
                .toList();
    }

    /** A report may be published, so it does not give away the address of a mirror. */
    private List<String> location(ArchiveRequest request) {
        List<String> words =
                new ArrayList<>(repository.publication().ofDebian() ? List.of() : List.of("--mirror", "MIRROR"));
        Optional.ofNullable(repository.suite()).ifPresent(suite -> words.addAll(List.of("--suite", suite)));
        request.baseSuites().forEach(base -> words.addAll(List.of("--base-suite", base)));
        if (!request.components().isEmpty()) {
            words.addAll(List.of("--component", String.join(",", request.components())));
        }
        return words;
    }

    private List<String> scope(ArchiveRequest request) {
        return Stream.of(
                        triage.narrowing().stream(),
                        request.architectures().stream().map(name -> "--arch=" + name),
                        scope.names().stream().map(name -> "--package=" + name.pattern()),
                        Stream.ofNullable(scope.all() ? "--all" : null),
                        Stream.ofNullable(scope.field()).map(name -> "--field=" + name),
                        Stream.ofNullable(policy.host().glibc()).map(version -> "--max-glibc=" + version),
                        Stream.ofNullable(policy.maxSize() == Long.MAX_VALUE ? null : "--max-size=" + policy.maxSize()))
                .flatMap(words -> words)
                .sorted()
                .toList();
    }

    private void accept(Assembled input, @Nullable Assembled real, SortedSet<String> sourcesNeeded) {
        Audit audit = new Audit(input.subject(), policy);
        Stanza control = input.subject().control();
        SubjectReport subject = new SubjectDescription(audit)
                .with(
                        triage.sort(audit, Rules.check(audit)),
                        SubjectDescription.Detail.FILES,
                        new SubjectDescription.Setting(
                                input, List.of(), sourcesNeeded, control == null ? null : build(control)));
        subjects.add(subject);
        if (real != null) {
            List<String> before = running(new Audit(real.subject(), policy));
            List<String> after = running(audit);
            if (!before.equals(after)) {
                changes.add(new ArchiveReport.Change(
                        subject.name(), subject.architecture(),
                        before.stream().filter(gpu -> !after.contains(gpu)).toList(),
                                after.stream()
                                        .filter(gpu -> !before.contains(gpu))
                                        .toList()));
            }
        }
    }

    private static List<String> running(Audit audit) {
        return audit.gpus().stream()
                .filter(gpu -> audit.on(gpu).answer() == Answer.YES)
                .map(GpuTarget::processor)
                .toList();
    }

    private SubjectReport.@Nullable Build build(Stanza control) {
        String key = control.sourceName() + " " + control.sourceVersion();
        Stanza source = sources.get(key);
        return source == null
                ? null
                : builds.computeIfAbsent(
                        key + " " + control.architecture(), any -> build(source, control.architecture()));
    }

    private SubjectReport.Build build(Stanza source, String architecture) {
        String needed = Relation.buildDependenciesOf(source, architecture, List.of());
        Map<String, SubjectReport.BuildDependency> bySource = new TreeMap<>();
        // An Architecture: all package is not rebuilt by a binNMU, so it cannot show that one has happened.
        resolver.resolve(new Stanza(Map.of("architecture", architecture, "depends", needed))).dependencies().stream()
                .filter(listed -> gpuSources.contains(listed.sourceName())
                        && !listed.architecture().equals("all"))
                .forEach(listed -> bySource.putIfAbsent(
                        listed.sourceName(),
                        new SubjectReport.BuildDependency(
                                listed.sourceName(), listed.packageName(), listed.version())));
        return new SubjectReport.Build(
                Pattern.compile("(\"[^\"]*\"|[^,])+")
                        .matcher(source.text("uploaders"))
                        .results()
                        .map(match -> String.join(" ", Words.split(match.group())))
                        .filter(name -> !name.isEmpty())
                        .toList(),
                Relation.names(needed).contains(SourcePackage.TARGET_SOURCE),
                List.copyOf(bySource.values()));
    }
}
