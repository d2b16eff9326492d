package org.rocmaudit.internal.check;

import java.util.List;
import java.util.function.Consumer;
import org.rocmaudit.internal.facts.DeviceCode;
import org.rocmaudit.internal.facts.LibraryRole;
import org.rocmaudit.internal.facts.Node;
import org.rocmaudit.internal.facts.SubjectKind;
import org.rocmaudit.internal.isa.GpuTarget;
import org.rocmaudit.internal.judge.Audit;
import org.rocmaudit.internal.judge.GpuFile;
import org.rocmaudit.internal.judge.Kernels;
import org.rocmaudit.internal.judge.Sidecars;
import org.rocmaudit.internal.judge.TensileDirectory;
import org.rocmaudit.internal.text.Words;

/** A library with a target that its Tensile directory cannot serve. */
final class TensileLibraryMissing extends AbsenceRule {
    TensileLibraryMissing() {
        super("tensile-library-missing", Severity.ERROR);
    }

    @Override
    void check(Audit audit, Consumer<Finding> report) {
        for (Node library : audit.binaries()) {
            Kernels kernels = audit.system().kernels(library).orElse(null);
            if (kernels == null) {
                continue;
            }
            TensileDirectory directory = kernels.sidecars().tensile();
            if (directory != null) {
                checkTargets(kernels, directory, audit, report);
            } else if (kernels.sidecars().absent().contains(Sidecars.Kind.TENSILE)) {
                report.accept(finding(library, "has no Tensile directory beside it")
                        .fix("ship " + LibraryRole.stem(library.name()).substring("lib".length())
                                + "/library with the library"));
            }
        }
    }

    private void checkTargets(Kernels kernels, TensileDirectory directory, Audit audit, Consumer<Finding> report) {
        List<DeviceCode> built =
                audit.system().gpuFile(kernels.file()).map(GpuFile::builtCode).orElse(List.of());
        List<GpuTarget> missing = GpuFile.processors(built).stream()
                .map(GpuTarget::of)
                .filter(target -> target.isAmd() && !target.isAmdSpirv() && !directory.serves(target, audit.table()))
                .toList();
        if (!missing.isEmpty()) {
            Finding finding = finding(kernels.file(), "its Tensile directory cannot serve " + Words.spaced(missing))
                    .with("directory", directory.path())
                    .with("indexes", directory.merged() ? "one merged index" : Words.spaced(directory.indexed()))
                    .fix("ship the TensileLibrary index and the code objects for each target of the library");
            report.accept(
                    missing.stream().allMatch(target -> isPrunedOnPurpose(target, audit)) ? finding.asInfo() : finding);
        }
    }

    /** A package is published for all that it declares, whatever this run expects of it. */
    private static boolean isPrunedOnPurpose(GpuTarget target, Audit audit) {
        boolean promised = audit.subject().kind() == SubjectKind.PACKAGE
                && audit.subject().tree().removals().isEmpty()
                && audit.declared().stream().anyMatch(target::matches);
        return audit.policy().disregards(target) && !promised;
    }
}
