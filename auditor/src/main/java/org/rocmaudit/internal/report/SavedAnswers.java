package org.rocmaudit.internal.report;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.rocmaudit.internal.isa.GpuTarget;
import org.rocmaudit.internal.isa.TargetTable;
import org.rocmaudit.internal.judge.Answer;
import org.rocmaudit.internal.place.Device;
import org.rocmaudit.internal.place.Machine;
import org.rocmaudit.internal.read.apt.AptName;
import org.rocmaudit.internal.read.apt.GpuUsers;
import org.rocmaudit.internal.report.json.ArchiveReport;
import org.rocmaudit.internal.report.json.GpuAnswer;
import org.rocmaudit.internal.report.json.Report;
import org.rocmaudit.internal.report.json.RunsOn;
import org.rocmaudit.internal.report.json.SupportReport;
import org.rocmaudit.internal.text.Spelling;
import org.rocmaudit.internal.text.UsageException;
import org.rocmaudit.internal.text.Words;

/** The part of an archive report that answers {@code supports}. The rest of it is skipped, which keeps that quick. */
public record SavedAnswers(
        int schema, List<Audited> subjects, @Nullable Archive archive) {
    /** One package. */
    public record Audited(
            String name,
            @Nullable String version,
            boolean complete,
            @Nullable RunsOn runsOn,
            @Nullable List<GpuAnswer> answers) {}

    /** The run. */
    public record Archive(
            boolean indexOnly,
            @Nullable Map<String, List<GpuUsers.Route>> routes,
            @Nullable List<ArchiveReport.Change> pretended) {}

    public static SavedAnswers parse(String place, byte[] json) {
        SavedAnswers saved = Report.parse(place, json, SavedAnswers.class, SavedAnswers::schema);
        Archive archive = saved.archive();
        if (archive == null || archive.routes() == null || archive.indexOnly() || archive.pretended() != null) {
            throw new UsageException(
                    place + " holds no verdicts of a suite; make it with 'archive', without --index-only or --pretend");
        }
        return saved;
    }

    public SupportReport about(List<AptName> names, Machine machine, TargetTable table) {
        Map<String, List<GpuUsers.Route>> known =
                Objects.requireNonNull(Objects.requireNonNull(archive).routes());
        List<GpuUsers.Route> routes = names.stream()
                .flatMap(name -> known.getOrDefault(name.name(), List.of()).stream())
                .distinct()
                .toList();
        List<Audited> asked = new ArrayList<>();
        for (AptName name : names) {
            boolean leadsOn = known.containsKey(name.name());
            (leadsOn && subjects.stream().noneMatch(subject -> subject.name().equals(name.name()))
                            ? List.<Audited>of()
                            : find(name))
                    .stream()
                            .filter(subject -> !leadsOn || subject.runsOn() != null || !subject.complete())
                            .forEach(asked::add);
        }
        routes.forEach(route -> asked.addAll(find(new AptName(route.name(), null))));
        List<SupportReport.Result> results = asked.stream()
                .distinct()
                .flatMap(subject -> gpus(machine, table).stream().map(gpu -> result(subject, gpu)))
                .toList();
        // As when the packages are read, one that has nothing to say does not spoil the others' answer.
        Answer answer = results.stream()
                .filter(result -> !result.binaries().isEmpty() || !result.complete())
                .map(SupportReport.Result::answer)
                .max(Comparator.naturalOrder())
                .orElse(Answer.UNKNOWN);
        return new SupportReport(
                Report.SCHEMA,
                answer,
                results.stream()
                        .flatMap(result -> result.unchecked().stream())
                        .distinct()
                        .sorted()
                        .toList(),
                results,
                routes);
    }

    private static List<String> gpus(Machine machine, TargetTable table) {
        if (machine.variables().keySet().stream().anyMatch(name -> name.startsWith("HSA_OVERRIDE_GFX_VERSION"))) {
            throw new UsageException(
                    "a report knows nothing of HSA_OVERRIDE_GFX_VERSION; name the GPU that it stands for");
        }
        for (Device gpu : machine.gpus()) {
            if (table.inDefaultMode(gpu.target()).xnack()
                    != table.inDefaultMode(GpuTarget.of(gpu.target().processor()))
                            .xnack()) {
                throw new UsageException("a report has each GPU in its default mode only, so not " + gpu.target()
                        + "; leave out --from");
            }
        }
        return machine.gpus().stream()
                .map(gpu -> gpu.target().processor())
                .distinct()
                .toList();
    }

    private List<Audited> find(AptName wanted) {
        List<Audited> named = subjects.stream()
                .filter(subject -> subject.name().equals(wanted.name()))
                .toList();
        if (named.isEmpty()) {
            throw new UsageException("the report has no package " + wanted.name()
                    + "; it has only those that show a sign of ROCm, such as "
                    + Words.firstFew(Spelling.nearest(
                            wanted.name(), subjects.stream().map(Audited::name).toList())));
        }
        List<Audited> matching = named.stream()
                .filter(subject -> wanted.accepts(subject.version()))
                .toList();
        if (matching.isEmpty()) {
            throw wanted.otherVersions(named.stream()
                    .map(subject -> String.valueOf(subject.version()))
                    .toList());
        }
        return matching;
    }

    private static SupportReport.Result result(Audited subject, String gpu) {
        GpuAnswer found = GpuAnswer.among(subject.answers(), gpu).orElse(null);
        List<String> unchecked =
                subject.runsOn() == null ? List.of() : subject.runsOn().unchecked();
        if (found == null
                && subject.runsOn() != null
                && subject.answers() != null
                && !subject.answers().isEmpty()) {
            throw new UsageException("the report does not know " + gpu + "; leave out --from");
        }
        return new SupportReport.Result(
                gpu,
                subject.name(),
                found == null ? Answer.UNKNOWN : found.answer(),
                subject.complete(),
                unchecked,
                new SupportReport.Setting(
                        gpu,
                        List.of(),
                        found == null ? List.of() : found.runtimes(),
                        found == null ? null : found.override()),
                found == null
                        ? List.of()
                        : List.of(new SupportReport.Binary(
                                found.path(),
                                found.verdict(),
                                found.reasonOn(gpu),
                                found.limitedBy(),
                                unchecked,
                                List.of())),
                List.of());
    }
}
