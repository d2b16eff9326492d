package org.rocmaudit.internal.check;

import java.util.List;
import java.util.function.Consumer;
import org.rocmaudit.internal.judge.Audit;
import org.rocmaudit.internal.text.Words;

/** A dependency that the archive cannot satisfy. */
final class DependencyUninstallable extends Rule {
    DependencyUninstallable() {
        super("dependency-uninstallable", Severity.ERROR);
    }

    @Override
    void check(Audit audit, Consumer<Finding> report) {
        List<String> uninstallable = audit.subject().surroundings().dependencies().uninstallable().stream()
                .map(each ->
                        each.relation() + (each.owner().equals(audit.subject().name()) ? "" : " of " + each.owner()))
                .toList();
        if (!uninstallable.isEmpty()) {
            report.accept(finding("nothing in the archive satisfies " + Words.firstFew(uninstallable))
                    .fix("rebuild against what the suite has now; until then its closure is not fully checked"));
        }
    }
}
