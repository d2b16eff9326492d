package org.rocmaudit.internal.check;

import java.util.List;
import java.util.function.Consumer;
import org.rocmaudit.internal.facts.ElfFacts;
import org.rocmaudit.internal.facts.ElfKind;
import org.rocmaudit.internal.facts.Node;
import org.rocmaudit.internal.isa.GpuTarget;
import org.rocmaudit.internal.isa.TargetTable;
import org.rocmaudit.internal.judge.Audit;
import org.rocmaudit.internal.judge.GpuFile;
import org.rocmaudit.internal.judge.TensileDirectory;
import org.rocmaudit.internal.place.LibraryRole;
import org.rocmaudit.internal.text.Words;

/** A library with a target that its Tensile directory cannot serve. */
final class TensileLibraryMissing extends AbsenceRule {
    TensileLibraryMissing() {
        super("tensile-library-missing", Severity.ERROR);
    }

    @Override
    void check(Audit audit, Consumer<Finding> report) {
        for (GpuFile file : audit.gpuFiles()) {
            Node library = file.node();
            ElfFacts elf = library.facts().elf();
            if (elf == null || elf.kind() != ElfKind.LIBRARY) {
                continue;
            }
            TensileDirectory directory = audit.system().tensile(library).orElse(null);
            if (directory != null) {
                checkTargets(file, directory, audit.table(), report);
            } else if (LibraryRole.TENSILE.includes(library.name())
                    && elf.mentions().contains(ElfFacts.TENSILE_INDEX)
                    && audit.assumptions().mustHoldKernelDirectory(library, TensileDirectory.pathFor(library))) {
                report.accept(finding(library, "has no Tensile directory beside it")
                        .fix("ship " + LibraryRole.stem(library.name()).substring("lib".length())
                                + "/library with the library"));
            }
        }
    }

    private void checkTargets(GpuFile file, TensileDirectory directory, TargetTable table, Consumer<Finding> report) {
        List<String> missing = GpuFile.targets(file.builtCode()).stream()
                .filter(target -> target.isAmd() && !target.isAmdSpirv())
                .map(GpuTarget::processor)
                .distinct()
                .filter(name -> !directory.serves(GpuTarget.of(name), table))
                .toList();
        if (!missing.isEmpty()) {
            report.accept(finding(file.node(), "its Tensile directory cannot serve " + Words.spaced(missing))
                    .with("directory", directory.path())
                    .with("indexes", directory.merged() ? "one merged index" : Words.spaced(directory.indexed()))
                    .fix("ship the TensileLibrary index and the code objects for each target of the library"));
        }
    }
}
