package org.rocmaudit.internal.archive;

import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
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
import org.rocmaudit.internal.input.deb.Stanza;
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

/** Answers {@code supports --from} out of the saved report of an archive run. */
public record SavedAnswers(List<SubjectReport> subjects, List<FrontendPackage> frontends, boolean hasWholeSources) {
    /** Reads a saved report from a file or an address, or from the dashboard there. */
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

    /** Throws unless the report has verdicts for this suite and these architectures. An empty list means all. */
    public static SavedAnswers in(String place, Report report, @Nullable String suite, List<String> architectures) {
        ArchiveReport archive = report.archive();
        if (archive == null || archive.run().indexOnly() || !archive.isReal() || report.lacksVerdicts()) {
            throw new UsageException(
                    place
                            + " does not record which GPUs the packages of a suite run on; write it with 'archive' of this rocm-audit, without --index-only, --overlay or --pretend");
        }
        if (suite != null
                && !suite.equals(archive.run().suite())
                && !suite.equals(archive.index().releaseSuite())) {
            throw new UsageException(place + " is about "
                    + requireNonNullElse(archive.run().suite(), "a repository without suites") + ", not " + suite);
        }
        for (String architecture : architectures) {
            if (report.subjects().stream()
                    .noneMatch(subject -> subject.architecture().equals(architecture))) {
                throw new UsageException(place + " has no package for the architecture " + architecture
                        + "; leave out --from to ask the mirror");
            }
        }
        Predicate<String> wanted =
                name -> architectures.isEmpty() || name.equals("all") || architectures.contains(name);
        return new SavedAnswers(
                report.subjects().stream()
                        .filter(subject -> wanted.test(subject.architecture()))
                        .toList(),
                archive.index().leads().stream()
                        .filter(frontend -> wanted.test(frontend.architecture()))
                        .toList(),
                archive.index().scope().stream().noneMatch(option -> option.startsWith("--package=")));
    }

    public SupportReport about(List<AptName> names, Machine machine, TargetTable table) {
        List<FrontendPackage> askedFrontends = new ArrayList<>();
        Set<SubjectReport> asked = new LinkedHashSet<>();
        for (AptName name : names.stream()
                .flatMap(each -> binariesOf(each).stream())
                .distinct()
                .toList()) {
            boolean isFrontend = askedFrontends.addAll(name.choose(
                    frontends, FrontendPackage::name, FrontendPackage::version, FrontendPackage::architecture));
            if (!isFrontend
                    || subjects.stream().anyMatch(subject -> subject.name().equals(name.name()))) {
                asked.addAll(find(name));
            }
        }
        Frontends.backendsOf(askedFrontends).forEach(backend -> asked.addAll(find(backend)));
        List<String> gpus = processorsOf(machine, table);
        List<SupportReport.Result> results = new ArrayList<>();
        for (SubjectReport subject : asked) {
            gpus.forEach(gpu -> results.add(result(subject, gpu)));
        }
        return SupportReport.of(results, askedFrontends, gpus);
    }

    private List<AptName> binariesOf(AptName wanted) {
        if (!wanted.isSource()) {
            return List.of(wanted);
        }
        if (!hasWholeSources) {
            throw new UsageException("a report made with --package may lack binaries of " + wanted.name()
                    + "; name each as apt:PACKAGE");
        }
        List<Stanza> known = new ArrayList<>();
        for (SubjectReport subject : subjects) {
            SubjectReport.Debian debian = subject.debian();
            if (debian != null) {
                known.add(listed(
                        subject.name(),
                        String.valueOf(subject.version()),
                        debian.architecture(),
                        debian.source() + " " + debian.sourceVersion()));
            }
        }
        frontends.stream()
                .filter(each -> each.source() != null)
                .forEach(each -> known.add(listed(
                        each.name(), each.version(), each.architecture(), each.source() + " " + each.sourceVersion())));
        List<AptName> binaries = wanted.binariesAmong(known);
        if (binaries.isEmpty()) {
            throw new UsageException("the report knows no binary of " + wanted.name() + "; leave out --from");
        }
        return binaries;
    }

    private static Stanza listed(String name, String version, String architecture, String source) {
        return new Stanza(Map.of("package", name, "version", version, "architecture", architecture, "source", source));
    }

    /** Throws for a setting of the machine that a report cannot answer for. */
    private static List<String> processorsOf(Machine machine, TargetTable table) {
        if (machine.inherited().keySet().stream().anyMatch(name -> name.startsWith("HSA_OVERRIDE_GFX_VERSION"))) {
            throw new UsageException(
                    "a report knows nothing of HSA_OVERRIDE_GFX_VERSION; name the GPU that it stands for");
        }
        for (Device gpu : machine.gpus()) {
            GpuTarget byDefault = table.inDefaultMode(GpuTarget.of(gpu.target().processor()));
            if (table.inDefaultMode(gpu.target()).xnack() != byDefault.xnack()) {
                throw new UsageException("a report has each GPU in its default mode only, and cannot answer for "
                        + gpu.target() + "; leave out --from");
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
            List<String> known = subjects.stream().map(SubjectReport::name).toList();
            throw new UsageException("the report has no package " + wanted.name()
                    + "; it has only those that show a sign of ROCm, such as "
                    + Words.firstFew(Spelling.nearest(wanted.name(), known)));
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
        Answer answer = subject.complete() ? Answer.NO : Answer.UNKNOWN;
        SupportReport.Setting setting = new SupportReport.Setting(gpu, List.of(), List.of(), null, null);
        List<SupportReport.Binary> binaries = new ArrayList<>();
        if (found != null) {
            answer = found.answer();
            setting = new SupportReport.Setting(gpu, List.of(), found.runtimes(), found.override(), null);
            binaries.add(new SupportReport.Binary(
                    found.path(),
                    answer,
                    null,
                    found.verdict(),
                    found.reasonOn(gpu),
                    found.limitedBy(),
                    unchecked,
                    List.of(),
                    List.of()));
        }
        return new SupportReport.Result(
                gpu,
                subject.name(),
                answer,
                subject.complete(),
                unchecked,
                setting,
                binaries,
                List.of(),
                List.of(),
                subject.architecture(),
                subject.isEmptyPromise(),
                false);
    }
}
