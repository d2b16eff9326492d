package org.rocmaudit.internal.check.packaging;

import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.function.Consumer;
import org.rocmaudit.internal.check.rule.Rule;
import org.rocmaudit.internal.judge.Audit;
import org.rocmaudit.internal.model.finding.Evidence;
import org.rocmaudit.internal.model.finding.Finding;
import org.rocmaudit.internal.model.subject.Dependencies;
import org.rocmaudit.internal.model.text.Words;

/** A dependency that the archive cannot satisfy. */
public final class DependencyUninstallable extends Rule {
    @Override
    public void check(Audit audit, Consumer<Finding> report) {
        List<Dependencies.Unsatisfiable> gaps =
                audit.subject().surroundings().dependencies().uninstallable();
        if (!gaps.isEmpty()) {
            String self = audit.subject().name();
            Dependencies.Unsatisfiable nearest =
                    Collections.min(gaps, Comparator.comparing(Dependencies.Unsatisfiable::cause));
            Finding finding = finding("nothing in the archive satisfies "
                            + Words.firstFew(gaps.stream()
                                    .map(gap -> gap.relation() + (gap.owner().equals(self) ? "" : " of " + gap.owner()))
                                    .toList()))
                    .withAmount(gaps.size())
                    .causedBy(Words.firstFew(gaps) + ", which the archive lacks")
                    .fix(remedy(nearest));
            report.accept(
                    nearest.cause() == Dependencies.Cause.THROUGH_ANOTHER_SOURCE
                            ? finding.with(Evidence.THROUGH, nearest.owner())
                            : finding);
        }
    }

    private static String remedy(Dependencies.Unsatisfiable gap) {
        return switch (gap.cause()) {
            case OWN_RELATION ->
                "rebuild it if a library was renamed; otherwise correct the dependency, or get the missing package into the suite";
            case SIBLING_FOR_ALL_UNBUILT ->
                gap.relation()
                        + " is an Architecture: all package of the same source, which no binNMU builds; have the build for 'all' given back, or mend that build in a new source upload";
            case THROUGH_CRUFT ->
                gap.owner()
                        + " is no longer built; rebuild against its successor, with a source upload if a binNMU fails";
            case THROUGH_ANOTHER_SOURCE -> gap.owner() + " has to be made installable first";
        };
    }
}
