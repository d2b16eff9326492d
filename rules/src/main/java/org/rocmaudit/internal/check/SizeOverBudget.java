package org.rocmaudit.internal.check;

import java.util.function.Consumer;
import org.rocmaudit.internal.facts.SubjectKind;
import org.rocmaudit.internal.judge.Audit;
import org.rocmaudit.internal.text.Words;

/** An input that is larger than the user allows. */
final class SizeOverBudget extends Rule {
    @Override
    void check(Audit audit, Consumer<Finding> report) {
        long size = audit.subject().tree().shippedBytes();
        long budget = audit.policy().maxSize();
        if (size > budget && audit.subject().kind() != SubjectKind.INSTALLED_PACKAGE) {
            report.accept(finding("ships more than " + Words.bytes(budget))
                    .counting(size)
                    .with("ships", Words.bytes(size) + ", " + Words.bytes(size - budget) + " too much")
                    .fix("see with 'rocm-audit size' where the bytes are"));
        }
    }
}
