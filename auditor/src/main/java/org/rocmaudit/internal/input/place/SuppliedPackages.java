package org.rocmaudit.internal.input.place;

import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.rocmaudit.internal.input.deb.DebPackage;
import org.rocmaudit.internal.input.deb.PackageSet;
import org.rocmaudit.internal.input.deb.PostinstLinks;
import org.rocmaudit.internal.input.deb.Relation;
import org.rocmaudit.internal.model.subject.Dependencies;

/** The Debian packages that go into the tree of an audited package, and how far they satisfy its Depends. */
public record SuppliedPackages(List<DebPackage> packages, Dependencies dependencies) {
    public static SuppliedPackages of(
            DebPackage subject,
            List<DebPackage> packages,
            List<PackageSet.Unsatisfied> unsatisfied,
            List<Dependencies.Unsatisfiable> uninstallable) {
        // A package without binaries may only forward to others, so its dependencies count as the subject's.
        Set<String> direct = new HashSet<>(Set.of(subject.name()));
        for (DebPackage deb : packages) {
            if (!deb.hasFile(facts -> facts.elf() != null)) {
                direct.add(deb.name());
            }
        }
        boolean lacksDependency = !uninstallable.isEmpty()
                || unsatisfied.stream()
                        .anyMatch(each -> direct.contains(each.owner().packageName()));
        Dependencies.Supplied supplied = Dependencies.Supplied.ALL;
        if (lacksDependency || !PostinstLinks.of(subject.postinst()).understood()) {
            supplied = Dependencies.Supplied.NOT_ALL;
        } else if (Relation.dependenciesOf(subject.control()).isEmpty()) {
            supplied = Dependencies.Supplied.NONE_DECLARED;
        }
        return new SuppliedPackages(packages, new Dependencies(supplied, uninstallable));
    }

    /** Adds what the indexes of an archive say about the package. */
    public SuppliedPackages inArchiveWith(Dependencies.Listing listing) {
        return new SuppliedPackages(
                packages, new Dependencies(dependencies.supplied(), dependencies.uninstallable(), false, listing));
    }
}
