package org.rocmaudit.internal.input.place;

import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.rocmaudit.internal.input.deb.DebPackage;
import org.rocmaudit.internal.input.deb.PackageSet;
import org.rocmaudit.internal.input.deb.PostinstLinks;
import org.rocmaudit.internal.input.deb.Relation;
import org.rocmaudit.internal.model.subject.Dependencies;

/** The packages around one package. */
public record SuppliedPackages(List<DebPackage> packages, Dependencies dependencies) {
    /** A dependency without libraries may only forward to others, so its own dependencies count as the package's. */
    public static SuppliedPackages of(
            DebPackage subject,
            List<DebPackage> packages,
            List<PackageSet.Unsatisfied> unsatisfied,
            List<Dependencies.Unsatisfiable> uninstallable) {
        Set<String> owners = packages.stream()
                .filter(each -> each.entries().stream()
                        .noneMatch(
                                entry -> entry.facts() != null && entry.facts().elf() != null))
                .map(each -> each.control().packageName())
                .collect(Collectors.toCollection(HashSet::new));
        owners.add(subject.control().packageName());
        Dependencies.Supplied supplied = Dependencies.Supplied.ALL;
        if (!uninstallable.isEmpty()
                || unsatisfied.stream()
                        .anyMatch(each -> owners.contains(each.owner().packageName()))
                || !PostinstLinks.of(subject.postinst()).understood()) {
            supplied = Dependencies.Supplied.NOT_ALL;
        } else if (Relation.dependenciesOf(subject.control()).isEmpty()) {
            supplied = Dependencies.Supplied.NONE_DECLARED;
        }
        return new SuppliedPackages(packages, new Dependencies(supplied, uninstallable));
    }

    public SuppliedPackages inArchiveWith(Dependencies.Listing listing) {
        return new SuppliedPackages(
                packages, new Dependencies(dependencies.supplied(), dependencies.uninstallable(), false, listing));
    }
}
