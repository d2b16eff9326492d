package org.rocmaudit.internal.check;

import java.util.function.Consumer;
import org.rocmaudit.internal.facts.Node;
import org.rocmaudit.internal.judge.Audit;

/** A link in a wheel. The reader has already made it the text file that pip would install. */
final class WheelSymlink extends Rule {
    @Override
    void check(Audit audit, Consumer<Finding> report) {
        for (Node file : audit.subject().files()) {
            if (file.isFile() && file.entry().link() != null) {
                report.accept(finding(file, "a link to " + file.entry().link() + ", which pip installs as a text file")
                        .fix("ship the file once, under the name by which it is loaded"));
            }
        }
    }
}
