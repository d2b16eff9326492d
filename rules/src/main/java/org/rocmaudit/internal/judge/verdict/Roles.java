package org.rocmaudit.internal.judge.verdict;

import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.rocmaudit.internal.judge.kernels.GpuFile;
import org.rocmaudit.internal.judge.kernels.SystemView;
import org.rocmaudit.internal.judge.load.KernelFiles;
import org.rocmaudit.internal.judge.load.loader.OpensTable;
import org.rocmaudit.internal.model.facts.CodeForm;
import org.rocmaudit.internal.model.facts.DeviceCode;
import org.rocmaudit.internal.model.facts.Node;
import org.rocmaudit.internal.model.result.GpuUse;
import org.rocmaudit.internal.model.result.KernelSource;
import org.rocmaudit.internal.model.result.Role;

/** Gives each unit of a subject its {@link Role}. */
final class Roles {
    private final SystemView system;

    /** The libraries that every user can do without, such as hipBLASLt where only rocBLAS loads it. */
    private final Set<Node> optionalLibraries = new HashSet<>();

    /** The binaries with kernels that are for the subject's own CPU. */
    private final List<UnitFacts> nativeBinaries;

    private final boolean hasRequiredKernels;
    private final SameKernels sameKernels;

    Roles(List<UnitFacts> units, SystemView system) {
        this.system = system;
        nativeBinaries = units.stream()
                .filter(unit -> unit.place().elf().isPresent() && unit.use() == GpuUse.KERNELS && !unit.isForeign())
                .toList();
        for (UnitFacts unit : units) {
            if (KernelFiles.usesTensile(unit.place()) && unit.place().isLoadable()) {
                optionalLibraries.addAll(system.loading().of(unit.place()).gpu().optional());
            }
        }
        for (UnitFacts unit : units) {
            unit.libraries().forEach(library -> optionalLibraries.remove(library.file()));
        }
        List<GpuFile> kernelFiles = units.stream()
                .filter(unit ->
                        unit.source() == KernelSource.OWN && !system.loading().isNamed(unit.place()))
                .flatMap(unit -> system.gpuFile(unit.place()).stream())
                .filter(file -> !file.isHostBinary())
                .toList();
        sameKernels = new SameKernels(kernelFiles, system.table());
        hasRequiredKernels = units.stream().anyMatch(unit -> unit.use() == GpuUse.KERNELS && !canBeDoneWithout(unit));
    }

    Role of(UnitFacts unit) {
        if (system.loading().isNamed(unit.place())) {
            return Role.Single.REQUIRED;
        }
        // A unit is optional only beside other kernels. In a package that ships only bitcode, the bitcode decides.
        if (hasRequiredKernels && canBeDoneWithout(unit)) {
            return Role.Single.OPTIONAL;
        }
        List<DeviceCode> code = unit.own() != null
                ? unit.code()
                : unit.libraries().stream()
                        .flatMap(library -> library.code().stream())
                        .toList();
        return sameKernels
                .groupOf(unit.place())
                .or(() -> Alternatives.groupOf(unit.place(), code, system.table()))
                .orElse(Role.Single.REQUIRED);
    }

    private boolean canBeDoneWithout(UnitFacts unit) {
        if (system.loading().isNamed(unit.place()) || unit.use() != GpuUse.KERNELS) {
            return false;
        }
        if (unit.isForeign()) {
            // Any native binary replaces a foreign library, but only a native program replaces a foreign program.
            return nativeBinaries.stream().anyMatch(other -> other.isProgram() || !unit.isProgram());
        }
        if (unit.source() == KernelSource.INCIDENTAL) {
            // A program whose only kernels are embedded in its plain data does need them.
            return !unit.isProgram() || unit.code().stream().allMatch(code -> code.kernels() == 0);
        }
        return optionalLibraries.contains(unit.place())
                || KernelFiles.isImage(unit.place())
                || OpensTable.isOptionalPerGpu(unit.place())
                || unit.code().stream().anyMatch(code -> code.form() == CodeForm.BITCODE);
    }
}
