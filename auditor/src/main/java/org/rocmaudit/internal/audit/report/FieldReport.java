package org.rocmaudit.internal.audit.report;

import java.util.Comparator;
import java.util.List;
import org.rocmaudit.internal.judge.Audit;
import org.rocmaudit.internal.model.result.Coverage;
import org.rocmaudit.internal.model.result.KernelSource;
import org.rocmaudit.internal.model.target.GpuTarget;
import org.rocmaudit.internal.model.text.Words;

/**
 * The answer of {@code field}.
 *
 * @param inherited for a wrapper whose libraries were given, the targets that they all have
 */
public record FieldReport(int schema, String field, List<String> built, KernelSource kernels, List<String> inherited) {
    public static FieldReport of(List<Audit> subjects) {
        List<Audit> audits = subjects.stream()
                .flatMap(audit -> audit.withInstalled().stream())
                .toList();
        List<String> built = audits.stream()
                .flatMap(audit -> audit.builtProcessors().stream())
                .distinct()
                .sorted(GpuTarget.NAME_ORDER)
                .toList();
        KernelSource source = audits.stream()
                .map(Audit::kernelSource)
                .min(Comparator.naturalOrder())
                .orElseThrow();
        List<String> inherited =
                source == KernelSource.INHERITED && audits.size() == 1 ? Coverage.inherited(audits.get(0)) : List.of();
        return new FieldReport(
                Report.SCHEMA, Words.spaced(inherited.isEmpty() ? built : inherited), built, source, inherited);
    }
}
