package org.rocmaudit.internal.audit;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.Iterator;
import java.util.List;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.apache.commons.io.function.IOSupplier;
import org.rocmaudit.internal.audit.describe.CodeDescription;
import org.rocmaudit.internal.audit.describe.FindingGroups;
import org.rocmaudit.internal.audit.describe.SubjectDescription;
import org.rocmaudit.internal.audit.describe.SupportDescription;
import org.rocmaudit.internal.audit.report.FieldReport;
import org.rocmaudit.internal.audit.report.FrontendPackage;
import org.rocmaudit.internal.audit.report.Report;
import org.rocmaudit.internal.audit.report.SubjectReport;
import org.rocmaudit.internal.audit.report.SupportReport;
import org.rocmaudit.internal.check.Rules;
import org.rocmaudit.internal.check.triage.Triage;
import org.rocmaudit.internal.input.Content;
import org.rocmaudit.internal.input.Placement;
import org.rocmaudit.internal.input.place.Assembler;
import org.rocmaudit.internal.input.place.LoaderVariables;
import org.rocmaudit.internal.input.place.PlacedInput;
import org.rocmaudit.internal.input.recognise.InputReader;
import org.rocmaudit.internal.input.recognise.ReadScope;
import org.rocmaudit.internal.judge.Audit;
import org.rocmaudit.internal.judge.EntryPoints;
import org.rocmaudit.internal.judge.Judge;
import org.rocmaudit.internal.judge.demand.Demand;
import org.rocmaudit.internal.judge.demand.Policy;
import org.rocmaudit.internal.model.finding.Finding;
import org.rocmaudit.internal.model.finding.RuleIds;
import org.rocmaudit.internal.model.result.GpuUse;
import org.rocmaudit.internal.model.subject.Device;
import org.rocmaudit.internal.model.subject.Machine;
import org.rocmaudit.internal.model.subject.ReadState;
import org.rocmaudit.internal.model.subject.Subject;
import org.rocmaudit.internal.model.target.GpuTarget;
import org.rocmaudit.internal.model.text.UsageException;
import org.rocmaudit.internal.model.text.Words;
import org.rocmaudit.internal.support.Names;

/** Runs the stages in their order: recognise, read, place, judge, check, report. Every command goes through here. */
public final class Pipeline {
    private final RunEnvironment environment;
    private final Policy policy;
    private final UnusedPatterns unusedPatterns;
    private List<String> namesRead = List.of();

    private record Judged(PlacedInput input, Judge judge) {
        Audit audit() {
            return judge.audit();
        }
    }

    /**
     * The one subject of a command that is about files, such as {@code size}.
     *
     * @param judge limited to the entry points, if any were named
     * @param unpruned gives the subject with the files that --without took away
     */
    public record OneSubject(PlacedInput input, Judge judge, IOSupplier<Subject> unpruned) {}

    /** What a command makes of its one subject. */
    @FunctionalInterface
    public interface Question<T> {
        T answer(OneSubject subject) throws IOException;
    }

    /** What has to be known before an answer counts. */
    public enum Proof {
        ALL_FILES_READ,
        /** That, and how each binary loads, which is not known of one for musl. */
        ALL_BINARIES_CHECKED
    }

    public Pipeline(RunEnvironment environment, Policy policy) {
        this.environment = environment;
        this.policy = policy;
        unusedPatterns = new UnusedPatterns(policy.host());
    }

    public RunEnvironment environment() {
        return environment;
    }

    public Policy policy() {
        return policy;
    }

    public Report check(Inputs inputs, Triage triage, SubjectDescription.Detail detail) throws IOException {
        ReadInputs read = read(inputs);
        nameBackends(read, backend -> "that package is checked too");
        List<SubjectReport> subjects = judgeTogether(
                        read, inputs, policy.demand().gpus())
                .flatMap(judged -> describe(judged, inputs, triage, detail).stream())
                .toList();
        return new Report(subjects, FindingGroups.of(triage.aboutOverrides()), null);
    }

    public Outcome<SupportReport> supports(Inputs inputs, Machine machine) throws IOException {
        ReadInputs read = read(inputs, new LoaderVariables(machine.inherited(), machine.given()));
        List<GpuTarget> gpus = machine.gpus().stream().map(Device::target).toList();
        List<Judge> judges =
                judgeTogether(read, inputs, gpus).map(Judged::judge).toList();
        List<SupportReport.Result> results = new ArrayList<>();
        judges.forEach(judge -> results.addAll(SupportDescription.of(
                judge.on(machine),
                judge.audit(),
                inputs.excludedFrom(judge.audit().subject()))));
        return new Outcome<>(
                SupportReport.of(
                        results,
                        read.frontends(),
                        gpus.stream().map(GpuTarget::id).toList()),
                unproved(judges.stream().map(Judge::audit).toList(), Proof.ALL_BINARIES_CHECKED));
    }

    public Outcome<FieldReport> field(Inputs inputs) throws IOException {
        ReadInputs read = read(inputs);
        nameUnreadBackends(read);
        List<Audit> audits = judge(read.place(inputs.placement(), List.of()).get(), inputs, policy)
                .map(Judged::audit)
                .toList();
        List<String> unread = unproved(audits, Proof.ALL_FILES_READ);
        // Half a list would end up in somebody's control file.
        return new Outcome<>(unread.isEmpty() ? CodeDescription.field(audits) : null, unread);
    }

    public <T> Outcome<T> aboutOneSubject(Inputs inputs, Proof proof, Question<T> question) throws IOException {
        ReadInputs read = read(inputs);
        nameUnreadBackends(read);
        List<PlacedInput> placed =
                read.place(inputs.placement(), List.of()).get().toList();
        boolean allWereRead = placed.stream().allMatch(input -> input.subject().wasRead());
        if (allWereRead && placed.size() > 1) {
            placed = List.of(treeAroundArchives(placed.get(0), inputs.names().get(0)));
        }
        List<Judge> judges =
                judge(placed.stream(), inputs, policy).map(Judged::judge).toList();
        List<Audit> audits = judges.stream().map(Judge::audit).toList();
        if (!allWereRead) {
            return new Outcome<>(null, unproved(audits, proof));
        }
        // The question may write files, so a mistake has to show before it.
        unusedPatterns.refuseDeadLibraryPath(namesRead);
        IOSupplier<Subject> unpruned = () -> read.place(inputs.placement().unpruned(), List.of())
                .get()
                .findFirst()
                .orElseThrow()
                .subject();
        return new Outcome<>(
                question.answer(new OneSubject(placed.get(0), judges.get(0), unpruned)), unproved(audits, proof));
    }

    /** A root file system on disk as one subject, of which nothing has been read yet. */
    public Subject systemAt(Path root) throws IOException {
        InputReader reader = new InputReader(
                environment.tools(),
                ReadScope.ALL,
                /* onDemand= */ true,
                environment.workingDirectory(),
                environment.standardInput());
        List<Content> contents =
                reader.readAll(List.of("rootfs:" + Names.of(root))).get(0).contents();
        Subject system = new Assembler(List.of(), Placement.AS_IS)
                .assemble(contents, List.of())
                .findFirst()
                .orElseThrow()
                .subject();
        if (contents.get(0) instanceof Content.Failed failed) {
            throw new UsageException(failed.failure());
        }
        return system.with(Subject.Packages.NONE, ReadState.FILES);
    }

    /** A directory with binaries and packages in it gives several subjects. The first, with the binaries, is meant. */
    private static PlacedInput treeAroundArchives(PlacedInput first, String inputName) {
        Subject subject = first.subject();
        if (!subject.name().equals(inputName)
                || subject.files().stream().noneMatch(file -> file.entry().isAuditable())) {
            throw new UsageException(inputName + " holds several packages; name one, and the rest with --with");
        }
        return first;
    }

    /** Names what matched nothing among the values of --without, --opens and --library-path. */
    public void warnOfUnusedPatterns() {
        unusedPatterns.refuseDeadLibraryPath(namesRead);
        for (String pattern : unusedPatterns.all()) {
            environment.notices().accept(pattern + " matches nothing in " + Words.firstFew(namesRead));
        }
    }

    private ReadInputs read(Inputs inputs) throws IOException {
        return read(inputs, LoaderVariables.NONE);
    }

    private ReadInputs read(Inputs inputs, LoaderVariables variables) throws IOException {
        namesRead = inputs.names();
        return new ReadInputs(inputs, policy.host(), variables, environment);
    }

    private void nameUnreadBackends(ReadInputs read) {
        nameBackends(read, backend -> "to examine that package, ask about apt:" + backend);
    }

    private void nameBackends(ReadInputs read, UnaryOperator<String> consequence) {
        for (FrontendPackage.Route route : FrontendPackage.routesOf(read.frontends())) {
            environment.notices().accept("note: " + route.describe() + "; " + consequence.apply(route.name()));
        }
    }

    /**
     * Judges the inputs as one product. A package without GPU code passes beside a sibling that has some, so a first
     * pass finds out whether any of them does.
     */
    private Stream<Judged> judgeTogether(ReadInputs read, Inputs inputs, List<GpuTarget> gpus) throws IOException {
        BuildRequest build = inputs.build();
        Supplier<Stream<PlacedInput>> subjects = read.place(inputs.placement(), read.frontends());
        GpuUse useOfAll = GpuUse.NONE;
        boolean applicationUsesGpu = false;
        if ((build != null || !gpus.isEmpty()) && read.mayHaveSeveralSubjects()) {
            Iterator<Audit> parts = judge(subjects.get(), inputs, policy)
                    .map(Judged::audit)
                    .filter(Pipeline::isPart)
                    .iterator();
            while (!applicationUsesGpu && parts.hasNext()) {
                Audit part = parts.next();
                // The file that could not be read may be the one with the kernels.
                useOfAll = GpuUse.of(
                        Stream.of(useOfAll, part.isComplete() ? part.inventory().use() : GpuUse.KERNELS));
                applicationUsesGpu = !part.isComplete() || part.application().usesGpu();
            }
        }
        Demand demand = new Demand(
                gpus,
                policy.demand().ownKernels(),
                build == null ? null : built -> build.buildSpecFor(built, policy.table()),
                useOfAll,
                useOfAll.hasCodeToRun() && !applicationUsesGpu);
        return judge(subjects.get(), inputs, policy.with(demand));
    }

    /** An image stands alone, and lends nothing to the other inputs. */
    private static boolean isPart(Audit audit) {
        return !audit.subject().wasRead() || !audit.subject().givenWith().isEmpty();
    }

    /** A stream, so that only one subject's verdicts need be in memory at a time. */
    private Stream<Judged> judge(Stream<PlacedInput> given, Inputs inputs, Policy policy) {
        Stream<PlacedInput> subjects = given.peek(unusedPatterns::note);
        if (inputs.entries().isEmpty()) {
            return subjects.map(input -> new Judged(input, Judge.of(input.subject(), policy)));
        }
        List<PlacedInput> placed = subjects.toList();
        String base = requireNonNullElse(inputs.placement().at(), "");
        IdentityHashMap<Subject, Judge> limited = new EntryPoints(inputs.entries(), base, policy)
                .narrow(placed.stream().map(PlacedInput::subject).toList());
        return placed.stream()
                .filter(input -> limited.containsKey(input.subject()))
                .map(input -> new Judged(input, requireNonNull(limited.get(input.subject()))));
    }

    /** Checks, triages and describes one subject and the packages installed in it. */
    private static List<SubjectReport> describe(
            Judged judged, Inputs inputs, Triage triage, SubjectDescription.Detail detail) {
        SubjectDescription.Setting setting = new SubjectDescription.Setting(
                judged.input(),
                inputs.entries(),
                inputs.excludedFrom(judged.input().subject()),
                List.of(),
                null);
        List<SubjectReport> reports = new ArrayList<>();
        for (Judge judge : judged.judge().withInstalled()) {
            Audit audit = judge.audit();
            List<Finding> findings =
                    detail.isInventory() ? Rules.of(RuleIds.UNREADABLE_FILE, audit) : Rules.check(audit);
            reports.add(new SubjectDescription(judge).with(triage.sort(audit, findings), detail, setting));
        }
        return reports;
    }

    /** One line for each thing that keeps the proof from being complete. */
    public static List<String> unproved(List<Audit> audits, Proof proof) {
        List<String> rules = proof == Proof.ALL_FILES_READ
                ? List.of(RuleIds.UNREADABLE_FILE)
                : List.of(RuleIds.UNREADABLE_FILE, RuleIds.BINARY_NOT_CHECKED);
        List<String> lines = new ArrayList<>();
        for (Audit whole : audits) {
            for (Audit audit : whole.withInstalled()) {
                for (String rule : rules) {
                    Report.unread(audit.subject().name(), FindingGroups.of(Rules.of(rule, audit)))
                            .forEach(lines::add);
                }
            }
        }
        return lines;
    }
}
