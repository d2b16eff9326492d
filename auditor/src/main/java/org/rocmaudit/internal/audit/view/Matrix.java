package org.rocmaudit.internal.audit.view;

import static java.util.Objects.requireNonNullElse;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.rocmaudit.internal.audit.report.ArchiveReport;
import org.rocmaudit.internal.audit.report.Report;
import org.rocmaudit.internal.audit.report.SubjectReport;
import org.rocmaudit.internal.model.facts.LibraryRole;
import org.rocmaudit.internal.model.result.Coverage;
import org.rocmaudit.internal.model.result.Sign;
import org.rocmaudit.internal.model.target.GpuTarget;
import org.rocmaudit.internal.model.target.TargetTable;

/**
 * The rows and columns of the package-by-target matrix.
 *
 * @param columns the targets of the built-for view
 * @param gpus the processors of the runs-on view
 */
public record Matrix(List<SubjectReport> rows, List<String> columns, List<String> gpus) {
    public static final String STOPPED = "lower case: built, but does not run there (p: runs only in part)";

    public static Matrix of(Report report) {
        List<SubjectReport> rows = report.subjects().stream()
                .filter(subject -> !subject.built().isEmpty()
                        || subject.code().declared() != null
                        || !subject.code().coverage().isEmpty())
                .toList();
        ArchiveReport archive = report.archive();
        List<String> targets =
                new ArrayList<>(archive == null ? List.of() : archive.run().expected());
        for (SubjectReport row : rows) {
            targets.addAll(row.built());
            targets.addAll(requireNonNullElse(row.code().declared(), List.of()));
            if (archive == null) {
                targets.addAll(row.code().lacking());
            }
        }
        List<String> columns = targets.stream()
                .map(GpuTarget::processorOf)
                .distinct()
                .sorted(GpuTarget.NAME_ORDER)
                .toList();
        List<String> gpus = new ArrayList<>(columns);
        if (archive != null) {
            report.subjects()
                    .forEach(subject -> gpus.addAll(subject.runsOnOrNowhere().gpus()));
        }
        return new Matrix(
                rows,
                columns,
                processors(gpus.stream())
                        .filter(supported(report).or(columns::contains))
                        .toList());
    }

    /** Tests whether some runtime of the suite supports a GPU. Without a suite or a runtime, every GPU passes. */
    public static Predicate<String> supported(Report report) {
        Set<String> gpus = new HashSet<>();
        for (SubjectReport subject : report.subjects()) {
            if (report.archive() != null
                    && LibraryRole.ofPackage(subject.name()).contains(LibraryRole.RUNTIME)) {
                gpus.addAll(subject.runsOnOrNowhere().gpus());
            }
        }
        return gpu -> gpus.isEmpty() || gpus.contains(gpu);
    }

    /** Tests whether a page lists a GPU: the suite supports it, or the matrix has a column for it. */
    public Predicate<String> listed(Report report) {
        return supported(report).or(gpus::contains);
    }

    /** The processors among these targets, with each generic target replaced by its members. */
    public static Stream<String> processors(Stream<String> targets) {
        return targets.flatMap(name -> Stream.concat(Stream.of(name), TargetTable.bundled().members(name).stream()))
                .filter(name -> name.startsWith("gfx") && !GpuTarget.of(name).isGeneric())
                .distinct()
                .sorted(GpuTarget.NAME_ORDER);
    }

    /** Whether the subject is built for the target but does not run there, as when a library lacks the target. */
    public static boolean isStopped(SubjectReport row, String target) {
        return row.isWholeFor(target) && row.failsOn(target);
    }

    public static String sign(SubjectReport row, String target) {
        Coverage cell = row.code().coverage().get(target);
        if (cell == null) {
            return ".";
        }
        if (!isStopped(row, target)) {
            return legend(cell).sign();
        }
        boolean runsInPart = RunsCell.of(row, target).kind() == Sign.PARTLY;
        return legend(runsInPart ? Coverage.PARTIAL : cell).sign().toLowerCase(Locale.ROOT);
    }

    /**
     * How a cell of the built-for view is shown.
     *
     * @param sign a letter, so that colour is never needed to read the cell
     * @param consequence what the cell means to the owner of that GPU
     */
    public record Legend(String sign, String meaning, String consequence) {}

    public static Legend legend(Coverage cell) {
        return switch (cell) {
            case NATIVE -> new Legend("N", "native", "runs, on code for this GPU");
            case GENERIC -> new Legend("G", "generic", "runs, on code for its family");
            case SPIRV -> new Legend("S", "SPIR-V", "runs where the runtime can compile SPIR-V");
            case RUN_TIME -> new Legend("R", "run-time", "runs, after compiling its kernels on first use");
            case INHERITED -> new Legend("I", "inherited", "runs, on the code of its libraries");
            case EMBEDDED ->
                new Legend("E", "embedded", "has only a helper object for it, which says nothing of running");
            case PARTIAL -> new Legend("P", "partial", "some of it fails: kernels are missing or damaged");
            case MISSING -> new Legend("X", "declared but missing", "does not run, although it says so");
            case UNDECLARED -> new Legend("U", "undeclared", "runs, although it does not say so");
            case DECLARED -> new Legend("D", "declared, not read", "says that it runs; not checked");
        };
    }
}
