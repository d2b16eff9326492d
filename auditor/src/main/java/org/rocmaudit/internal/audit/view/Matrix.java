package org.rocmaudit.internal.audit.view;

import static java.util.Objects.requireNonNullElse;

import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.rocmaudit.internal.audit.report.ArchiveReport;
import org.rocmaudit.internal.audit.report.Report;
import org.rocmaudit.internal.audit.report.SubjectReport;
import org.rocmaudit.internal.model.facts.LibraryRole;
import org.rocmaudit.internal.model.result.Coverage;
import org.rocmaudit.internal.model.target.GpuTarget;
import org.rocmaudit.internal.model.target.TargetTable;
import org.rocmaudit.internal.model.text.Words;

/**
 * The rows and columns of the package-by-target matrix.
 *
 * @param columns the targets of the built-for view
 * @param gpus the processors of the runs-on view
 */
public record Matrix(List<SubjectReport> rows, List<String> columns, List<String> gpus) {
    public static final String STOPPED = "lower case: built, but does not run there";

    public static Matrix of(Report report) {
        List<SubjectReport> rows = report.subjects().stream()
                .filter(subject -> !subject.built().isEmpty()
                        || subject.code().declared() != null
                        || !subject.code().coverage().isEmpty())
                .toList();
        ArchiveReport archive = report.archive();
        List<String> columns = columns(
                rows,
                archive == null
                        ? rows.stream()
                                .flatMap(row -> row.code().lacking().stream())
                                .toList()
                        : archive.run().expected());
        Stream<String> running =
                report.subjects().stream().filter(any -> archive != null).flatMap(Matrix::running);
        return new Matrix(
                rows,
                columns,
                processors(Stream.concat(columns.stream(), running))
                        .filter(supported(report).or(columns::contains))
                        .toList());
    }

    /** Whether some runtime of the suite has the GPU. A report without one knows of no limit. */
    public static Predicate<String> supported(Report report) {
        Set<String> gpus = report.subjects().stream()
                .filter(subject -> report.archive() != null
                        && LibraryRole.ofPackage(subject.name()).contains(LibraryRole.RUNTIME))
                .flatMap(Matrix::running)
                .collect(Collectors.toSet());
        return gpu -> gpus.isEmpty() || gpus.contains(gpu);
    }

    /** The GPUs that a page lists: those, and the ones that the matrix has anyway. */
    public Predicate<String> listed(Report report) {
        return supported(report).or(gpus::contains);
    }

    private static Stream<String> running(SubjectReport subject) {
        return Stream.ofNullable(subject.verdicts().runsOn()).flatMap(runs -> runs.gpus().stream());
    }

    /** A generic target stands for its members. */
    public static Stream<String> processors(Stream<String> targets) {
        return targets.flatMap(name -> Stream.concat(Stream.of(name), TargetTable.bundled().members(name).stream()))
                .filter(name -> name.startsWith("gfx") && !GpuTarget.of(name).isGeneric())
                .distinct()
                .sorted(GpuTarget.NAME_ORDER);
    }

    /** The targets that some subject declares or was built for, and the expected ones. */
    private static List<String> columns(List<SubjectReport> subjects, List<String> expected) {
        Stream<String> named = subjects.stream()
                .flatMap(subject -> Stream.concat(
                        subject.built().stream(),
                        requireNonNullElse(subject.code().declared(), List.<String>of()).stream()));
        return Stream.concat(named, expected.stream())
                .map(GpuTarget::processorOf)
                .distinct()
                .sorted(GpuTarget.NAME_ORDER)
                .toList();
    }

    /** Built for the target, and yet it does not run there: a library lacks it, or something does not load. */
    public static boolean isStopped(SubjectReport row, String target) {
        return row.code().coverage().getOrDefault(target, Coverage.MISSING).isWhole() && row.failsOn(target);
    }

    public static String sign(SubjectReport row, String target) {
        Coverage cell = row.code().coverage().get(target);
        if (cell == null) {
            return ".";
        }
        return isStopped(row, target) ? sign(cell).toLowerCase(Locale.ROOT) : sign(cell);
    }

    /** Each cell has a sign of its own, so that colour is never needed to read it. */
    public static String sign(Coverage cell) {
        return switch (cell) {
            case NATIVE -> "N";
            case GENERIC -> "G";
            case SPIRV -> "S";
            case RUN_TIME -> "R";
            case INHERITED -> "I";
            case EMBEDDED -> "E";
            case PARTIAL -> "P";
            case MISSING -> "X";
            case UNDECLARED -> "U";
            case DECLARED -> "D";
        };
    }

    /** What a cell means to the owner of that GPU. */
    public static String consequence(Coverage cell) {
        return switch (cell) {
            case NATIVE -> "runs, on code for this GPU";
            case GENERIC -> "runs, on code for its family";
            case SPIRV -> "runs where the runtime can compile SPIR-V";
            case RUN_TIME -> "runs, after compiling its kernels on first use";
            case INHERITED -> "runs, on the code of its libraries";
            case EMBEDDED -> "has only a helper object for it, which says nothing of running";
            case PARTIAL -> "some of it fails: kernels are missing or damaged";
            case MISSING -> "does not run, although it says so";
            case UNDECLARED -> "runs, although it does not say so";
            case DECLARED -> "says that it runs; not checked";
        };
    }

    public static String meaning(Coverage cell) {
        return switch (cell) {
            case SPIRV -> "SPIR-V";
            case MISSING -> "declared but missing";
            case DECLARED -> "declared, not read";
            default -> Words.label(cell);
        };
    }
}
