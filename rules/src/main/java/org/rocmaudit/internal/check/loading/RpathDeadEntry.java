package org.rocmaudit.internal.check.loading;

import java.util.function.Consumer;
import org.rocmaudit.internal.check.rule.Rule;
import org.rocmaudit.internal.judge.Audit;
import org.rocmaudit.internal.model.facts.Linkage;
import org.rocmaudit.internal.model.facts.Node;
import org.rocmaudit.internal.model.finding.Finding;
import org.rocmaudit.internal.model.subject.Surroundings;

/** A search path entry that names no directory. */
public final class RpathDeadEntry extends Rule {
    private static final String FIX = "remove the entry, or correct its depth";

    @Override
    public void check(Audit audit, Consumer<Finding> report) {
        Surroundings surroundings = audit.subject().surroundings();

        for (Node binary : audit.closures().binaries()) {
            Linkage linkage = binary.elf().orElseThrow().linkage();
            for (String entry : linkage.searchPath()) {

                boolean dead = audit.closures()
                        .loader()
                        .expand(entry, binary)
                        .filter(path -> !surroundings.tree().resolve(path).isDirectory())
                        .isPresent();
                if (audit.assumptions().mustHoldDirectory(entry)
                        && dead
                        && RpathUnsafe.fault(entry, surroundings.tree()).isEmpty()) {
                    report.accept(finding(binary, linkage.searchTag() + " entry " + entry + " names no directory")
                            .withDetail(entry)
                            .causedBy("search path entries that name no directory")
                            .fix(FIX));
                }
            }
        }
    }
}
