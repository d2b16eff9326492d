package org.rocmaudit.internal.input.place;

import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.rocmaudit.internal.input.Content;
import org.rocmaudit.internal.input.deb.DebPackage;
import org.rocmaudit.internal.input.deb.PackageSet;
import org.rocmaudit.internal.input.deb.Stanza;
import org.rocmaudit.internal.model.facts.Entry;
import org.rocmaudit.internal.model.facts.FileFacts;
import org.rocmaudit.internal.model.subject.Dependencies;

/** Packages that were given together or are installed, which are context along Depends. Those of --with always are. */
final class Siblings {
    private final List<DebPackage> judged;
    private final List<DebPackage> always;
    private final List<DebPackage> installed;
    private final IdentityHashMap<Stanza, DebPackage> byControl = new IdentityHashMap<>();
    private final PackageSet resolver;

    Siblings(
            List<Content> inputs,
            List<Content> context,
            List<DebPackage> installed,
            Function<Content.Unpackaged, List<Stanza>> installedIn) {
        this.installed = installed;
        judged = packagesOf(inputs);
        always = packagesOf(context);
        List<Stanza> known = new ArrayList<>();
        for (DebPackage deb :
                Stream.of(judged, always, installed).flatMap(List::stream).toList()) {
            byControl.put(deb.control(), deb);
            known.add(deb.control());
        }
        for (Content content : judged.isEmpty() ? List.<Content>of() : context) {
            if (content instanceof Content.Unpackaged files) {
                known.addAll(installedIn.apply(files));
            }
        }
        resolver = new PackageSet(known);
    }

    static List<DebPackage> packagesOf(List<Content> contents) {
        return contents.stream()
                .filter(Content.Packaged.class::isInstance)
                .map(each -> ((Content.Packaged) each).deb())
                .toList();
    }

    SuppliedPackages supplyFor(DebPackage deb) {
        PackageSet.Resolution resolution = resolver.resolve(deb.control());
        List<DebPackage> packages = new ArrayList<>(always);
        resolution.dependencies().stream()
                .map(byControl::get)
                .filter(Objects::nonNull)
                .forEach(packages::add);
        // A split library does not depend on its device packages; a metapackage brings both.
        if (hasFile(deb, facts -> facts.kpack() != null)) {
            judged.stream()
                    .filter(each -> hasFile(
                            each, facts -> facts.elf() == null && !facts.code().isEmpty()))
                    .forEach(packages::add);
        }
        packages.removeIf(
                each -> each.control().packageName().equals(deb.control().packageName()));
        SuppliedPackages supply = SuppliedPackages.of(deb, packages, resolution.unsatisfied(), List.of());
        if (supply.dependencies().supplied() == Dependencies.Supplied.ALL) {
            // Whatever else is installed here would hide a library that Depends forgets.
            return supply;
        }
        installed.stream()
                .filter(each -> !resolution.dependencies().contains(each.control()))
                .forEach(packages::add);
        return new SuppliedPackages(packages, supply.dependencies());
    }

    private static boolean hasFile(DebPackage deb, Predicate<FileFacts> test) {
        return deb.entries().stream().map(Entry::facts).filter(Objects::nonNull).anyMatch(test);
    }
}
