package org.rocmaudit.internal.input.place;

import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Stream;
import org.rocmaudit.internal.input.Content;
import org.rocmaudit.internal.input.deb.DebPackage;
import org.rocmaudit.internal.input.deb.PackageSet;
import org.rocmaudit.internal.input.deb.Stanza;
import org.rocmaudit.internal.model.facts.FileTree;
import org.rocmaudit.internal.model.subject.Dependencies;

/**
 * Chooses the Debian packages that go into the tree of an audited package. Those of {@code --with} always do. Other
 * inputs, and the packages of {@code installed:ROOT}, are chosen by following Depends.
 */
final class Siblings {
    private final List<DebPackage> inputs;
    private final List<DebPackage> context;
    private final List<DebPackage> installed;
    private final IdentityHashMap<Stanza, DebPackage> byControl = new IdentityHashMap<>();
    private final PackageSet resolver;

    Siblings(
            List<Content> inputs,
            List<Content> context,
            List<Content> installed,
            Function<Content.Unpackaged, FileTree> treeOf) {
        this.inputs = Content.debsAmong(inputs);
        this.context = Content.debsAmong(context);
        this.installed = Content.debsAmong(installed);
        List<Stanza> available = new ArrayList<>();
        for (List<DebPackage> group : List.of(this.inputs, this.context, this.installed)) {
            for (DebPackage deb : group) {
                byControl.put(deb.control(), deb);
                available.add(deb.control());
            }
        }
        // The packages in an image of --with satisfy Depends too. Its tree is built only if a package will ask.
        for (Content content : context) {
            if (!this.inputs.isEmpty() && content instanceof Content.Unpackaged files) {
                available.addAll(new InstalledPackages(treeOf.apply(files)).listed());
            }
        }
        resolver = new PackageSet(available);
    }

    SuppliedPackages supplyFor(DebPackage deb) {
        PackageSet.Resolution resolution = resolver.resolve(deb.control());
        List<DebPackage> packages = new ArrayList<>(context);
        packages.addAll(resolution.dependencies().stream()
                .map(byControl::get)
                .filter(Objects::nonNull)
                .toList());
        // A split library does not depend on its device packages; a metapackage brings both.
        if (deb.hasFile(facts -> facts.kpack() != null)) {
            packages.addAll(inputs.stream().filter(Siblings::hasKernelFile).toList());
        }
        packages.removeIf(each -> each.name().equals(deb.name()));
        packages.removeIf(each -> cannotLieBeside(each, deb, resolution));
        List<Dependencies.Unsatisfiable> clashes = resolution.broken().stream()
                .map(broken -> broken.blamedOn(Dependencies.Blame.CLASH))
                .toList();
        Dependencies dependencies = SuppliedPackages.of(deb, packages, resolution.unsatisfied(), clashes)
                .dependencies();
        // Where all of Depends is there, further installed packages would hide a library that Depends forgets.
        if (dependencies.supplied() != Dependencies.Supplied.ALL) {
            for (DebPackage other : installed) {
                if (!resolution.dependencies().contains(other.control()) && !cannotLieBeside(other, deb, resolution)) {
                    packages.add(other);
                }
            }
        }
        return new SuppliedPackages(packages, dependencies);
    }

    /** apt would remove a package that the subject breaks, or that its dependencies do, so its files must not answer. */
    private boolean cannotLieBeside(DebPackage other, DebPackage subject, PackageSet.Resolution resolution) {
        return !resolution.dependencies().contains(other.control())
                && Stream.concat(Stream.of(subject.control()), resolution.dependencies().stream())
                        .anyMatch(installed -> !installed.packageName().equals(other.name())
                                && resolver.clash(installed, other.control()));
    }

    private static boolean hasKernelFile(DebPackage deb) {
        return deb.hasFile(facts -> facts.elf() == null && !facts.code().isEmpty());
    }
}
