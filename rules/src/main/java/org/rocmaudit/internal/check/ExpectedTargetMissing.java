package org.rocmaudit.internal.check;

import java.util.List;
import java.util.function.Consumer;
import org.rocmaudit.internal.facts.DeviceCode;
import org.rocmaudit.internal.isa.GpuTarget;
import org.rocmaudit.internal.judge.Audit;
import org.rocmaudit.internal.judge.GpuFile;
import org.rocmaudit.internal.judge.KernelSource;
import org.rocmaudit.internal.judge.Selection;
import org.rocmaudit.internal.place.Subject;
import org.rocmaudit.internal.place.SubjectKind;
import org.rocmaudit.internal.text.Words;

/** A target of --expect or --dist that nothing serves. */
public final class ExpectedTargetMissing extends AbsenceRule {
    ExpectedTargetMissing() {
        super("expected-target-missing", Severity.ERROR);
    }

    public static List<GpuTarget> missing(Audit audit) {
        if (isExempt(audit)) {
            return List.of();
        }
        List<DeviceCode> code = audit.builtCode();
        if (audit.kernelSource() != KernelSource.OWN) {
            // An image with no GPU code outside its packages is held against theirs.
            List<GpuFile> files = audit.filesWithInstalled().stream()
                    .flatMap(file -> audit.system().gpuFile(file).stream())
                    .toList();
            List<DeviceCode> kernels = GpuFile.entries(files.stream().flatMap(file -> file.kernelGroups().stream()));
            code = kernels.isEmpty()
                    ? files.stream().flatMap(file -> file.code().stream()).toList()
                    : kernels;
        }
        List<DeviceCode> available = code;
        return audit.policy().expected().stream()
                .filter(target -> !Selection.serves(available, target.inDefaultMode(), audit.table()))
                .toList();
    }

    private static boolean isExempt(Audit audit) {
        Subject subject = audit.subject();
        if (audit.policy().expected().isEmpty() || subject.kind() == SubjectKind.INSTALLED_PACKAGE) {
            return true;
        }
        return switch (audit.kernelSource()) {
            case OWN, INCIDENTAL -> false;
            case RUN_TIME, INHERITED, SPLIT_OFF ->
                !audit.assumptions().mustHoldKernels()
                        || (subject.kind() == SubjectKind.TREE && audit.kernelSource() == KernelSource.RUN_TIME);
            case NONE ->
                subject.accompanied()
                        || audit.isDevelopmentPackage()
                        || (subject.control() != null && subject.control().isDebugSymbols());
        };
    }

    @Override
    void check(Audit audit, Consumer<Finding> report) {
        List<GpuTarget> missing = missing(audit);
        if (!missing.isEmpty()) {
            List<String> built = audit.builtProcessors();
            Finding finding = finding("nothing serves the expected " + Words.spaced(missing));
            report.accept((built.isEmpty() ? finding : finding.with("built", Words.spaced(built)))
                    .fix(
                            audit.kpackLinks().isEmpty()
                                    ? "rebuild with the full target list"
                                    : "ship the kpack archives for these targets"));
        }
    }
}
