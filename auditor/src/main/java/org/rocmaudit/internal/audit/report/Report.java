package org.rocmaudit.internal.audit.report;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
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
 * @param revision 0 for an earlier release, whose findings have a message but no data
 * @param findings the findings about the run's override files, which belong to no subject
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

    /** A baseline that accepts this report's findings, including those that its own baseline accepted. */
    public Baseline asBaseline() {
        Baseline baseline = new Baseline();
        subjects.forEach(subject -> baseline.add(
                subject.identity(), subject.findingsWithKnown().stream().flatMap(FindingReport::byPlaceWithUnnamed)));
        return baseline;
    }

    public Stream<FindingReport> allFindings() {
        return Stream.concat(subjects.stream().flatMap(subject -> subject.findings().stream()), findings.stream());
    }

    /** A subject, and the packages that are installed in it. Those follow it in the report. */
    public Stream<SubjectReport> withInstalled(SubjectReport subject) {
        if (!subject.kind().isWholeSystem()) {
            return Stream.of(subject);
        }
        Stream<SubjectReport> following = subjects.stream().skip(subjects.indexOf(subject) + 1L);
        return Stream.concat(
                Stream.of(subject), following.takeWhile(each -> !each.kind().startsItsOwnProcesses()));
    }

    /** The frontend packages that have their GPU code in this subject. */
    public List<String> frontendsOf(SubjectReport subject) {
        return archive == null
                ? List.of()
                : archive.index().leads().stream()
                        .filter(frontend -> frontend.backends().stream()
                                .anyMatch(backend -> backend.route().name().equals(subject.name())))
                        .map(FrontendPackage::name)
                        .distinct()
                        .toList();
    }

    /** True of a report of release 0.1.0, and of one that was merged from such reports. */
    public boolean lacksVerdicts() {
        return subjects.stream().anyMatch(subject -> !subject.hasVerdicts());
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

    /** The GPUs on which all inputs run, if several use one and all is proved. An image answers for its packages. */
    public Optional<RunsOn> runTogetherOn() {
        List<RunsOn> parts = subjects.stream()
                .filter(subject -> subject.kind().startsItsOwnProcesses())
                .map(subject -> subject.verdicts().runsOn())
                .filter(Objects::nonNull)
                .toList();
        return parts.size() > 1 && !hasUnproved() ? Optional.of(RunsOn.together(parts)) : Optional.empty();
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
        boolean several = areSeveralArchitectures(subjects.stream().map(SubjectReport::architecture));
        return subject -> several && subject.isPackage() ? subject.identity() : subject.name();
    }

    /** Like {@link #names}, with "=VERSION" added where the report has several versions of a package. */
    public Function<SubjectReport, String> labels() {
        Function<SubjectReport, String> name = names();
        Map<String, Set<String>> versions = subjects.stream()
                .filter(subject -> subject.version() != null)
                .collect(Collectors.groupingBy(name, Collectors.mapping(SubjectReport::title, Collectors.toSet())));
        return subject -> {
            String label = name.apply(subject);
            boolean hasSeveral = versions.getOrDefault(label, Set.of()).size() > 1;
            return hasSeveral && subject.version() != null ? label + "=" + subject.version() : label;
        };
    }

    /** Whether there is more than one machine architecture among these; "all" is none. */
    public static boolean areSeveralArchitectures(Stream<String> architectures) {
        return architectures
                        .filter(name -> !name.isEmpty() && !name.equals("all"))
                        .distinct()
                        .count()
                > 1;
    }

    /** Reads a saved report, and converts it if an earlier release wrote it. */
    public static Report parse(String fileName, String json) {
        byte[] bytes = json.getBytes(UTF_8);
        try {
            // The schema is checked first: "not a rocm-audit report" helps more than the name of a missing key.
            int schema = Json.read(bytes, Head.class).schema();
            if (schema != SCHEMA) {
                throw new BadInputException(
                        schema == 0
                                ? "not a rocm-audit report"
                                : "report schema " + schema + " needs a newer rocm-audit");
            }
            Report report = Json.readStored(bytes, Report.class);
            return report.revision() == 0 ? EarlierReport.convert(report) : report;
        } catch (IOException e) {
            throw new UsageException(Failures.describe(fileName, e));
        }
    }

    private record Head(int schema) {}
}
