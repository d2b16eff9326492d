package org.rocmaudit.internal.audit.report;

import java.util.List;
import org.jspecify.annotations.Nullable;
import org.rocmaudit.internal.judge.kernels.GpuFile;
import org.rocmaudit.internal.model.facts.CodeGroup;
import org.rocmaudit.internal.model.facts.DeviceCode;
import org.rocmaudit.internal.model.facts.Packing;
import org.rocmaudit.internal.model.target.GpuTarget;
import org.rocmaudit.internal.model.text.Glob;
import org.rocmaudit.internal.support.Json.Added;

/**
 * One regular file with GPU code.
 *
 * @param namedOnly targets that only the file's name tells
 * @param groups each bundle on its own; only {@code list} fills this
 * @param kernels only {@code list --kernels} fills this
 */
public record FileReport(
        String path,
        int bundles,
        List<String> targets,
        List<String> embedded,
        int embeddedObjects,
        List<String> namedOnly,
        List<Packing> containers,
        List<TargetUsage> code,
        @Nullable List<Group> groups,
        @Added @Nullable List<KernelReport> kernels) {

    /** The alternatives in one bundle. */
    public record Group(Packing container, @Nullable String member, List<TargetUsage> entries) {}

    public static FileReport of(GpuFile file, boolean withGroups, List<Glob> kernels) {
        boolean split = file.node().facts().kpack() != null;
        List<DeviceCode> embedded = file.codeIn(Packing.EMBEDDED);
        List<Group> groups = !withGroups
                ? null
                : file.groups().stream()
                        .map(group -> new Group(
                                group.packing(),
                                group.member().isEmpty() ? null : group.member(),
                                group.entries().stream().map(TargetUsage::of).toList()))
                        .toList();
        return new FileReport(
                file.node().shippedPath(),
                (int) file.groups().stream()
                        .filter(group -> group.packing().isBundle() || (split && group.packing() == Packing.KPACK))
                        .count(),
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
                groups,
                kernels.isEmpty() ? null : KernelReport.of(file.code(), kernels));
    }

    private static List<String> ids(List<DeviceCode> code) {
        return GpuFile.targets(code).stream().map(GpuTarget::id).distinct().toList();
    }
}
