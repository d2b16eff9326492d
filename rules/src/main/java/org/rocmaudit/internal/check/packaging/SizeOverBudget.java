package org.rocmaudit.internal.check.packaging;

import java.util.function.Consumer;
import org.rocmaudit.internal.check.rule.Rule;
import org.rocmaudit.internal.judge.Audit;
import org.rocmaudit.internal.model.finding.Finding;
import org.rocmaudit.internal.model.text.Words;

/** An input that is larger than the user allows. */
public final class SizeOverBudget extends Rule implements Rule.AboutTheWholeInput {
    @Override
    public void check(Audit audit, Consumer<Finding> report) {
        long budget = audit.policy().maxSize();
        long size = budget == Long.MAX_VALUE ? 0 : audit.subject().tree().shippedBytes();
        if (size > budget) {
            report.accept(finding("ships more than " + Words.bytes(budget))
                    .withAmount(size)
                    .with("ships", Words.bytes(size) + ", " + Words.bytes(size - budget) + " too much")
                    .fix("see with 'rocm-audit size' where the bytes are"));
        }
    }
}
