package org.rocmaudit.internal.judge.verdict;

import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import org.rocmaudit.internal.judge.kernels.SystemView;
import org.rocmaudit.internal.judge.load.KernelFiles;
import org.rocmaudit.internal.judge.load.loader.OpensTable;
import org.rocmaudit.internal.model.facts.CodeForm;
import org.rocmaudit.internal.model.facts.ElfFacts;
import org.rocmaudit.internal.model.facts.Node;
import org.rocmaudit.internal.model.result.GpuUse;
import org.rocmaudit.internal.model.result.KernelSource;
import org.rocmaudit.internal.model.result.Role;

/** Gives each unit of a subject its role. No GPU has a part in that. */
final class Roles {
    private final SystemView system;
    private final Set<Node> optionalLibraries = new HashSet<>();
    private final List<UnitFacts> nativeBinaries;

    private Roles(List<UnitFacts> units, SystemView system) {
        this.system = system;
        nativeBinaries = units.stream()
                .filter(unit -> unit.place().elf().isPresent() && unit.use() == GpuUse.KERNELS && !unit.isForeign())
                .toList();
        for (UnitFacts unit : units) {
            if (KernelFiles.usesTensile(unit.place())
                    && unit.place().elf().filter(ElfFacts::isLoadable).isPresent()) {
                optionalLibraries.addAll(system.loading().of(unit.place()).gpu().optional());
            }
        }
        units.forEach(unit -> unit.libraries().forEach(library -> optionalLibraries.remove(library.file())));
    }

    /** What would be optional has to answer where nothing else does. */
    static Function<UnitFacts, Role> among(List<UnitFacts> units, SystemView system) {
        Roles roles = new Roles(units, system);
        boolean othersAnswer = units.stream().anyMatch(unit -> unit.use() == GpuUse.KERNELS && !roles.isOptional(unit));
        return unit -> {
            if (system.loading().isNamed(unit.place())) {
                return Role.Single.REQUIRED;
            }
            return othersAnswer && roles.isOptional(unit)
                    ? Role.Single.OPTIONAL
                    : Alternatives.groupOf(
                                    unit.place(),
                                    unit.own() != null
                                            ? unit.code()
                                            : unit.libraries().stream()
                                                    .flatMap(library -> library.code().stream())
                                                    .toList(),
                                    system.table())
                            .orElse(Role.Single.REQUIRED);
        };
    }

    private boolean isOptional(UnitFacts unit) {
        if (system.loading().isNamed(unit.place()) || unit.use() != GpuUse.KERNELS) {
            return false;
        }
        if (unit.isForeign()) {
            return nativeBinaries.stream().anyMatch(other -> other.isProgram() || !unit.isProgram());
        }
        if (unit.source() == KernelSource.INCIDENTAL) {
            // Kernels in its plain data are all that such a program has.
            return !unit.isProgram() || unit.code().stream().allMatch(code -> code.kernels() == 0);
        }
        return optionalLibraries.contains(unit.place())
                || KernelFiles.isImage(unit.place())
                || OpensTable.isOptionalPerGpu(unit.place())
                || unit.code().stream().anyMatch(code -> code.form() == CodeForm.BITCODE);
    }
}
