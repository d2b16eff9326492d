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
import org.rocmaudit.internal.model.subject.Dependencies.Unsatisfiable;
import org.rocmaudit.internal.model.text.Words;

/** A dependency that the archive cannot satisfy. */
public final class DependencyUninstallable extends Rule {
    @Override
    public void check(Audit audit, Consumer<Finding> report) {
        List<Unsatisfiable> unmet =
                audit.subject().surroundings().dependencies().uninstallable();
        if (unmet.isEmpty()) {
            return;
        }
        String self = audit.subject().name();
        List<String> relations = unmet.stream()
                .map(each -> each.relation() + (each.owner().equals(self) ? "" : ", a dependency of " + each.owner()))
                .toList();
        // The causes are declared in order of distance from this package.
        Unsatisfiable nearest = Collections.min(unmet, Comparator.comparing(Unsatisfiable::cause));
        boolean isElsewhere = nearest.cause() == Dependencies.Blame.THROUGH_ANOTHER_SOURCE;
        boolean isClash = nearest.clash() != null;
        report.accept(finding(
                        isClash
                                ? "it cannot be installed: " + nearest
                                : "nothing in the archive satisfies " + Words.firstFew(relations))
                .withAmount(unmet.size())
                .causedBy(Words.firstFew(unmet) + (isClash ? "" : ", which the archive lacks"))
                .with(Evidence.THROUGH, isElsewhere ? nearest.owner() : null)
                .fix(remedy(nearest)));
    }

    private static String remedy(Unsatisfiable unmet) {
        return switch (unmet.cause()) {
            case OWN_RELATION ->
                "rebuild it if a library was renamed; otherwise correct the dependency, or get the missing package into the suite";
            case CLASH -> "rebuild the package that is out of date, or correct one of these relations";
            case SIBLING_FOR_ALL_UNBUILT ->
                unmet.relation()
                        + " is an Architecture: all package of the same source, which no binNMU builds; have the build for 'all' given back, or mend that build in a new source upload";
            case THROUGH_CRUFT ->
                unmet.owner()
                        + " is no longer built; rebuild against its successor, with a source upload if a binNMU fails";
            case THROUGH_ANOTHER_SOURCE -> unmet.owner() + " has to be made installable first";
        };
    }
}
