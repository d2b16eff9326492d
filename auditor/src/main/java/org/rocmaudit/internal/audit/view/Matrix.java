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
    public static final String STOPPED =
            "A small letter: built for it, but something else stops it there (p: stops part of it)";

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

    /** The subjects that have something to show for one of these GPUs in the runs-on view. */
    public static List<SubjectReport> judgedOn(List<String> gpus, Report report) {
        return report.subjects().stream()
                .filter(row -> row.wasRead()
                        && row.verdicts().answers() != null
                        && gpus.stream().anyMatch(gpu -> RunsCell.of(row, gpu).kind() != Sign.NONE))
                .toList();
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
     */
    public record Legend(String sign, String meaning) {}

    public static Legend legend(Coverage cell) {
        return switch (cell) {
            case NATIVE -> new Legend("N", "has code for exactly this GPU");
            case GENERIC -> new Legend("G", "has code for a generic target that includes this GPU");
            case SPIRV -> new Legend("S", "has SPIR-V, which a runtime may compile for this GPU");
            case RUN_TIME -> new Legend("R", "compiles its kernels at run time");
            case INHERITED -> new Legend("I", "uses the code of its libraries");
            case EMBEDDED ->
                new Legend("E", "only stores a code object for it as data, which does not show that it runs");
            case PARTIAL -> new Legend("P", "has only part of its code for this GPU");
            case MISSING -> new Legend("X", "declares this GPU, but has no code for it");
            case UNDECLARED -> new Legend("U", "has code for this GPU, but does not declare it");
            case DECLARED -> new Legend("D", "declares this GPU; the package was not read");
        };
    }
}
