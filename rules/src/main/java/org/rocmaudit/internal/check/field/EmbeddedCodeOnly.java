package org.rocmaudit.internal.check.field;

import java.util.List;
import java.util.function.Consumer;
import org.rocmaudit.internal.check.rule.AbsenceRule;
import org.rocmaudit.internal.judge.Audit;
import org.rocmaudit.internal.model.facts.DeviceCode;
import org.rocmaudit.internal.model.facts.Packing;
import org.rocmaudit.internal.model.finding.Finding;
import org.rocmaudit.internal.model.target.GpuTarget;
import org.rocmaudit.internal.model.text.Words;

/** A subject whose only GPU code is objects in plain data. */
public final class EmbeddedCodeOnly extends AbsenceRule {
    @Override
    public void check(Audit audit, Consumer<Finding> report) {
        List<DeviceCode> embedded = audit.inventory().gpuFiles().stream()
                .flatMap(file -> file.codeIn(Packing.EMBEDDED).stream())
                .filter(code -> code.target().isAmd())
                .toList();
        if (!embedded.isEmpty() && audit.inventory().builtCode().isEmpty()) {
            report.accept(finding("its only GPU code is " + Words.count(embedded.size(), "object")
                            + " embedded in plain data")
                    .withAmount(embedded.size())
                    .listingFiles(audit.inventory().filesWith(GpuTarget::isAmd)));
        }
    }
}
