package org.rocmaudit.internal.archive.select;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.rocmaudit.internal.archive.repository.AptName;
import org.rocmaudit.internal.audit.report.FrontendPackage;
import org.rocmaudit.internal.input.deb.PackageSet;
import org.rocmaudit.internal.input.deb.Stanza;
import org.rocmaudit.internal.model.text.Words;

/** Works out which backends apt would install beside a frontend, as libggml0-backend-hip beside llama.cpp. */
public final class Frontends {
    private Frontends() {}

    public static FrontendPackage of(Stanza listed, List<FrontendPackage.Route> routes, PackageSet resolver) {
        PackageSet.Resolution required = resolver.resolve(listed);
        List<Stanza> installed = Stream.concat(Stream.of(listed), required.dependencies().stream())
                .toList();
        List<String> whyUninstallable = new ArrayList<>();
        required.broken().forEach(dependency -> whyUninstallable.add(dependency.toString()));

        List<FrontendPackage.Backend> backends = new ArrayList<>();
        for (FrontendPackage.Route route : routes) {
            Optional<Stanza> backend = Stream.concat(installed.stream(), addedBy(route, installed, resolver))
                    .filter(each -> each.packageName().equals(route.name()) && !resolver.clash(listed, each))
                    .findFirst();
            backend.ifPresent(found -> backends.add(new FrontendPackage.Backend(route, found.version())));
        }
        if (backends.isEmpty()) {
            // A backend that apt would not choose is a fault only if no other remains.
            List<String> names =
                    routes.stream().map(FrontendPackage.Route::name).distinct().toList();
            whyUninstallable.add("no version of " + Words.firstFew(names) + " goes with it");
        }
        return new FrontendPackage(
                listed.packageName(),
                listed.version(),
                listed.architecture(),
                whyUninstallable,
                backends,
                listed.sourceName(),
                listed.sourceVersion());
    }

    /** What the route's field, such as Suggests, would install. Every alternative counts, as the user may pick any. */
    private static Stream<Stanza> addedBy(FrontendPackage.Route route, List<Stanza> installed, PackageSet resolver) {
        String architecture = installed.get(0).architecture();
        return installed.stream()
                .filter(owner -> owner.packageName().equals(route.of()))
                .map(owner -> new Stanza(Map.of(
                        "architecture",
                        architecture,
                        "depends",
                        owner.text(route.relation()).replace('|', ','))))
                .flatMap(dummy -> resolver.resolve(dummy).dependencies().stream());
    }

    public static List<AptName> backendsOf(List<FrontendPackage> frontends) {
        return frontends.stream()
                .flatMap(frontend -> frontend.backends().stream())
                .map(backend -> new AptName(backend.route().name(), backend.version()))
                .distinct()
                .toList();
    }
}
