package org.rocmaudit.internal.archive.select;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.rocmaudit.internal.archive.repository.AptName;
import org.rocmaudit.internal.archive.repository.Repository;
import org.rocmaudit.internal.input.deb.PackageSet;
import org.rocmaudit.internal.model.facts.Stanza;
import org.rocmaudit.internal.model.text.Words;

/**
 * A package without GPU code of its own, which stands for the packages through which it reaches some.
 *
 * @param gaps why it cannot be installed together with them; empty if it can
 */
public record FrontendPackage(
        String name, String version, String architecture, List<String> gaps, List<Backend> backends) {
    /** A package with GPU code, in the version that apt would install beside the lead. */
    public record Backend(GpuUsers.Route route, String version) {}

    public static FrontendPackage of(
            Stanza listed, List<GpuUsers.Route> routes, PackageSet resolver, Repository repository) {
        PackageSet.Resolution required = resolver.resolve(listed);
        List<Stanza> installed = Stream.concat(Stream.of(listed), required.dependencies().stream())
                .toList();
        List<String> gaps = required.unsatisfied().stream()
                .filter(gap -> repository.shouldHold(gap, resolver))
                .map(gap -> gap.owner().packageName() + " needs " + gap)
                .collect(Collectors.toCollection(ArrayList::new));
        List<Backend> backends = new ArrayList<>();
        for (GpuUsers.Route route : routes) {
            Optional<Stanza> backend = Stream.concat(installed.stream(), optional(route, installed, resolver))
                    .filter(each -> each.packageName().equals(route.name()))
                    .findFirst();
            backend.ifPresent(found -> backends.add(new Backend(route, found.version())));
        }
        if (backends.isEmpty()) {
            // An alternative that apt would not choose is no fault, as long as another backend remains.
            gaps.add("no version of "
                    + Words.firstFew(
                            routes.stream().map(GpuUsers.Route::name).distinct().toList()) + " goes with it");
        }
        return new FrontendPackage(listed.packageName(), listed.version(), listed.architecture(), gaps, backends);
    }

    /** What the relation of a route would add. Each of its alternatives counts, as the user may pick any. */
    private static Stream<Stanza> optional(GpuUsers.Route route, List<Stanza> installed, PackageSet resolver) {
        String architecture = installed.get(0).architecture();
        return installed.stream()
                .filter(owner -> owner.packageName().equals(route.of()))
                .map(owner -> new Stanza(Map.of(
                        "architecture",
                        architecture,
                        "depends",
                        owner.text(route.relation()).replace('|', ','))))
                .flatMap(wish -> resolver.resolve(wish).dependencies().stream());
    }

    public static List<GpuUsers.Route> routesOf(List<FrontendPackage> leads) {
        return leads.stream()
                .flatMap(lead -> lead.backends().stream())
                .map(Backend::route)
                .distinct()
                .toList();
    }

    public static List<AptName> backendsOf(List<FrontendPackage> leads) {
        return leads.stream()
                .flatMap(lead -> lead.backends().stream())
                .map(backend -> new AptName(backend.route().name(), backend.version()))
                .distinct()
                .toList();
    }
}
