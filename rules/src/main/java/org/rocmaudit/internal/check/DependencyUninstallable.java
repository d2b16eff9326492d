package org.rocmaudit.internal.check;

import java.util.List;
import java.util.function.Consumer;
import org.rocmaudit.internal.judge.Audit;
import org.rocmaudit.internal.place.Dependencies;
import org.rocmaudit.internal.text.Words;

/** A dependency that the archive cannot satisfy. */
final class DependencyUninstallable extends Rule {
    @Override
    void check(Audit audit, Consumer<Finding> report) {
        List<Dependencies.Unsatisfiable> gaps =
                audit.subject().surroundings().dependencies().uninstallable();
        if (!gaps.isEmpty()) {
            String self = audit.subject().name();
            report.accept(finding("nothing in the archive satisfies "
                            + Words.firstFew(gaps.stream()
                                    .map(gap -> gap.relation() + (gap.owner().equals(self) ? "" : " of " + gap.owner()))
                                    .toList()))
                    .counting(gaps.size())
                    .causedBy(Words.firstFew(gaps) + ", which the archive lacks")
                    .fix("rebuild against what the suite has now; until then its closure is not fully checked"));
        }
    }
}
