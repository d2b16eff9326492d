package org.rocmaudit.internal.check.field;

import java.util.function.Consumer;
import org.rocmaudit.internal.check.rule.Rule;
import org.rocmaudit.internal.judge.Audit;
import org.rocmaudit.internal.model.facts.Packing;
import org.rocmaudit.internal.model.finding.Finding;
import org.rocmaudit.internal.model.target.GpuTarget;
import org.rocmaudit.internal.model.text.Words;

/** A subject whose only GPU code is objects in plain data. */
public final class EmbeddedCodeOnly extends Rule implements Rule.NeedsEveryFile {
    @Override
    public void check(Audit audit, Consumer<Finding> report) {
        long embedded = audit.inventory().gpuFiles().stream()
                .flatMap(file -> file.codeIn(Packing.EMBEDDED).stream())
                .filter(code -> code.target().isAmd())
                .count();
        if (embedded > 0 && audit.inventory().builtCode().isEmpty()) {
            report.accept(finding("has no offload bundles, only " + Words.count(embedded, "GPU code object")
                            + " stored as data")
                    .withAmount(embedded)
                    .listingFiles(audit.inventory().filesWith(GpuTarget::isAmd)));
        }
    }
}
