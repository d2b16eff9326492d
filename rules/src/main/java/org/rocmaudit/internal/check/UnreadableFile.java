package org.rocmaudit.internal.check;

import java.util.function.Consumer;
import org.rocmaudit.internal.facts.Node;
import org.rocmaudit.internal.judge.Audit;

/** Something that looks like a known format and does not parse. */
final class UnreadableFile extends Rule {
    UnreadableFile() {
        super(Rules.UNREADABLE_FILE, Severity.ERROR);
    }

    @Override
    void check(Audit audit, Consumer<Finding> report) {
        String failure = audit.subject().failure();
        if (failure != null) {
            report.accept(finding(failure));
        }
        Causes causes = new Causes();
        for (Node file : audit.subject().files()) {
            String problem = file.facts().problem();
            if (problem != null) {
                causes.add(problem, file);
            }
        }
        causes.report(this, "replace the file with a whole copy; what it holds was not audited", report);
    }
}
