package org.rocmaudit.internal.check.packaging;

import static java.util.Objects.requireNonNull;

import java.util.function.Consumer;
import org.rocmaudit.internal.check.rule.Rule;
import org.rocmaudit.internal.judge.Audit;
import org.rocmaudit.internal.model.facts.Node;
import org.rocmaudit.internal.model.finding.Finding;
import org.rocmaudit.internal.model.subject.ReadState;

/** Something that looks like a known format and does not parse. */
public final class UnreadableFile extends Rule {
    private static final String FIX = "replace the file with a whole copy; what it holds was not audited";

    @Override
    public void check(Audit audit, Consumer<Finding> report) {
        if (audit.subject().readState() instanceof ReadState.Failed failed) {
            report.accept(finding(failed.cause()));
        }
        for (Node file : audit.unreadable()) {
            Finding finding =
                    finding(file, requireNonNull(file.facts().problem())).fix(FIX);
            report.accept(
                    file.origin().judged()
                            ? finding
                            : finding.with("needed from", file.origin().name()));
        }
    }
}
