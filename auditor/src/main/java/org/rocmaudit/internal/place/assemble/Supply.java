package org.rocmaudit.internal.place.assemble;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.rocmaudit.internal.read.deb.Alternatives;
import org.rocmaudit.internal.read.deb.DebPackage;
import org.rocmaudit.internal.read.deb.PackageSet;
import org.rocmaudit.internal.read.deb.Relation;

/**
 * The packages around one package.
 *
 * @param absent the dependencies that were not supplied; null for a package without any
 */
public record Supply(List<DebPackage> packages, @Nullable List<String> absent, List<String> uninstallable) {

    /** A dependency without libraries may only forward to others, so its own dependencies count as the package's. */
    public static Supply of(
            DebPackage subject,
            List<DebPackage> packages,
            List<PackageSet.Unsatisfied> unsatisfied,
            List<String> uninstallable) {
        Set<String> forwarding = packages.stream()
                .filter(each -> each.entries().stream()
                        .noneMatch(
                                entry -> entry.facts() != null && entry.facts().elf() != null))
                .map(each -> each.control().packageName())
                .collect(Collectors.toSet());
        List<String> absent = new ArrayList<>(uninstallable);
        for (PackageSet.Unsatisfied dependency : unsatisfied) {
            String owner = dependency.owner().packageName();
            if (owner.equals(subject.control().packageName()) || forwarding.contains(owner)) {
                absent.add(dependency.toString());
            }
        }
        if (!Alternatives.of(subject.postinst()).understood()) {
            absent.add("the links that its postinst makes");
        }
        boolean hasDepends = !Relation.dependenciesOf(subject.control()).isEmpty();
        return new Supply(packages, hasDepends || !absent.isEmpty() ? absent : null, uninstallable);
    }
}
