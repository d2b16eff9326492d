package org.rocmaudit.internal.report;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.rocmaudit.internal.check.Finding;
import org.rocmaudit.internal.check.triage.Baseline;
import org.rocmaudit.internal.facts.PosixPath;
import org.rocmaudit.internal.facts.SubjectKind;
import org.rocmaudit.internal.report.json.FileReport;
import org.rocmaudit.internal.report.json.FindingReport;
import org.rocmaudit.internal.report.json.Report;
import org.rocmaudit.internal.report.json.SubjectReport;

/** The findings of a report, place by place again, whichever release wrote it. */
public final class SavedFindings {
    private static final Pattern FILE_COUNT = Pattern.compile("([0-9]{1,9}) files");
    private static final Pattern MORE = Pattern.compile(" and [0-9]+ more$");

    private SavedFindings() {}

    public static Baseline asBaseline(Report report) {
        return new Baseline(report.subjects().stream()
                .flatMap(subject -> of(subject, report).stream())
                .toList());
    }

    /** Those that stood in it or in its own baseline. */
    public static List<Baseline.Listed> of(SubjectReport subject, Report report) {
        return subject.findingsWithKnown().stream()
                .map(finding -> of(finding, subject, report))
                .toList();
    }

    public static List<Finding> byPlace(FindingReport saved) {
        Function<@Nullable String, Finding> at = path -> new Finding(
                saved.rule(),
                saved.severity(),
                path,
                new Finding.Matter(List.of(), "", 0),
                any -> saved.message(),
                saved.cause(),
                List.of(),
                saved.fix());
        return saved.path() == null
                ? List.of(at.apply(null))
                : saved.namedPlaces().stream().map(at).toList();
    }

    public static Baseline.Listed of(FindingReport finding, SubjectReport subject, Report report) {
        boolean former = finding.places() == null;
        Set<String> places = new LinkedHashSet<>(finding.path() == null ? List.of("") : finding.namedPlaces());
        int unnamed = 0;
        if (former && finding.rule().equals("expected-target-missing")) {
            gpuFiles(subject, report).forEach(path -> addWithDirectories(path, places));
        }
        for (FindingReport.Line line :
                former && finding.path() != null ? finding.evidence() : List.<FindingReport.Line>of()) {
            Matcher count = FILE_COUNT.matcher(line.label());
            if (count.matches()) {
                List<String> named =
                        List.of(MORE.matcher(line.text()).replaceFirst("").split(", (?=/)", -1));
                // These were real paths, and a package may list the same file without /usr.
                named.forEach(
                        path -> places.addAll(List.of(path, path.replaceFirst("^/usr(?=/(s?bin|lib[^/]*)/)", ""))));
                unnamed = Integer.parseInt(count.group(1)) - named.size();
            }
        }
        return new Baseline.Listed(
                subject.identity(),
                finding.rule(),
                finding.severity(),
                finding.message(),
                List.copyOf(places),
                unnamed,
                former);
    }

    /** That finding named no place, and stood for all the GPU code that the subject had. */
    private static Stream<String> gpuFiles(SubjectReport subject, Report report) {
        Stream<SubjectReport> installed = report.subjects().stream()
                .filter(each -> !subject.isPackage() && each.kind() == SubjectKind.INSTALLED_PACKAGE);
        return Stream.concat(Stream.of(subject), installed)
                .flatMap(each -> each.files().stream())
                .map(FileReport::path);
    }

    private static void addWithDirectories(String path, Set<String> places) {
        for (String at = path; places.add(at); ) {
            at = PosixPath.parent(at);
        }
    }
}
