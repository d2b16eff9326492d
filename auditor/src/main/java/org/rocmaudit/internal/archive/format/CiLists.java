package org.rocmaudit.internal.archive.format;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.TreeMap;
import java.util.TreeSet;
import org.rocmaudit.internal.audit.report.ArchiveReport;
import org.rocmaudit.internal.audit.report.Report;
import org.rocmaudit.internal.audit.report.SubjectReport;
import org.rocmaudit.internal.audit.view.Matrix;
import org.rocmaudit.internal.audit.view.RunsCell;
import org.rocmaudit.internal.input.deb.DebianVersion;
import org.rocmaudit.internal.model.result.Sign;
import org.rocmaudit.internal.model.target.GpuTarget;
import org.rocmaudit.internal.model.text.UsageException;
import org.rocmaudit.internal.model.text.Words;
import org.rocmaudit.internal.output.format.Csv;

/** The lists of what a CI should test, with the names that the ROCm team's debci has for suites and workers. */
final class CiLists {
    private static final String UNKNOWN = "unknown";

    private CiLists() {}

    /** Each package with each GPU that it runs on. */
    static String ofPackages(Report report, ArchiveReport archive) {
        Map<String, SubjectReport> packages = new HashMap<>();
        report.subjects()
                .forEach(each -> packages.put(each.name() + " " + each.version() + " " + each.architecture(), each));
        StringBuilder out = new StringBuilder(
                Csv.row(List.of("package", "architecture", "gpu", "through", "source", "version", "suite", "tests")));
        for (ArchiveReport.TestPair pair : archive.ciPairs()) {
            SubjectReport.Debian debian = debian(
                    requireNonNull(packages.get(pair.name() + " " + pair.version() + " " + pair.architecture())));
            out.append(Csv.row(List.of(
                    pair.name(),
                    pair.architecture(),
                    pair.gpu(),
                    Words.label(pair.through()),
                    debian.source(),
                    debian.sourceVersion(),
                    suite(archive),
                    tests(debian))));
        }
        return out.toString();
    }

    /** Each source that has tests, with each GPU that it declares and what its tests should come to there. */
    static String ofSources(Report report, ArchiveReport archive) {
        List<SubjectReport> packages =
                report.subjects().stream().filter(each -> each.debian() != null).toList();
        if (!packages.isEmpty()
                && packages.stream().allMatch(each -> tests(debian(each)).equals(UNKNOWN))) {
            throw new UsageException(
                    "the report does not say which source packages have tests, which ci-sources needs; run 'archive' with this version of rocm-audit, on a repository that has a Sources index");
        }
        SortedSet<String> architectures = new TreeSet<>();
        SortedMap<String, List<SubjectReport>> bySource = new TreeMap<>();
        for (SubjectReport binary : packages) {
            architectures.add(binary.architecture());
            if (debian(binary).droppedBy() == null) {
                bySource.computeIfAbsent(debian(binary).source(), any -> new ArrayList<>())
                        .add(binary);
            }
        }
        architectures.remove("all");
        List<String> gpus = Matrix.of(report).gpus();
        StringBuilder out =
                new StringBuilder(Csv.row(List.of("source", "version", "suite", "architecture", "expected", "reason")));
        for (List<SubjectReport> ofSource : bySource.values()) {
            for (String architecture : architectures.isEmpty() ? Set.of("amd64") : architectures) {
                List<SubjectReport> binaries = testedOn(architecture, ofSource);
                for (String gpu : gpus) {
                    if (binaries.stream().anyMatch(binary -> declares(binary, gpu))) {
                        SubjectReport.Debian debian = debian(binaries.get(0));
                        Expected expected = expected(binaries, gpu);
                        out.append(Csv.row(List.of(
                                debian.source(),
                                debian.sourceVersion(),
                                suite(archive),
                                architecture + "+" + gpu,
                                expected.result(),
                                expected.reason())));
                    }
                }
            }
        }
        return out.toString();
    }

    /** Of one source's binaries, those of the newest version that declares targets; none if that has no tests. */
    private static List<SubjectReport> testedOn(String architecture, List<SubjectReport> ofSource) {
        List<SubjectReport> installable = ofSource.stream()
                .filter(binary -> List.of(architecture, "all").contains(binary.architecture()))
                .toList();
        String newest = installable.stream()
                .filter(binary -> binary.code().declared() != null)
                .map(binary -> debian(binary).sourceVersion())
                .max(DebianVersion::compare)
                .orElse("");
        return installable.stream()
                .filter(binary -> debian(binary).sourceVersion().equals(newest)
                        && !tests(debian(binary)).equals("no"))
                .toList();
    }

    private static boolean declares(SubjectReport binary, String gpu) {
        List<String> declared = binary.code().declared();
        return declared != null
                && Matrix.processors(declared.stream().map(GpuTarget::processorOf))
                        .anyMatch(gpu::equals);
    }

    private record Expected(String result, String reason) {}

    /** A binary that declares only other GPUs promises nothing for this one, and does not count. */
    private static Expected expected(List<SubjectReport> binaries, String gpu) {
        if (tests(debian(binaries.get(0))).equals(UNKNOWN)) {
            return new Expected(UNKNOWN, "it is not known whether this version has tests");
        }
        String doubt = null;
        boolean runs = false;
        for (SubjectReport binary : binaries) {
            if (binary.code().declared() == null || declares(binary, gpu)) {
                RunsCell cell = RunsCell.of(binary, gpu);
                String reason = binary.name() + ": "
                        + (cell.why().isEmpty() ? cell.kind().meaning() : cell.why());
                if (cell.kind() == Sign.UNKNOWN) {
                    doubt = reason;
                } else if (cell.lacks()) {
                    return new Expected("fail", reason);
                }
                runs |= cell.kind() == Sign.RUNS;
            }
        }
        return runs && doubt == null
                ? new Expected("pass", "")
                : new Expected(UNKNOWN, requireNonNullElse(doubt, "no binary was shown to run"));
    }

    private static SubjectReport.Debian debian(SubjectReport binary) {
        return requireNonNull(binary.debian());
    }

    private static String tests(SubjectReport.Debian debian) {
        Boolean hasTests = debian.build() == null ? null : debian.build().hasTests();
        if (hasTests == null) {
            return UNKNOWN;
        }
        return hasTests ? "yes" : "no";
    }

    /** As the Release file names it: unstable rather than sid. Empty for a repository without suites. */
    private static String suite(ArchiveReport archive) {
        return requireNonNullElse(
                archive.index().releaseSuite(), requireNonNullElse(archive.run().suite(), ""));
    }
}
