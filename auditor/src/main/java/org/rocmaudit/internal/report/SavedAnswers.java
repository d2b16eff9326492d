package org.rocmaudit.internal.report;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.rocmaudit.internal.facts.Stanza;
import org.rocmaudit.internal.io.json.Added;
import org.rocmaudit.internal.isa.GpuTarget;
import org.rocmaudit.internal.isa.TargetTable;
import org.rocmaudit.internal.judge.verdict.Answer;
import org.rocmaudit.internal.place.Device;
import org.rocmaudit.internal.place.Machine;
import org.rocmaudit.internal.read.apt.AptName;
import org.rocmaudit.internal.read.apt.Lead;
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
            @Nullable List<String> declared,
            @Added @Nullable RunsOn runsOn,
            @Added @Nullable List<GpuAnswer> answers,
            @Nullable Debian debian) {
        String architecture() {
            return debian == null ? "" : debian.architecture();
        }
    }

    /** Where a package stands in its archive. */
    public record Debian(String architecture) {}

    /** The run. */
    public record Archive(
            @Nullable String suite,
            @Added @Nullable String releaseSuite,
            boolean indexOnly,
            @Added @Nullable List<Lead> leads,
            @Added @Nullable List<ArchiveReport.Change> pretended) {}

    public static SavedAnswers parse(String place, byte[] json) {
        SavedAnswers saved = Report.parse(place, json, SavedAnswers.class, SavedAnswers::schema);
        Archive archive = saved.archive();
        if (archive == null || archive.leads() == null || archive.indexOnly() || archive.pretended() != null) {
            throw new UsageException(
                    place + " holds no verdicts of a suite; make it with 'archive', without --index-only or --pretend");
        }
        return saved;
    }

    /** The report cut down to what was asked for, which it has to hold. No architecture means all. */
    public SavedAnswers within(@Nullable String suite, List<String> architectures) {
        Archive run = Objects.requireNonNull(archive);
        if (suite != null && !suite.equals(run.suite()) && !suite.equals(run.releaseSuite())) {
            throw new UsageException("the report is about "
                    + Objects.requireNonNullElse(run.suite(), "a repository without suites") + ", not " + suite);
        }
        for (String architecture : architectures) {
            if (subjects.stream().noneMatch(subject -> subject.architecture().equals(architecture))) {
                throw new UsageException("the report has no package for " + architecture);
            }
        }
        Predicate<String> wanted =
                name -> architectures.isEmpty() || name.equals("all") || architectures.contains(name);
        List<Lead> leads = Objects.requireNonNull(run.leads()).stream()
                .filter(lead -> wanted.test(lead.architecture()))
                .toList();
        return new SavedAnswers(
                schema,
                subjects.stream()
                        .filter(subject -> wanted.test(subject.architecture()))
                        .toList(),
                new Archive(run.suite(), run.releaseSuite(), run.indexOnly(), leads, null));
    }

    public SupportReport about(List<AptName> names, Machine machine, TargetTable table) {
        List<Lead> leads = new ArrayList<>();
        List<Audited> asked = new ArrayList<>();
        for (AptName name : names) {
            List<Lead> leading = choose(
                    name,
                    Objects.requireNonNull(Objects.requireNonNull(archive).leads()),
                    Lead::name,
                    Lead::version,
                    Lead::architecture);
            leads.addAll(leading);
            if (leading.isEmpty()
                    || subjects.stream().anyMatch(subject -> subject.name().equals(name.name()))) {
                asked.addAll(find(name));
            }
        }
        Lead.backendsOf(leads).forEach(backend -> asked.addAll(find(backend)));
        List<String> gpus = gpus(machine, table);
        return SupportReport.of(
                asked.stream()
                        .distinct()
                        .flatMap(subject -> gpus.stream().map(gpu -> result(subject, gpu)))
                        .toList(),
                leads,
                gpus);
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
        List<Audited> named = choose(
                wanted, subjects, Audited::name, subject -> String.valueOf(subject.version()), Audited::architecture);
        if (named.isEmpty()) {
            throw new UsageException("the report has no package " + wanted.name()
                    + "; it has only those that show a sign of ROCm, such as "
                    + Words.firstFew(Spelling.nearest(
                            wanted.name(), subjects.stream().map(Audited::name).toList())));
        }
        return named;
    }

    private static <T> List<T> choose(
            AptName wanted,
            List<T> all,
            Function<T, String> name,
            Function<T, String> version,
            Function<T, String> architecture) {
        return wanted.choose(
                all.stream()
                        .filter(each -> name.apply(each).equals(wanted.name()))
                        .toList(),
                version,
                architecture);
    }

    private static SupportReport.Result result(Audited subject, String gpu) {
        if (subject.answers() == null) {
            throw new UsageException(
                    "the report holds no verdicts, as release 0.1.0 wrote its data; run 'archive' again");
        }
        GpuAnswer found = GpuAnswer.among(subject.answers(), gpu).orElse(null);
        if (found == null && !subject.answers().isEmpty()) {
            throw new UsageException("the report does not know " + gpu + "; leave out --from");
        }
        List<String> unchecked =
                subject.runsOn() == null ? List.of() : subject.runsOn().unchecked();
        boolean promised = found == null
                && subject.declared() != null
                && !subject.declared().isEmpty()
                && !Stanza.isDevelopment(subject.name());
        Answer ofSilence = subject.complete() ? Answer.NO : Answer.UNKNOWN;
        return new SupportReport.Result(
                gpu,
                subject.name(),
                found == null ? ofSilence : found.answer(),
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
                                found.answer(),
                                null,
                                found.verdict(),
                                found.reasonOn(gpu),
                                found.limitedBy(),
                                unchecked,
                                List.of())),
                List.of(),
                subject.architecture(),
                promised,
                false);
    }
}
