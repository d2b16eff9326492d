package org.rocmaudit.internal.archive;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.rocmaudit.internal.archive.repository.ArchiveRequest;
import org.rocmaudit.internal.archive.repository.IndexLoader;
import org.rocmaudit.internal.archive.repository.Repository;
import org.rocmaudit.internal.archive.repository.SourceIndex;
import org.rocmaudit.internal.archive.repository.SuiteTargetList;
import org.rocmaudit.internal.archive.run.ArchiveRun;
import org.rocmaudit.internal.archive.run.SimulatedTargets;
import org.rocmaudit.internal.archive.select.Candidates;
import org.rocmaudit.internal.archive.select.Frontends;
import org.rocmaudit.internal.archive.select.GpuUsers;
import org.rocmaudit.internal.archive.select.Scope;
import org.rocmaudit.internal.archive.transition.Builds;
import org.rocmaudit.internal.archive.transition.Overlay;
import org.rocmaudit.internal.archive.transition.OverlayAudit;
import org.rocmaudit.internal.audit.Pipeline;
import org.rocmaudit.internal.audit.RunEnvironment;
import org.rocmaudit.internal.audit.describe.FindingGroups;
import org.rocmaudit.internal.audit.describe.RunsOnSummary;
import org.rocmaudit.internal.audit.describe.SubjectDescription;
import org.rocmaudit.internal.audit.report.ArchiveReport;
import org.rocmaudit.internal.audit.report.FrontendPackage;
import org.rocmaudit.internal.audit.report.Report;
import org.rocmaudit.internal.audit.report.SubjectReport;
import org.rocmaudit.internal.check.Rules;
import org.rocmaudit.internal.check.triage.Triage;
import org.rocmaudit.internal.input.Placement;
import org.rocmaudit.internal.input.deb.PackageSet;
import org.rocmaudit.internal.input.deb.Stanza;
import org.rocmaudit.internal.input.place.Assembler;
import org.rocmaudit.internal.input.place.PlacedInput;
import org.rocmaudit.internal.input.run.ReadTools;
import org.rocmaudit.internal.judge.Judge;
import org.rocmaudit.internal.judge.demand.Demand;
import org.rocmaudit.internal.judge.demand.Policy;
import org.rocmaudit.internal.judge.kernels.runtime.RuntimeComponent;
import org.rocmaudit.internal.model.finding.Finding;
import org.rocmaudit.internal.model.finding.RuleIds;
import org.rocmaudit.internal.model.result.GpuUse;
import org.rocmaudit.internal.model.target.GpuTarget;
import org.rocmaudit.internal.model.text.Spelling;
import org.rocmaudit.internal.model.text.UsageException;
import org.rocmaudit.internal.support.BadInputException;

/** The audit of a whole repository. */
public final class ArchiveAudit {

    private final ArchiveOptions question;
    private final Policy policy;
    private final Triage triage;
    private final ReadTools tools;
    private final Map<String, SubjectReport> subjects = new LinkedHashMap<>();
    private final List<ArchiveReport.Change> changes = new ArrayList<>();
    private final Set<ArchiveReport.Refusal> refusals = new LinkedHashSet<>();

    public static Report run(ArchiveOptions options, Triage triage, Pipeline pipeline) throws IOException {
        RunEnvironment environment = pipeline.environment();
        return new ArchiveAudit(options, pipeline.policy(), triage, environment.tools())
                .run(new IndexLoader(options.request(), environment.tools(), environment.workingDirectory()));
    }

    private ArchiveAudit(ArchiveOptions question, Policy policy, Triage triage, ReadTools tools) {
        this.question = question;
        // A suite is no one product, so none of its packages has to stand in for the others.
        this.policy = policy.with(new Demand(policy.demand().gpus(), null, GpuUse.KERNELS));
        this.triage = triage;
        this.tools = tools;
    }

    private Report run(IndexLoader loader) throws IOException {
        Repository real = loader.load();
        if (real.packages().isEmpty() && real.failures().isEmpty()) {
            throw new BadInputException(real.suite() + ": it lists no package");
        }
        Scope scope = question.audited();
        Overlay overlay = question.overlay() == null
                ? null
                : Overlay.of(real, loader.loadSibling(question.overlay()), question.scope());
        OverlayAudit comparison = overlay == null ? null : new OverlayAudit(overlay);
        int read = comparison == null
                ? 0
                : comparison.readBefore(scope, policy, tools, question.indexOnly(), (input, none, dependencies) -> {
                    Judge judge = new Judge(input.subject(), policy);
                    describe(input, judge, Rules.of(RuleIds.UNREADABLE_FILE, judge.audit()), dependencies, null);
                });
        Repository repository = overlay == null ? real : overlay.after();
        PackageSet resolver = repository.resolver();
        GpuUsers users = new GpuUsers(repository.packages(), repository.supporting(), scope::hasField);
        Candidates candidates = Candidates.of(repository, users, scope);
        requireNamedPackages(repository, candidates);
        boolean forAPlan = overlay != null || !policy.demand().gpus().isEmpty();
        Builds builds = new Builds(repository, resolver, users, overlay, forAPlan, scope);
        ArchiveRun run = new ArchiveRun(
                repository,
                resolver,
                tools,
                new ArchiveRun.Setting(
                        new Assembler(List.of(), Placement.AS_IS), question.pretences(), builds.sources()),
                (input, unpretended, dependencies) -> accept(input, unpretended, dependencies, builds, comparison));
        if (question.indexOnly()) {
            run.listOnly(candidates.chosen());
        } else {
            read += run.read(candidates.chosen());
        }
        return ArchiveDescription.of(
                new ArchiveReport.Run(
                        repository.suite(),
                        scope.shard() == null ? null : scope.shard().toString(),
                        question.indexOnly(),
                        repository.packages().size(),
                        candidates.passedOver(),
                        read,
                        policy.demand().gpus().stream().map(GpuTarget::toString).toList()),
                new ArchiveReport.Index(
                        repository.publication().suite(),
                        repository.publication().date(),
                        leads(repository, resolver, users),
                        location(repository, question.request()),
                        scope(question.scope(), question.request()),
                        forAPlan && !question.indexOnly()
                                ? SuiteTargetList.of(repository, tools).orElse(null)
                                : null,
                        builds.absent()),
                new ArchiveReport.Outlook(
                        question.pretences().isEmpty() ? null : changes,
                        comparison == null ? null : comparison.report(repository, resolver, builds),
                        List.copyOf(refusals)),
                List.copyOf(subjects.values()),
                FindingGroups.of(triage.aboutOverrides()));
    }

    private void requireNamedPackages(Repository repository, Candidates candidates) {
        Scope scope = question.audited();
        if (!scope.names().isEmpty() && candidates.chosen().isEmpty() && scope.shard() == null) {
            throw new UsageException(
                    "no candidate matches --package; add --all to read packages that show no sign of ROCm");
        }
        for (SimulatedTargets pretence : question.pretences()) {
            if (repository.withSupporting().stream()
                    .noneMatch(listed -> listed.packageName().equals(pretence.packageName()))) {
                throw Spelling.unknown(
                        "package",
                        pretence.packageName(),
                        candidates.chosen().stream().map(Stanza::packageName).toList());
            }
        }
    }

    private static List<FrontendPackage> leads(Repository repository, PackageSet resolver, GpuUsers users) {
        SortedMap<String, List<FrontendPackage.Route>> routes = users.routes();
        return repository.packages().stream()
                .filter(listed -> routes.containsKey(listed.packageName()))
                .sorted(Comparator.comparing(Stanza::packageName))
                .map(listed -> Frontends.of(
                        listed, routes.getOrDefault(listed.packageName(), List.of()), resolver, repository))
                .toList();
    }

    /** A report may be published, so it does not give away the address of a mirror. */
    private static List<String> location(Repository repository, ArchiveRequest request) {
        List<String> words =
                new ArrayList<>(repository.publication().ofDebian() ? List.of() : List.of("--mirror", "MIRROR"));
        Optional.ofNullable(repository.suite()).ifPresent(suite -> words.addAll(List.of("--suite", suite)));
        request.baseSuites().forEach(base -> words.addAll(List.of("--base-suite", base)));
        if (!request.components().isEmpty()) {
            words.addAll(List.of("--component", String.join(",", request.components())));
        }
        return words;
    }

    private List<String> scope(Scope scope, ArchiveRequest request) {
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

    private void accept(
            PlacedInput input,
            @Nullable PlacedInput real,
            List<Stanza> dependencies,
            Builds builds,
            @Nullable OverlayAudit comparison) {
        Judge judge = new Judge(input.subject(), policy);
        Stanza control = Stanza.ofSubject(input.subject());
        List<Finding> findings = Rules.check(judge.audit());
        SubjectReport subject =
                describe(input, judge, findings, dependencies, control == null ? null : builds.of(control));
        noteRefusals(
                judge,
                Stream.concat(Stream.ofNullable(control), dependencies.stream()).toList(),
                builds.sources());
        if (real != null) {
            ArchiveReport.Change.between(
                            subject.name(),
                            subject.architecture(),
                            RunsOnSummary.ofWhole(new Judge(real.subject(), policy).onKnownGpus()),
                            subject.runsOnOrNowhere())
                    .ifPresent(changes::add);
        }
        if (comparison != null) {
            comparison.noteAfter(judge, findings, dependencies);
        }
    }

    /** An overlay's run may come upon an unreadable package twice. */
    private SubjectReport describe(
            PlacedInput input,
            Judge judge,
            List<Finding> findings,
            List<Stanza> dependencies,
            SubjectReport.@Nullable Build build) {
        SubjectReport subject = new SubjectDescription(judge)
                .with(
                        triage.sort(judge.audit(), findings),
                        SubjectDescription.Detail.FILES,
                        new SubjectDescription.Setting(
                                input,
                                List.of(),
                                dependencies.stream()
                                        .map(Stanza::sourceName)
                                        .distinct()
                                        .sorted()
                                        .toList(),
                                build));
        subjects.put(
                subject.title() + " " + subject.architecture() + " " + (subject.complete() ? subjects.size() : ""),
                subject);
        return subject;
    }

    /** A runtime that is no longer built does not count, as a rebuild gets its successor. */
    private void noteRefusals(Judge judge, List<Stanza> installed, SourceIndex sources) {
        List<GpuTarget> expected = policy.demand().gpus().stream()
                .flatMap(target -> policy.table().gpusOf(target).stream())
                .filter(GpuTarget::isAmd)
                .toList();
        Map<RuntimeComponent, SortedSet<String>> refused = new LinkedHashMap<>();
        judge.calledRuntimes()
                .forEach(runtime -> expected.forEach(gpu -> runtime.refusing(gpu)
                        .forEach(part -> refused.computeIfAbsent(part, any -> new TreeSet<>(GpuTarget.NAME_ORDER))
                                .add(gpu.processor()))));
        refused.forEach((part, gpus) -> installed.stream()
                .filter(owner -> part.file() != null
                        && owner.packageName().equals(part.file().origin().name())
                        && sources.droppedBy(owner).isEmpty())
                .forEach(owner -> refusals.add(new ArchiveReport.Refusal(
                        owner.sourceName(), owner.sourceVersion(), part.title(), List.copyOf(gpus), part.part()))));
    }
}
