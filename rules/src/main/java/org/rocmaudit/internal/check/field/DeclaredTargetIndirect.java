package org.rocmaudit.internal.check.field;

import java.util.ArrayList;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Consumer;
import org.rocmaudit.internal.check.rule.Rule;
import org.rocmaudit.internal.judge.Audit;
import org.rocmaudit.internal.judge.kernels.runtime.Selection;
import org.rocmaudit.internal.model.facts.DeviceCode;
import org.rocmaudit.internal.model.finding.Finding;
import org.rocmaudit.internal.model.target.GpuTarget;
import org.rocmaudit.internal.model.text.Words;

/** A declared processor that only a generic target or SPIR-V serves. */
public final class DeclaredTargetIndirect extends Rule implements Rule.NeedsEveryFile {
    /** Each generic or SPIR-V target, with the declared targets that only it serves. */
    static SortedMap<String, List<GpuTarget>> standIns(Audit audit) {
        SortedMap<String, List<GpuTarget>> standIns = new TreeMap<>(GpuTarget.NAME_ORDER);
        for (GpuTarget declared : audit.declaration().comparableTargets()) {
            DeviceCode chosen = Selection.choose(
                            audit.inventory().code(), declared, audit.policy().table())
                    .orElse(null);
            if (chosen != null && !chosen.target().processor().equals(declared.processor())) {
                standIns.computeIfAbsent(chosen.target().processor(), key -> new ArrayList<>())
                        .add(declared);
            }
        }
        return standIns;
    }

    @Override
    public void check(Audit audit, Consumer<Finding> report) {
        standIns(audit)
                .forEach((standIn, declared) -> report.accept(finding(
                                declared,
                                some -> "declares " + Words.spaced(some) + ", which it covers only with the code for "
                                        + standIn)
                        .fix("the field means \"built for\": declare " + standIn + " instead")));
    }
}
