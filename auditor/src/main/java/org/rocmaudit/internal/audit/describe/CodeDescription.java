package org.rocmaudit.internal.audit.describe;

import java.util.Collections;
import java.util.List;
import org.rocmaudit.internal.audit.report.FieldReport;
import org.rocmaudit.internal.audit.report.FileReport;
import org.rocmaudit.internal.audit.report.KernelReport;
import org.rocmaudit.internal.audit.report.Report;
import org.rocmaudit.internal.audit.report.TargetUsage;
import org.rocmaudit.internal.judge.Audit;
import org.rocmaudit.internal.judge.kernels.GpuFile;
import org.rocmaudit.internal.model.facts.CodeGroup;
import org.rocmaudit.internal.model.facts.DeviceCode;
import org.rocmaudit.internal.model.facts.Packing;
import org.rocmaudit.internal.model.result.KernelSource;
import org.rocmaudit.internal.model.target.GpuTarget;
import org.rocmaudit.internal.model.text.Words;

/** Describes GPU code for a report: file by file, and as the value that the field should have. */
public final class CodeDescription {
    private CodeDescription() {}

    /** Several subjects are taken together, and so is a system with the packages in it. */
    public static FieldReport field(List<Audit> subjects) {
        List<Audit> audits = subjects.stream()
                .flatMap(audit -> audit.withInstalled().stream())
                .toList();
        List<String> built = audits.stream()
                .flatMap(audit -> audit.inventory().builtProcessors().stream())
                .distinct()
                .sorted(GpuTarget.NAME_ORDER)
                .toList();
        KernelSource source = Collections.min(
                audits.stream().map(audit -> audit.inventory().kernelSource()).toList());
        List<String> inherited =
                audits.size() == 1 ? audits.get(0).gaps().coverage().inheritedTargets() : List.of();
        return new FieldReport(
                Report.SCHEMA, Words.spaced(inherited.isEmpty() ? built : inherited), built, source, inherited);
    }

    static FileReport file(GpuFile file, SubjectDescription.Detail detail) {
        boolean isSplit = file.node().facts().kpack() != null;
        long bundles = file.groups().stream()
                .filter(group -> group.packing().isBundle() || (isSplit && group.packing() == Packing.KPACK))
                .count();
        List<DeviceCode> embedded = file.codeIn(Packing.EMBEDDED);
        return new FileReport(
                file.node().shippedPath(),
                (int) bundles,
                ids(GpuFile.withoutHollow(file.builtCode())),
                ids(embedded),
                embedded.size(),
                ids(file.codeIn(Packing.NAMED_DATABASE)),
                file.groups().stream()
                        .map(CodeGroup::packing)
                        .distinct()
                        .sorted()
                        .toList(),
                TargetUsage.sum(file.builtCode().stream().map(TargetUsage::of)),
                detail.isInventory()
                        ? file.groups().stream().map(CodeDescription::group).toList()
                        : null,
                detail.kernels().isEmpty() ? null : KernelReport.of(file.code(), detail.kernels()));
    }

    private static FileReport.Group group(CodeGroup group) {
        return new FileReport.Group(
                group.packing(),
                group.member().isEmpty() ? null : group.member(),
                group.entries().stream().map(TargetUsage::of).toList());
    }

    private static List<String> ids(List<DeviceCode> code) {
        return GpuFile.targets(code).stream().map(GpuTarget::id).distinct().toList();
    }
}
