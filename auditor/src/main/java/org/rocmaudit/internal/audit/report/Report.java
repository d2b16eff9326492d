package org.rocmaudit.internal.audit.report;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.rocmaudit.internal.check.triage.Baseline;
import org.rocmaudit.internal.model.text.UsageException;
import org.rocmaudit.internal.support.BadInputException;
import org.rocmaudit.internal.support.Failures;
import org.rocmaudit.internal.support.Json;
import org.rocmaudit.internal.support.Json.Added;

/**
 * The result of a run.
 *
 * @param revision 0 where it is from before findings carried their data
 * @param findings those about the run's own override files
 */
public record Report(
        int schema,
        @Added int revision,
        List<SubjectReport> subjects,
        List<FindingReport> findings,
        @Nullable ArchiveReport archive) {
    public static final int SCHEMA = 1;

    public Report(List<SubjectReport> subjects, List<FindingReport> findings, @Nullable ArchiveReport archive) {
        this(SCHEMA, 1, subjects, findings, archive);
    }

    /** What stood in it, or in its own baseline. */
    public Baseline asBaseline() {
        Baseline baseline = new Baseline();
        subjects.forEach(subject -> baseline.add(
                subject.identity(), subject.findingsWithKnown().stream().flatMap(FindingReport::withUnnamed)));
        return baseline;
    }

    public Stream<FindingReport> allFindings() {
        return Stream.concat(subjects.stream().flatMap(subject -> subject.findings().stream()), findings.stream());
    }

    /** The packages that reach a GPU through this one. */
    public List<String> leadsTo(SubjectReport subject) {
        return archive == null
                ? List.of()
                : archive.index().leads().stream()
                        .filter(lead -> lead.backends().stream()
                                .anyMatch(backend -> backend.route().name().equals(subject.name())))
                        .map(FrontendPackage::name)
                        .distinct()
                        .toList();
    }

    /** Release 0.1.0 wrote none at first, and merging its reports adds none. */
    public boolean lacksVerdicts() {
        return subjects.stream().anyMatch(subject -> subject.verdicts().binaries() == null);
    }

    public boolean isIndexOnly() {
        return archive != null && archive.run().indexOnly();
    }

    public boolean auditedNothing() {
        return !subjects.isEmpty() && !isIndexOnly() && subjects.stream().noneMatch(SubjectReport::wasRead);
    }

    public boolean hasUnproved() {
        return allFindings().anyMatch(FindingReport::meansUnproved);
    }

    /** One line for each thing that could not be read or proved. */
    public List<String> unread() {
        return subjects.stream()
                .flatMap(subject -> unread(subject.name(), subject.findings()))
                .toList();
    }

    /** The message about an input as a whole begins with its name already. */
    public static Stream<String> unread(String subject, List<FindingReport> findings) {
        return findings.stream()
                .filter(FindingReport::meansUnproved)
                .map(finding -> finding.path() == null ? finding.message() : subject + " > " + finding.context());
    }

    /** A subject's name, with its architecture where the report has several. */
    public Function<SubjectReport, String> names() {
        boolean several = areSeveral(subjects.stream().map(SubjectReport::architecture));
        return subject -> several && subject.isPackage() ? subject.identity() : subject.name();
    }

    /** The same with its version, where the report has another one too. */
    public Function<SubjectReport, String> labels() {
        Function<SubjectReport, String> name = names();
        Map<String, Set<String>> versions = subjects.stream()
                .filter(subject -> subject.version() != null)
                .collect(Collectors.groupingBy(name, Collectors.mapping(SubjectReport::title, Collectors.toSet())));
        return subject -> name.apply(subject)
                + (subject.version() != null
                                && versions.getOrDefault(name.apply(subject), Set.of())
                                                .size()
                                        > 1
                        ? "=" + subject.version()
                        : "");
    }

    public static boolean areSeveral(Stream<String> architectures) {
        return architectures
                        .filter(name -> !name.isEmpty() && !name.equals("all"))
                        .distinct()
                        .count()
                > 1;
    }

    /** One of an earlier release is converted. */
    public static Report parse(String fileName, String json) {
        byte[] clean = json.getBytes(UTF_8);
        try {
            // That it is something else altogether explains more than the first key that does not fit.
            int schema = Json.read(clean, Head.class).schema();
            if (schema != SCHEMA) {
                throw new BadInputException(
                        schema == 0
                                ? "not a rocm-audit report"
                                : "report schema " + schema + " needs a newer rocm-audit");
            }
            Report report = Json.readStored(clean, Report.class);
            return report.revision() == 0 ? EarlierReport.convert(report) : report;
        } catch (IOException e) {
            throw new UsageException(Failures.describe(fileName, e));
        }
    }

    private record Head(int schema) {}
}
