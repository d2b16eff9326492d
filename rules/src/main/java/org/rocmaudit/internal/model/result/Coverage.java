package org.rocmaudit.internal.model.result;

import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.rocmaudit.internal.judge.Audit;
import org.rocmaudit.internal.judge.kernels.GpuFile;
import org.rocmaudit.internal.judge.kernels.runtime.Selection;
import org.rocmaudit.internal.judge.verdict.UnitFacts;
import org.rocmaudit.internal.model.facts.DeviceCode;
import org.rocmaudit.internal.model.target.GpuTarget;

/** One cell of the package-by-target matrix: what a subject was built for. Whether it runs is the {@link SubjectVerdict}. */
public enum Coverage {
    NATIVE,
    GENERIC,
    SPIRV,
    RUN_TIME,
    INHERITED,
    EMBEDDED,
    /** Some of its binaries, bundles or kernel files lack the target or are damaged. */
    PARTIAL,
    /** Declared, and nothing serves it. */
    MISSING,
    UNDECLARED,
    /** Only the index was read. */
    DECLARED;

    /** Whether the subject has all that it should have for the target. */
    public boolean isWhole() {
        return this != MISSING && this != DECLARED && this != EMBEDDED && this != PARTIAL;
    }

    /** Processor name to cell, for each known processor and each name that the subject itself uses. */
    public static SortedMap<String, Coverage> of(Audit audit) {
        SortedMap<String, Coverage> row = new TreeMap<>(GpuTarget.NAME_ORDER);
        if (audit.code().isEmpty() && audit.declared().isEmpty()) {
            return row;
        }
        Set<String> names = new HashSet<>(audit.builtProcessors());
        audit.declared().forEach(target -> names.add(target.processor()));
        audit.table().gpus().forEach(gpu -> names.add(gpu.processor()));
        List<DeviceCode> built = GpuFile.distinct(audit.builtCode());
        names.forEach(name -> cell(audit, built, GpuTarget.of(name)).ifPresent(cell -> row.put(name, cell)));
        return row;
    }

    /** The targets of a wrapper: those that its libraries were built for, and that none of them lacks. */
    public static List<String> inherited(Audit audit) {
        if (audit.kernelSource() != KernelSource.INHERITED
                || audit.units().all().stream()
                        .flatMap(unit -> unit.faults().stream())
                        .anyMatch(fault -> fault.cause().isDoubt())) {
            return List.of();
        }
        List<DeviceCode> code = audit.units().all().stream()
                .flatMap(unit -> codeOfLibraries(unit, audit))
                .toList();
        return GpuFile.processors(code).stream()
                .filter(name -> borrowed(audit, GpuTarget.of(name), true).equals(Optional.of(INHERITED)))
                .toList();
    }

    private static Stream<DeviceCode> codeOfLibraries(UnitFacts unit, Audit audit) {

        return Stream.concat(
                        unit.libraries().stream().flatMap(library -> library.code().stream()),
                        Optional.ofNullable(unit.compiler()).flatMap(audit.system()::gpuFile).stream()
                                .flatMap(file -> file.builtCode().stream()))
                .filter(code -> audit.policy().covers(code.target()));
    }

    /** The row of a package of which only the control data is known. */
    public static SortedMap<String, Coverage> ofIndex(Audit audit) {
        SortedMap<String, Coverage> row = new TreeMap<>(GpuTarget.NAME_ORDER);
        for (GpuTarget target : audit.declared()) {
            row.put(target.processor(), DECLARED);
            audit.table().members(target.processor()).forEach(member -> row.put(member, DECLARED));
        }
        return row;
    }

    private static Optional<Coverage> cell(Audit audit, List<DeviceCode> built, GpuTarget target) {
        boolean declared = audit.declared().stream().anyMatch(target::matches);
        DeviceCode chosen = Selection.choose(built, target, audit.table()).orElse(null);
        if (!audit.kernelSource().isComparable()) {
            return declared || chosen != null ? borrowed(audit, target, declared) : Optional.empty();
        }
        if (chosen == null) {
            if (audit.code().stream().anyMatch(code -> code.target().matches(target))) {
                return Optional.of(EMBEDDED);
            }
            return declared ? Optional.of(MISSING) : Optional.empty();
        }
        // Built for any mode is built: code for xnack+ alone is held against a GPU in that mode.
        GpuTarget inItsMode = chosen.target().withProcessor(target.processor());
        if (target.isAmd()
                && !target.isAmdSpirv()
                && rulings(audit, inItsMode).anyMatch(ruling -> ruling.hasOwn(Obstacle.Cause::concernsKernels))) {
            return Optional.of(PARTIAL);
        }
        if (!chosen.target().matches(target)) {
            return Optional.of(chosen.target().isAmdSpirv() ? SPIRV : GENERIC);
        }
        return Optional.of(declared || audit.declared().isEmpty() ? NATIVE : UNDECLARED);
    }

    /** A subject without kernels of its own has only the targets that its libraries have. */
    private static Optional<Coverage> borrowed(Audit audit, GpuTarget target, boolean declared) {
        if (audit.kernelSource() == KernelSource.NONE) {
            return audit.isDevelopmentPackage() ? Optional.empty() : Optional.of(MISSING);
        }
        boolean lacking = rulings(audit, target)
                .flatMap(ruling -> ruling.verdicts().stream())
                .flatMap(verdict -> verdict.obstacles().stream())
                .anyMatch(obstacle -> obstacle.cause().concernsKernels());
        if (lacking || (!declared && rulings(audit, target).anyMatch(ruling -> ruling.answer() != Answer.YES))) {
            return declared ? Optional.of(MISSING) : Optional.empty();
        }
        boolean compiled = audit.kernelSource() == KernelSource.RUN_TIME
                || audit.units().all().stream().anyMatch(unit -> isCompiledBeyondItsLibrary(unit, target, audit));
        return Optional.of(compiled ? RUN_TIME : INHERITED);
    }

    /** rocFFT compiles for any GPU, but only the targets that it was built for can be inherited from it. */
    private static boolean isCompiledBeyondItsLibrary(UnitFacts unit, GpuTarget target, Audit audit) {
        return Optional.ofNullable(unit.compiler())
                .flatMap(audit.system()::gpuFile)
                .filter(library -> !Selection.serves(library.builtCode(), target, audit.table()))
                .isPresent();
    }

    private static Stream<SubjectVerdict> rulings(Audit audit, GpuTarget target) {
        return audit.table().gpusOf(target).stream().map(audit::asSeen);
    }
}
