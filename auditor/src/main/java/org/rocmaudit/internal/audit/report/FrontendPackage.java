package org.rocmaudit.internal.audit.report;

import java.util.List;
import org.jspecify.annotations.Nullable;
import org.rocmaudit.internal.support.Json.Added;

/**
 * A package that has its GPU code in other packages, as llama.cpp has in libggml0-backend-hip.
 *
 * @param gaps the unmet dependencies that keep it from being installed with its backends
 */
public record FrontendPackage(
        String name,
        String version,
        String architecture,
        List<String> gaps,
        List<Backend> backends,
        @Added @Nullable String source,
        @Added @Nullable String sourceVersion) {

    /** A package with GPU code, in the version that apt would install beside the frontend. */
    public record Backend(Route route, String version) {}

    /**
     * The relation that leads to a backend.
     *
     * @param name the backend
     * @param relation depends, recommends or suggests
     * @param of the package that has that relation
     */
    public record Route(String name, String relation, String of) {
        private boolean isAlwaysInstalled() {
            return relation.equals("depends");
        }

        public String describe() {
            return of + " has its GPU code in " + name + ", which it "
                    + (isAlwaysInstalled() ? "depends on" : "only " + relation);
        }

        /** Also says whether the user has to install the backend. */
        public String advice() {
            return describe() + (isAlwaysInstalled() ? "" : "; install that package too");
        }
    }

    public static List<Route> routesOf(List<FrontendPackage> frontends) {
        return frontends.stream()
                .flatMap(frontend -> frontend.backends().stream())
                .map(Backend::route)
                .distinct()
                .toList();
    }
}
