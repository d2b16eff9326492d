package org.rocmaudit.internal.judge.gaps;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;
import org.rocmaudit.internal.judge.contents.Declaration;
import org.rocmaudit.internal.judge.contents.Inventory;
import org.rocmaudit.internal.judge.demand.Policy;
import org.rocmaudit.internal.judge.kernels.GpuFile;
import org.rocmaudit.internal.judge.kernels.SystemView;
import org.rocmaudit.internal.judge.kernels.runtime.Selection;
import org.rocmaudit.internal.judge.verdict.JudgedUnit;
import org.rocmaudit.internal.judge.verdict.UnitFacts;
import org.rocmaudit.internal.judge.verdict.Units;
import org.rocmaudit.internal.model.facts.DeviceCode;
import org.rocmaudit.internal.model.result.Answer;
import org.rocmaudit.internal.model.result.Coverage;
import org.rocmaudit.internal.model.result.KernelSource;
import org.rocmaudit.internal.model.subject.Subject;
import org.rocmaudit.internal.model.target.GpuTarget;
import org.rocmaudit.internal.model.target.TargetTable;

/** Works out a subject's row of the built-for matrix. */
public final class CoverageRow {
    private final Subject subject;
    private final Policy policy;
    private final TargetTable table;
    private final SystemView system;
    private final List<UnitFacts> units;
    private final Inventory inventory;
    private final List<GpuTarget> declared;
    private final Gaps gaps;

    CoverageRow(
            Subject subject,
            Policy policy,
            SystemView system,
            Units units,
            Inventory inventory,
            Declaration declaration,
            Gaps gaps) {
        this.subject = subject;
        this.policy = policy;
        this.table = policy.table();
        this.system = system;
        this.units = units.all().stream().map(JudgedUnit::facts).toList();
        this.inventory = inventory;
        this.declared = declaration.targets();
        this.gaps = gaps;
    }

    /** By processor, for each that the table knows or the subject names. An empty cell has no entry. */
    public SortedMap<String, Coverage> cells() {
        SortedMap<String, Coverage> row = new TreeMap<>(GpuTarget.NAME_ORDER);
        if (!subject.wasRead()) {
            for (GpuTarget target : declared) {
                row.put(target.processor(), Coverage.DECLARED);
                table.members(target.processor()).forEach(member -> row.put(member, Coverage.DECLARED));
            }
        } else if (!inventory.code().isEmpty() || !declared.isEmpty()) {
            Set<String> names = new HashSet<>(inventory.builtProcessors());
            declared.forEach(target -> names.add(target.processor()));
            table.gpus().forEach(gpu -> names.add(gpu.processor()));
            List<DeviceCode> built = GpuFile.distinct(inventory.builtCode());
            for (String name : names) {
                Coverage cell = cell(GpuTarget.of(name), built);
                if (cell != null) {
                    row.put(name, cell);
                }
            }
        }
        return row;
    }

    private @Nullable Coverage cell(GpuTarget target, List<DeviceCode> built) {
        boolean isDeclared = declared.stream().anyMatch(target::matches);
        DeviceCode chosen = Selection.choose(built, target, table).orElse(null);
        if (!inventory.kernelSource().isComparable()) {
            return isDeclared || chosen != null ? cellWithoutOwnKernels(target, isDeclared) : null;
        }
        if (chosen == null) {
            if (inventory.code().stream().anyMatch(code -> code.target().matches(target))) {
                return Coverage.EMBEDDED;
            }
            return isDeclared ? Coverage.MISSING : null;
        }
        // Code for any xnack mode counts as built, so code for xnack+ alone is tried on a GPU in that mode.
        GpuTarget inModeOfCode = chosen.target().withProcessor(target.processor());
        if (target.isAmd() && !target.isAmdSpirv() && gaps.ownKernelsFail(inModeOfCode)) {
            return Coverage.PARTIAL;
        }
        if (!chosen.target().matches(target)) {
            return chosen.target().isAmdSpirv() ? Coverage.SPIRV : Coverage.GENERIC;
        }
        return isDeclared || declared.isEmpty() ? Coverage.NATIVE : Coverage.UNDECLARED;
    }

    /** A subject without kernels of its own has only the targets that its libraries have. */
    private @Nullable Coverage cellWithoutOwnKernels(GpuTarget target, boolean isDeclared) {
        if (inventory.kernelSource() == KernelSource.NONE) {
            return subject.isDevelopmentPackage() ? null : Coverage.MISSING;
        }
        if (gaps.anyKernelsFail(target)) {
            return isDeclared ? Coverage.MISSING : null;
        }
        if (!isDeclared && !gaps.isShownToRun(target)) {
            return null;
        }
        boolean isCompiled = inventory.kernelSource() == KernelSource.RUN_TIME
                || units.stream().anyMatch(unit -> hasCompilerNotBuiltFor(unit, target));
        return isCompiled ? Coverage.RUN_TIME : Coverage.INHERITED;
    }

    /** rocFFT compiles kernels for any GPU, but a wrapper inherits only the targets that rocFFT was built for. */
    private boolean hasCompilerNotBuiltFor(UnitFacts unit, GpuTarget target) {
        return compilerOf(unit)
                .filter(compiler -> !Selection.serves(compiler.builtCode(), target, table))
                .isPresent();
    }

    private Optional<GpuFile> compilerOf(UnitFacts unit) {
        return unit.compiler() == null ? Optional.empty() : system.gpuFile(unit.compiler());
    }

    /** For a wrapper whose libraries were all supplied, the targets that they were built for and that none of them lacks. */
    public List<String> inheritedTargets() {
        boolean isInDoubt = units.stream()
                .flatMap(unit -> unit.faults().stream())
                .anyMatch(fault -> fault.cause().answer() == Answer.UNKNOWN);
        if (inventory.kernelSource() != KernelSource.INHERITED || isInDoubt) {
            return List.of();
        }
        List<DeviceCode> code = new ArrayList<>();
        for (UnitFacts unit : units) {
            unit.libraries().forEach(library -> code.addAll(library.code()));
            compilerOf(unit).ifPresent(compiler -> code.addAll(compiler.builtCode()));
        }
        code.removeIf(each -> !policy.covers(each.target()));
        return GpuFile.processors(code).stream()
                .filter(name -> cellWithoutOwnKernels(GpuTarget.of(name), true) == Coverage.INHERITED)
                .toList();
    }
}
