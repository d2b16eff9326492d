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
    @Override
    public void check(Audit audit, Consumer<Finding> report) {
        if (audit.subject().readState() instanceof ReadState.Failed failed) {
            report.accept(finding(failed.cause()));
        }
        for (Node file : audit.unreadable()) {
            String contextName = file.origin().judged() ? null : file.origin().name();
            report.accept(finding(file, requireNonNull(file.facts().problem()))
                    .with("needed from", contextName)
                    .fix(
                            file.facts().isForWindows()
                                    ? "only software for Linux is audited; leave the file out with --exclude"
                                    : "replace the file with a whole copy; what it holds was not audited"));
        }
    }
}
