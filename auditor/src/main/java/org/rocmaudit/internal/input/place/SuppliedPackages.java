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
    /**
     * Rates how much of the subject's Depends is among the packages.
     *
     * @param unsatisfied the relations that none of the packages meets; a package that was not given may
     * @param uninstallable the relations that no package of the whole archive meets
     */
    public static SuppliedPackages of(
            DebPackage subject,
            List<DebPackage> packages,
            List<PackageSet.Unsatisfied> unsatisfied,
            List<Dependencies.Unsatisfiable> uninstallable) {
        // A package without binaries may only forward to others, so its dependencies count as the subject's.
        Set<String> subjectAndMetapackages = new HashSet<>(Set.of(subject.name()));
        for (DebPackage deb : packages) {
            if (!deb.hasFile(facts -> facts.elf() != null)) {
                subjectAndMetapackages.add(deb.name());
            }
        }
        boolean lacksDependency = !uninstallable.isEmpty()
                || unsatisfied.stream()
                        .anyMatch(each ->
                                subjectAndMetapackages.contains(each.owner().packageName()));
        // A postinst that cannot be followed may create links, so a file that is absent proves nothing.
        boolean mayGetMoreFiles =
                lacksDependency || !PostinstLinks.of(subject.postinst()).understood();
        Dependencies.Supplied supplied = Dependencies.Supplied.ALL;
        if (mayGetMoreFiles) {
            supplied = Dependencies.Supplied.NOT_ALL;
        } else if (Relation.dependenciesOf(subject.control()).isEmpty()) {
            supplied = Dependencies.Supplied.NONE_DECLARED;
        }
        return new SuppliedPackages(packages, new Dependencies(supplied, uninstallable));
    }

    /** Adds what the indexes of an archive say about the package. */
    public SuppliedPackages inArchiveWith(Dependencies.Listing listing) {
        return new SuppliedPackages(
                packages,
                new Dependencies(
                        dependencies.supplied(), dependencies.uninstallable(), /* servesAnother= */ false, listing));
    }
}
