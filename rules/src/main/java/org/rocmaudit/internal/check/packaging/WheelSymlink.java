package org.rocmaudit.internal.check.packaging;

import java.util.function.Consumer;
import org.rocmaudit.internal.check.rule.Rule;
import org.rocmaudit.internal.judge.Audit;
import org.rocmaudit.internal.model.facts.Node;
import org.rocmaudit.internal.model.finding.Finding;

/** A link in a wheel. The reader has already made it the text file that pip would install. */
public final class WheelSymlink extends Rule {
    @Override
    public void check(Audit audit, Consumer<Finding> report) {
        for (Node file : audit.subject().files()) {
            if (file.isFile() && file.entry().link() != null) {
                report.accept(finding(file, "a link to " + file.entry().link() + ", which pip installs as a text file")
                        .fix("ship the file once, under the name by which it is loaded"));
            }
        }
    }
}
