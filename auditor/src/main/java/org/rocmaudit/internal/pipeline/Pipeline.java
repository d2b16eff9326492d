package org.rocmaudit.internal.pipeline;

import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.rocmaudit.internal.check.Rules;
import org.rocmaudit.internal.check.triage.Triage;
import org.rocmaudit.internal.extract.Choice;
import org.rocmaudit.internal.extract.Extraction;
import org.rocmaudit.internal.isa.GpuTarget;
import org.rocmaudit.internal.judge.Audit;
import org.rocmaudit.internal.judge.EntryPoints;
import org.rocmaudit.internal.judge.Policy;
import org.rocmaudit.internal.place.Machine;
import org.rocmaudit.internal.place.Subject;
import org.rocmaudit.internal.place.assemble.Assembled;
import org.rocmaudit.internal.place.assemble.Assembler;
import org.rocmaudit.internal.place.assemble.Placement;
import org.rocmaudit.internal.read.Content;
import org.rocmaudit.internal.read.apt.ArchiveRequest;
import org.rocmaudit.internal.read.apt.Candidates;
import org.rocmaudit.internal.read.apt.IndexLoader;
import org.rocmaudit.internal.read.apt.Repository;
import org.rocmaudit.internal.read.apt.Scope;
import org.rocmaudit.internal.read.run.ReadTools;
import org.rocmaudit.internal.recognise.InputReader;
import org.rocmaudit.internal.report.ArchiveDescription;
import org.rocmaudit.internal.report.ClosureBuilder;
import org.rocmaudit.internal.report.FindingGroups;
import org.rocmaudit.internal.report.SizeBuilder;
import org.rocmaudit.internal.report.SubjectDescription;
import org.rocmaudit.internal.report.json.ArchiveReport;
import org.rocmaudit.internal.report.json.ClosureReport;
import org.rocmaudit.internal.report.json.FieldReport;
import org.rocmaudit.internal.report.json.Report;
import org.rocmaudit.internal.report.json.SizeReport;
import org.rocmaudit.internal.report.json.SubjectReport;
import org.rocmaudit.internal.report.json.SupportReport;
import org.rocmaudit.internal.text.UsageException;

/** The stages in their order: recognise, read, place, judge, check, report. Every command goes through here. */
public final class Pipeline {
    private final ReadTools tools;
    private final Policy policy;
    private final Path workingDirectory;
    private final InputStream standardInput;
    private final Consumer<String> notices;

    private record Judged(Audit audit, SubjectDescription.Setting setting) {}

    /** What was read, before each input is placed in a tree with its context. */
    private record Contents(List<Content> judged, List<Content> context) {
        Stream<Assembled> place(Placement placement) {
            return new Assembler(context, placement).assemble(judged);
        }
    }

    public Pipeline(
            ReadTools tools,
            Policy policy,
            Path workingDirectory,
            InputStream standardInput,
            Consumer<String> notices) {
        this.tools = tools;
        this.policy = policy;
        this.workingDirectory = workingDirectory;
        this.standardInput = standardInput;
        this.notices = notices;
    }

    public Report check(Inputs inputs, Triage triage, SubjectDescription.Detail detail) throws IOException {
        List<SubjectReport> subjects = judge(inputs)
                .flatMap(input -> describe(input, triage, detail).stream())
                .toList();
        return new Report(Report.SCHEMA, subjects, FindingGroups.of(triage.aboutOverrides()), null);
    }

    public Report archive(ArchiveRequest request, Scope scope, boolean indexOnly, Triage triage) throws IOException {
        Repository repository = new IndexLoader(request, tools, workingDirectory).load();
        Candidates candidates = Candidates.of(repository, scope);
        if (!scope.names().isEmpty() && candidates.chosen().isEmpty() && scope.shard() == null) {
            throw new UsageException(
                    "no candidate matches --package; add --all to read packages that show no sign of ROCm");
        }
        List<SubjectReport> subjects = new ArrayList<>();
        ArchiveRun run = new ArchiveRun(
                repository,
                tools,
                (input, sources) ->
                        subjects.addAll(describe(judge(input, sources), triage, SubjectDescription.Detail.FILES)));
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
                        policy.expected().stream().map(GpuTarget::toString).toList()),
                subjects,
                FindingGroups.of(triage.aboutOverrides()));
    }

    public Result<SupportReport> supports(Inputs inputs, Machine machine) throws IOException {
        List<Audit> audits = judge(inputs).map(Judged::audit).toList();
        return new Result<>(SupportReport.of(machine, audits), unread(audits));
    }

    public Result<ClosureReport> closure(Inputs inputs, List<GpuTarget> gpus) throws IOException {
        return aboutOne(
                inputs,
                read(inputs),
                (input, audit) -> new ClosureBuilder(audit, gpus).build(inputs.placement(), input.pruned()));
    }

    public Result<SizeReport> size(Inputs inputs, List<GpuTarget> gpus) throws IOException {
        return aboutOne(
                inputs,
                read(inputs),
                (input, audit) -> new SizeBuilder(input, audit)
                        .build(inputs.entries(), gpus, FindingGroups.of(Rules.of(Rules.SIZE_OVER_BUDGET, audit))));
    }

    /** Plans an extract, which reads the input again only when it is written. */
    public Result<Extraction> extraction(Inputs inputs, Choice choice) throws IOException {
        Contents contents = read(inputs);
        Result<Extraction> result = aboutOne(inputs, contents, (input, audit) -> {
            if (input.pruned() != null && !input.pruned().unmatched().isEmpty()) {
                throw new UsageException(
                        "--without " + input.pruned().unmatched().get(0) + " matches nothing");
            }
            Subject unpruned = input.pruned() == null
                    ? input.subject()
                    : contents.place(inputs.placement().unpruned())
                            .findFirst()
                            .orElseThrow()
                            .subject();
            Audit whole = input.pruned() == null && !audit.isLimited() ? audit : new Audit(unpruned, policy);
            return new Extraction(input, audit, whole, choice, inputs.placement());
        });
        Extraction planned = result.report();
        return planned == null || !result.unread().isEmpty() ? result : new Result<>(planned, planned.unreadable());
    }

    /** For the commands that are about the files of one subject. */
    private <T> Result<T> aboutOne(Inputs inputs, Contents contents, BiFunction<Assembled, Audit, T> answer) {
        List<Assembled> all = contents.place(inputs.placement()).toList();
        boolean read = all.stream().allMatch(input -> input.subject().wasRead());
        // A tree does not reach into the archives that lie in it.
        boolean hasOwnTree = read
                && all.get(0).subject().name().equals(inputs.names().get(0))
                && all.get(0).subject().files().stream()
                        .anyMatch(file -> file.entry().isAuditable());
        List<Assembled> placed = hasOwnTree ? all.subList(0, 1) : all;
        if (placed.size() > 1 && read) {
            throw new UsageException(
                    inputs.names().get(0) + " holds several packages; name one, and the rest with --with");
        }
        List<Audit> audits = judge(placed.stream(), inputs).map(Judged::audit).toList();
        return new Result<>(read ? answer.apply(placed.get(0), audits.get(0)) : null, unread(audits));
    }

    public Result<FieldReport> field(Inputs inputs) throws IOException {
        List<Audit> audits = judge(inputs).map(Judged::audit).toList();
        List<String> unread = unread(audits);
        // Half a list would end up in somebody's control file.
        return new Result<>(unread.isEmpty() ? FieldReport.of(audits) : null, unread);
    }

    private Contents read(Inputs inputs) throws IOException {
        InputReader reader = new InputReader(tools, inputs.wanted(), workingDirectory, standardInput);
        List<InputReader.Input> judged = reader.readAll(inputs.names());
        List<InputReader.Input> context = reader.readAll(inputs.context());
        IgnoredOptions.warnings(inputs, policy.host(), judged, context).forEach(notices);
        return new Contents(
                judged.stream().flatMap(input -> input.accountedFor().stream()).toList(),
                context.stream().flatMap(input -> input.contents().stream()).toList());
    }

    private Stream<Judged> judge(Inputs inputs) throws IOException {
        return judge(read(inputs).place(inputs.placement()), inputs);
    }

    /** A stream, so that only one subject's verdicts need be in memory at a time. */
    private Stream<Judged> judge(Stream<Assembled> subjects, Inputs inputs) {
        if (inputs.entries().isEmpty()) {
            return subjects.map(input -> judge(input, List.of()));
        }
        List<Assembled> placed = subjects.toList();
        IdentityHashMap<Subject, Audit> limited = new EntryPoints(
                        inputs.entries(), requireNonNullElse(inputs.placement().at(), ""), policy)
                .narrow(placed.stream().map(Assembled::subject).toList());
        return placed.stream()
                .flatMap(input -> Stream.ofNullable(limited.get(input.subject()))
                        .map(audit ->
                                new Judged(audit, new SubjectDescription.Setting(input, inputs.entries(), List.of()))));
    }

    private Judged judge(Assembled input, Collection<String> sourcesNeeded) {
        return new Judged(
                new Audit(input.subject(), policy), new SubjectDescription.Setting(input, List.of(), sourcesNeeded));
    }

    /** Checks, triages and describes one subject and the packages installed in it. */
    private static List<SubjectReport> describe(Judged input, Triage triage, SubjectDescription.Detail detail) {
        return input.audit().withInstalled().stream()
                .map(audit -> new SubjectDescription(audit)
                        .with(triage.sort(audit, Rules.check(audit)), detail, input.setting()))
                .toList();
    }

    private static List<String> unread(List<Audit> audits) {
        return audits.stream()
                .flatMap(audit -> audit.withInstalled().stream())
                .flatMap(audit -> Report.unread(audit.subject().name(), FindingGroups.of(Rules.unread(audit))))
                .toList();
    }
}
