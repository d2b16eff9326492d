package org.rocmaudit.internal.pipeline;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.function.Consumer;
import org.rocmaudit.internal.check.Rules;
import org.rocmaudit.internal.check.triage.Triage;
import org.rocmaudit.internal.isa.GpuTarget;
import org.rocmaudit.internal.judge.Audit;
import org.rocmaudit.internal.judge.Policy;
import org.rocmaudit.internal.place.assemble.Assembled;
import org.rocmaudit.internal.place.assemble.Assembler;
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
import org.rocmaudit.internal.report.SubjectDescription;
import org.rocmaudit.internal.report.json.ArchiveReport;
import org.rocmaudit.internal.report.json.ClosureReport;
import org.rocmaudit.internal.report.json.FieldReport;
import org.rocmaudit.internal.report.json.Report;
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
        return checkPlaced(place(inputs), triage, detail);
    }

    /** The stages from Judge on. */
    public Report checkPlaced(List<Assembled> inputs, Triage triage, SubjectDescription.Detail detail) {
        List<SubjectReport> subjects = new ArrayList<>();
        for (Assembled input : inputs) {
            subjects.addAll(report(input, triage, detail, List.of()));
        }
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
                (input, sources) -> subjects.addAll(report(input, triage, SubjectDescription.Detail.FILES, sources)));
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

    public Result<SupportReport> supports(Inputs inputs, List<GpuTarget> gpus) throws IOException {
        List<Audit> audits = place(inputs).stream().map(this::judge).toList();
        return new Result<>(SupportReport.of(gpus, audits), unread(audits));
    }

    public Result<ClosureReport> closure(Inputs inputs, List<String> paths) throws IOException {
        List<Assembled> subjects = place(inputs);
        List<Audit> audits = subjects.stream().map(this::judge).toList();
        if (!audits.stream().allMatch(audit -> audit.subject().wasRead())) {
            return new Result<>(null, unread(audits));
        }
        if (audits.size() > 1) {
            throw new UsageException(
                    inputs.names().get(0) + " holds several packages; name one, and the rest with --with");
        }
        return new Result<>(
                new ClosureBuilder(audits.get(0))
                        .build(paths, inputs.placement(), subjects.get(0).pruned()),
                unread(audits));
    }

    public Result<FieldReport> field(Inputs inputs) throws IOException {
        List<Audit> audits = place(inputs).stream().map(this::judge).toList();
        List<String> unread = unread(audits);
        // Half a list would end up in somebody's control file.
        return new Result<>(unread.isEmpty() ? FieldReport.of(audits) : null, unread);
    }

    /** Recognises and reads each input, and places it in a tree with its context. */
    private List<Assembled> place(Inputs inputs) throws IOException {
        InputReader reader = new InputReader(tools, workingDirectory, standardInput, inputs.platform(), notices);
        List<Content> contents = reader.readAll(inputs.names());
        return new Assembler(reader.readAll(inputs.context()), inputs.placement()).assemble(contents);
    }

    private Audit judge(Assembled input) {
        return new Audit(input.subject(), policy);
    }

    /** Judges, checks and describes one subject and the packages installed in it. */
    private List<SubjectReport> report(
            Assembled input, Triage triage, SubjectDescription.Detail detail, Collection<String> sources) {
        Audit whole = judge(input);
        return whole.withInstalled().stream()
                .map(audit -> new SubjectDescription(audit)
                        .with(
                                triage.sort(audit.subject(), Rules.check(audit)),
                                detail,
                                audit.equals(whole) ? input.pruned() : null,
                                sources))
                .toList();
    }

    private static List<String> unread(List<Audit> audits) {
        return audits.stream()
                .flatMap(audit -> audit.withInstalled().stream())
                .flatMap(audit -> Report.unread(audit.subject().name(), FindingGroups.of(Rules.unread(audit))))
                .toList();
    }
}
