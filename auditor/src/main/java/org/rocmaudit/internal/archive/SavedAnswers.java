package org.rocmaudit.internal.archive;

import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.rocmaudit.internal.archive.repository.AptName;
import org.rocmaudit.internal.archive.repository.Mirror;
import org.rocmaudit.internal.archive.select.Frontends;
import org.rocmaudit.internal.archive.site.Site;
import org.rocmaudit.internal.audit.RunEnvironment;
import org.rocmaudit.internal.audit.report.ArchiveReport;
import org.rocmaudit.internal.audit.report.FrontendPackage;
import org.rocmaudit.internal.audit.report.GpuAnswer;
import org.rocmaudit.internal.audit.report.Report;
import org.rocmaudit.internal.audit.report.RunsOn;
import org.rocmaudit.internal.audit.report.SubjectReport;
import org.rocmaudit.internal.audit.report.SupportReport;
import org.rocmaudit.internal.model.facts.PosixPath;
import org.rocmaudit.internal.model.result.Answer;
import org.rocmaudit.internal.model.subject.Device;
import org.rocmaudit.internal.model.subject.Machine;
import org.rocmaudit.internal.model.target.GpuTarget;
import org.rocmaudit.internal.model.target.TargetTable;
import org.rocmaudit.internal.model.text.Spelling;
import org.rocmaudit.internal.model.text.UsageException;
import org.rocmaudit.internal.model.text.Words;
import org.rocmaudit.internal.support.Failures;
import org.rocmaudit.internal.support.bytes.Cursor;
import org.rocmaudit.internal.support.http.Http;

/** Answers {@code supports} from an archive's report, for the packages of some architectures. */
public record SavedAnswers(List<SubjectReport> subjects, List<FrontendPackage> leads) {
    /** Reads a saved report from a file or an address, or from the site that lies there. */
    public static byte[] fetch(String named, RunEnvironment environment) throws IOException {
        Path directory = environment.workingDirectory();
        String place = named.endsWith("/") || Files.isDirectory(directory.resolve(named))
                ? named.replaceFirst("/*$", "/") + Site.REPORT
                : named;
        try {
            return Mirror.at(place.contains("/") ? PosixPath.parent(place) : ".", directory, environment.tools())
                    .file(PosixPath.name(place))
                    .read(Cursor::readAllBytes);
        } catch (IOException e) {
            throw Failures.within(Http.withoutCredentials(place), e);
        }
    }

    /** The report has to hold what was asked for. No architecture means all. */
    public static SavedAnswers in(String place, Report report, @Nullable String suite, List<String> architectures) {
        ArchiveReport archive = report.archive();
        if (archive == null || archive.run().indexOnly() || !archive.isReal() || report.lacksVerdicts()) {
            throw new UsageException(
                    place
                            + " holds no verdicts of a suite; make it with 'archive' of this release, without --index-only, --overlay or --pretend");
        }
        if (suite != null
                && !suite.equals(archive.run().suite())
                && !suite.equals(archive.index().releaseSuite())) {
            throw new UsageException("the report is about "
                    + requireNonNullElse(archive.run().suite(), "a repository without suites") + ", not " + suite);
        }
        for (String architecture : architectures) {
            if (report.subjects().stream()
                    .noneMatch(subject -> subject.architecture().equals(architecture))) {
                throw new UsageException("the report has no package for " + architecture);
            }
        }
        Predicate<String> wanted =
                name -> architectures.isEmpty() || name.equals("all") || architectures.contains(name);
        return new SavedAnswers(
                report.subjects().stream()
                        .filter(subject -> wanted.test(subject.architecture()))
                        .toList(),
                archive.index().leads().stream()
                        .filter(lead -> wanted.test(lead.architecture()))
                        .toList());
    }

    public SupportReport about(List<AptName> names, Machine machine, TargetTable table) {
        List<FrontendPackage> leading = new ArrayList<>();
        List<SubjectReport> asked = new ArrayList<>();
        for (AptName name : names) {
            boolean isLead = leading.addAll(
                    name.choose(leads, FrontendPackage::name, FrontendPackage::version, FrontendPackage::architecture));
            if (!isLead || subjects.stream().anyMatch(subject -> subject.name().equals(name.name()))) {
                asked.addAll(find(name));
            }
        }
        Frontends.backendsOf(leading).forEach(backend -> asked.addAll(find(backend)));
        List<String> gpus = gpus(machine, table);
        return SupportReport.of(
                asked.stream()
                        .distinct()
                        .flatMap(subject -> gpus.stream().map(gpu -> result(subject, gpu)))
                        .toList(),
                leading,
                gpus);
    }

    private static List<String> gpus(Machine machine, TargetTable table) {
        if (machine.inherited().keySet().stream().anyMatch(name -> name.startsWith("HSA_OVERRIDE_GFX_VERSION"))) {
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

    private List<SubjectReport> find(AptName wanted) {
        List<SubjectReport> named = wanted.choose(
                subjects,
                SubjectReport::name,
                subject -> String.valueOf(subject.version()),
                SubjectReport::architecture);
        if (named.isEmpty()) {
            throw new UsageException("the report has no package " + wanted.name()
                    + "; it has only those that show a sign of ROCm, such as "
                    + Words.firstFew(Spelling.nearest(
                            wanted.name(),
                            subjects.stream().map(SubjectReport::name).toList())));
        }
        return named;
    }

    private static SupportReport.Result result(SubjectReport subject, String gpu) {
        RunsOn runs = subject.verdicts().runsOn();
        GpuAnswer found = GpuAnswer.among(subject.verdicts().answers(), gpu).orElse(null);
        if (found == null && runs != null) {
            throw new UsageException("the report does not know " + gpu + "; leave out --from");
        }
        List<String> unchecked = runs == null ? List.of() : runs.unchecked();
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
                                List.of(),
                                List.of())),
                List.of(),
                subject.architecture(),
                subject.isEmptyPromise(),
                false);
    }
}
