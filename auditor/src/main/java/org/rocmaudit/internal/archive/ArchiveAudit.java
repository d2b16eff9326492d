package org.rocmaudit.internal.archive;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;
import org.rocmaudit.internal.archive.bugs.OtherArchitectures;
import org.rocmaudit.internal.archive.repository.ArchiveRequest;
import org.rocmaudit.internal.archive.repository.Repository;
import org.rocmaudit.internal.archive.repository.RepositoryClient;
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
import org.rocmaudit.internal.audit.describe.FindingGroups;
import org.rocmaudit.internal.audit.describe.RunsOnSummary;
import org.rocmaudit.internal.audit.describe.SubjectDescription;
import org.rocmaudit.internal.audit.report.ArchiveReport;
import org.rocmaudit.internal.audit.report.FrontendPackage;
import org.rocmaudit.internal.audit.report.Report;
import org.rocmaudit.internal.audit.report.RunsOn;
import org.rocmaudit.internal.audit.report.SubjectReport;
import org.rocmaudit.internal.audit.report.SuiteTargets;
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
import org.rocmaudit.internal.judge.kernels.runtime.GpuRuntime;
import org.rocmaudit.internal.judge.kernels.runtime.RuntimeComponent;
import org.rocmaudit.internal.model.finding.Finding;
import org.rocmaudit.internal.model.finding.RuleIds;
import org.rocmaudit.internal.model.result.GpuUse;
import org.rocmaudit.internal.model.target.GpuTarget;
import org.rocmaudit.internal.model.text.Spelling;
import org.rocmaudit.internal.model.text.UsageException;
import org.rocmaudit.internal.support.BadInputException;

/** Runs {@code archive}: chooses the packages of a repository, audits each, and collects one report. */
public final class ArchiveAudit {
    private final ArchiveOptions options;
    private final Policy policy;
    private final Triage triage;
    private final ReadTools tools;
    private final Map<String, SubjectReport> subjects = new LinkedHashMap<>();
    private final List<ArchiveReport.Change> changes = new ArrayList<>();
    private final Set<ArchiveReport.Refusal> refusals = new LinkedHashSet<>();

    public static Report run(ArchiveOptions options, Triage triage, Pipeline pipeline) throws IOException {
        return new ArchiveAudit(options, triage, pipeline)
                .run(pipeline.environment().workingDirectory());
    }

    private ArchiveAudit(ArchiveOptions options, Triage triage, Pipeline pipeline) {
        this.options = options;
        this.triage = triage;
        tools = pipeline.environment().tools();
        // A suite is not one product, so the run does not ask whether its packages have GPU code between them.
        policy = pipeline.policy()
                .with(new Demand(
                        pipeline.policy().demand().gpus(),
                        List.of(),
                        null,
                        GpuUse.KERNELS,
                        /* onlyPlatformUsesGpu= */ false));
    }

    private Report run(Path workingDirectory) throws IOException {
        Repository real =
                RepositoryClient.of(options.request(), tools, workingDirectory).load();
        if (real.packages().isEmpty() && real.failures().isEmpty()) {
            throw new BadInputException(real.suite() + ": it lists no package");
        }
        Scope scope = options.auditedScope();
        Overlay overlay = options.overlay() == null
                ? null
                : Overlay.of(
                        real,
                        RepositoryClient.of(options.request().sibling(options.overlay()), tools, workingDirectory)
                                .load(),
                        options.scope());
        OverlayAudit comparison = overlay == null ? null : new OverlayAudit(overlay);
        int read = 0;
        if (comparison != null) {
            read = comparison.readBefore(scope, policy, tools, options.indexOnly(), this::addUnreadable);
        }
        Repository repository = overlay == null ? real : overlay.after();
        PackageSet resolver = repository.resolver();
        GpuUsers users = new GpuUsers(repository.packages(), repository.supporting(), scope::hasField);
        Candidates candidates = Candidates.of(repository, users, scope);
        requireNamedPackages(repository, scope, candidates);
        boolean needsRebuildPlan = overlay != null || !policy.demand().gpus().isEmpty();
        Builds builds = new Builds(repository, resolver, users, overlay, needsRebuildPlan, scope);
        ArchiveRun.Setting setting = new ArchiveRun.Setting(
                new Assembler(List.of(), Placement.AS_IS), options.simulations(), builds.sources());
        ArchiveRun.Sink sink =
                (input, unchanged, dependencies) -> auditPackage(input, unchanged, dependencies, builds, comparison);
        ArchiveRun run = new ArchiveRun(repository, resolver, tools, setting, sink);
        if (options.indexOnly()) {
            run.listOnly(candidates.chosen());
        } else {
            read += run.read(candidates.chosen());
        }
        SuiteTargets targetList = needsRebuildPlan && !options.indexOnly()
                ? SuiteTargetList.of(repository, tools).orElse(null)
                : null;
        return ArchiveDescription.of(
                new ArchiveReport.Run(
                        repository.suite(),
                        scope.shard() == null ? null : scope.shard().toString(),
                        options.indexOnly(),
                        repository.packages().size(),
                        candidates.passedOver(),
                        read,
                        policy.demand().gpus().stream().map(GpuTarget::toString).toList()),
                new ArchiveReport.Index(
                        repository.publication().suite(),
                        repository.publication().date(),
                        frontends(repository, resolver, users),
                        locationOptions(repository),
                        scopeOptions(),
                        targetList,
                        builds.absentArchitectures()),
                new ArchiveReport.Outlook(
                        options.simulations().isEmpty() ? null : changes,
                        comparison == null ? null : comparison.report(builds, subjects.values(), targetList, tools),
                        List.copyOf(refusals),
                        options.draftsBugs()
                                ? OtherArchitectures.of(repository, subjects.values(), tools.cache())
                                        .packages()
                                : List.of()),
                List.copyOf(subjects.values()),
                FindingGroups.of(triage.aboutOverrides()));
    }

    private void requireNamedPackages(Repository repository, Scope scope, Candidates candidates) {
        if (!scope.names().isEmpty() && candidates.chosen().isEmpty() && scope.shard() == null) {
            throw new UsageException(
                    "no ROCm package matches --package; give the names of binary packages, not of sources, and add --all for those that show no sign of ROCm");
        }
        for (SimulatedTargets simulation : options.simulations()) {
            String name = simulation.packageName();
            if (repository.withSupporting().stream().map(Stanza::packageName).noneMatch(name::equals)) {
                throw Spelling.unknown(
                        "package",
                        name,
                        candidates.chosen().stream().map(Stanza::packageName).toList());
            }
        }
    }

    private static List<FrontendPackage> frontends(Repository repository, PackageSet resolver, GpuUsers users) {
        SortedMap<String, List<FrontendPackage.Route>> routes = users.routes();
        return repository.packages().stream()
                .filter(listed -> routes.containsKey(listed.packageName()))
                .sorted(Comparator.comparing(Stanza::packageName))
                .map(listed -> Frontends.of(listed, routes.getOrDefault(listed.packageName(), List.of()), resolver))
                .toList();
    }

    /** The options that name this repository. A report may be published, so the mirror's address is left out. */
    private List<String> locationOptions(Repository repository) {
        ArchiveRequest request = options.request();
        List<String> words = new ArrayList<>();
        if (!repository.publication().ofDebian()) {
            words.addAll(List.of("--mirror", "MIRROR"));
        }
        if (repository.suite() != null) {
            words.addAll(List.of("--suite", repository.suite()));
        }
        request.baseSuites().forEach(base -> words.addAll(List.of("--base-suite", base)));
        if (!request.components().isEmpty()) {
            words.addAll(List.of("--component", String.join(",", request.components())));
        }
        return words;
    }

    /** The options that change which findings a run has, sorted so that two runs can be compared. */
    private List<String> scopeOptions() {
        Scope scope = options.scope();
        List<String> words = new ArrayList<>(triage.narrowing());
        options.request().architectures().forEach(name -> words.add("--arch=" + name));
        scope.names().forEach(name -> words.add("--package=" + name.pattern()));
        if (scope.all()) {
            words.add("--all");
        }
        if (scope.field() != null) {
            words.add("--field=" + scope.field());
        }
        if (policy.host().glibc() != null) {
            words.add("--max-glibc=" + policy.host().glibc());
        }
        if (policy.maxSize() != Long.MAX_VALUE) {
            words.add("--max-size=" + policy.maxSize());
        }
        return words.stream().sorted().toList();
    }

    private void addUnreadable(PlacedInput input, List<Stanza> dependencies) {
        Judge judge = Judge.of(input.subject(), policy);
        addSubject(input, judge, Rules.of(RuleIds.UNREADABLE_FILE, judge.audit()), dependencies, null);
    }

    /** {@code real} is the package without the changes of --pretend, or null if those do not affect it. */
    private void auditPackage(
            PlacedInput input,
            @Nullable PlacedInput real,
            List<Stanza> dependencies,
            Builds builds,
            @Nullable OverlayAudit comparison) {
        Judge judge = Judge.of(input.subject(), policy);
        Stanza control = Stanza.ofSubject(input.subject());
        List<Finding> findings = Rules.check(judge.audit());
        SubjectReport subject =
                addSubject(input, judge, findings, dependencies, control == null ? null : builds.of(control));
        List<Stanza> installed = new ArrayList<>(dependencies);
        if (control != null) {
            installed.add(0, control);
        }
        noteRefusals(judge, installed, builds.sources());
        if (real != null) {
            RunsOn before =
                    RunsOnSummary.ofWhole(Judge.of(real.subject(), policy).onKnownGpus());
            ArchiveReport.Change.between(subject.name(), subject.architecture(), before, subject.runsOnOrNowhere())
                    .ifPresent(changes::add);
        }
        if (comparison != null) {
            comparison.noteAfter(judge, findings, dependencies);
        }
    }

    private SubjectReport addSubject(
            PlacedInput input,
            Judge judge,
            List<Finding> findings,
            List<Stanza> dependencies,
            SubjectReport.@Nullable Build build) {
        List<String> sources = dependencies.stream()
                .map(Stanza::sourceName)
                .distinct()
                .sorted()
                .toList();
        SubjectDescription.Setting setting =
                new SubjectDescription.Setting(input, List.of(), List.of(), sources, build);
        SubjectReport subject = new SubjectDescription(judge)
                .with(triage.sort(judge.audit(), findings), SubjectDescription.Detail.FILES, setting);
        // With an overlay, an unreadable package may be met twice. Only such a package gets the same key again.
        String serial = subject.complete() ? String.valueOf(subjects.size()) : "";
        subjects.put(subject.title() + " " + subject.architecture() + " " + serial, subject);
        return subject;
    }

    /** Notes each HIP or ROCr that refuses an expected GPU, unless it is cruft: a rebuild would get its successor. */
    private void noteRefusals(Judge judge, List<Stanza> installed, SourceIndex sources) {
        List<GpuTarget> expected = policy.demand().gpus().stream()
                .flatMap(target -> policy.table().gpusOf(target).stream())
                .filter(GpuTarget::isAmd)
                .toList();
        Map<RuntimeComponent, SortedSet<String>> refused = new LinkedHashMap<>();
        for (GpuRuntime runtime : judge.calledRuntimes()) {
            for (GpuTarget gpu : expected) {
                for (RuntimeComponent component : runtime.refusing(gpu)) {
                    refused.computeIfAbsent(component, key -> new TreeSet<>(GpuTarget.NAME_ORDER))
                            .add(gpu.processor());
                }
            }
        }
        for (Map.Entry<RuntimeComponent, SortedSet<String>> refusal : refused.entrySet()) {
            RuntimeComponent component = refusal.getKey();
            List<String> gpus = List.copyOf(refusal.getValue());
            for (Stanza owner : installed) {
                boolean shipsIt = component.file() != null
                        && owner.packageName().equals(component.file().origin().name());
                if (shipsIt && sources.droppedBy(owner).isEmpty()) {
                    refusals.add(new ArchiveReport.Refusal(
                            owner.sourceName(), owner.sourceVersion(), component.title(), gpus, component.part()));
                }
            }
        }
    }
}
