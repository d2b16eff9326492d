package org.rocmaudit.internal.check.loading;

import java.util.function.Consumer;
import org.rocmaudit.internal.check.rule.Rule;
import org.rocmaudit.internal.judge.Audit;
import org.rocmaudit.internal.judge.load.loader.Loader;
import org.rocmaudit.internal.model.facts.FileTree;
import org.rocmaudit.internal.model.facts.Linkage;
import org.rocmaudit.internal.model.facts.Node;
import org.rocmaudit.internal.model.finding.Finding;

/** A search path entry that names no directory. */
public final class RpathDeadEntry extends Rule {
    @Override
    public void check(Audit audit, Consumer<Finding> report) {
        FileTree tree = audit.subject().tree();
        Loader loader = audit.closures().loader();

        for (Node binary : audit.closures().binaries()) {
            Linkage linkage = binary.elf().orElseThrow().linkage();
            for (String entry : linkage.searchPath()) {

                String path = loader.expand(entry, binary).orElse(null);
                boolean isDead = path != null && !tree.resolve(path).isDirectory();
                if (isDead
                        && audit.assumptions().mustHoldDirectory(entry)
                        && RpathUnsafe.fault(entry, tree).isEmpty()) {
                    report.accept(finding(binary, linkage.searchTag() + " entry " + entry + " names no directory")
                            .withDetail(entry)
                            .causedBy("search path entries that name no directory")
                            .fix("remove the entry, or correct it; after $ORIGIN, check the number of '..'"));
                }
            }
        }
    }
}
