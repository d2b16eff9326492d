package org.rocmaudit.internal.report;

import static java.util.Objects.requireNonNullElse;

import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.rocmaudit.internal.isa.GpuTarget;
import org.rocmaudit.internal.isa.TargetTable;
import org.rocmaudit.internal.judge.Coverage;
import org.rocmaudit.internal.report.json.Report;
import org.rocmaudit.internal.report.json.SubjectReport;
import org.rocmaudit.internal.text.Words;

/** The rows and columns of the package-by-target matrix. */
public record Matrix(List<SubjectReport> rows, List<String> columns) {
    public static final String STOPPED = "lower case: built, but does not run there";

    public static Matrix of(Report report) {
        List<SubjectReport> rows = report.subjects().stream()
                .filter(subject -> !subject.built().isEmpty()
                        || subject.code().declared() != null
                        || !subject.code().coverage().isEmpty())
                .toList();
        return new Matrix(
                rows,
                columns(
                        rows,
                        report.archive() == null
                                ? rows.stream()
                                        .flatMap(row -> row.code().lacking().stream())
                                        .toList()
                                : report.archive().run().expected()));
    }

    /** The columns of the runs-on view: the same, with each generic target replaced by its processors. */
    public List<String> gpus() {
        TargetTable table = TargetTable.bundled();
        return columns.stream()
                .flatMap(name -> Stream.concat(Stream.of(name), table.members(name).stream()))
                .filter(name -> name.startsWith("gfx") && !GpuTarget.of(name).isGeneric())
                .distinct()
                .sorted(GpuTarget.NAME_ORDER)
                .toList();
    }

    /** The targets that some subject declares or was built for, and the expected ones. */
    static List<String> columns(List<SubjectReport> subjects, List<String> expected) {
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
