package org.rocmaudit.internal.archive.transition;

import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.rocmaudit.internal.input.deb.Stanza;

/**
 * What an overlay does to one architecture, as {@link PortCheck} finds it. It is small enough to keep and to cache.
 *
 * @param obstacles what cannot be built or installed even after the rebuilds
 * @param stale the packages that stay, and depend on something that the uploads take away
 * @param notBuilt the uploads that the suite has here and the overlay does not
 * @param dropped for an upload, what has to be removed here: the source's name, or else those of some binaries
 * @param awaited for an upload, the other uploads without which it cannot be built
 * @param testRebuilds for a source that stays and can be built, the packages of the uploads that it build-depends on
 * @param breaks for a new HIP package, the relations that keep it apart from the old one's users
 */
record PortOutlook(
        String architecture,
        List<Obstacle> obstacles,
        List<Stale> stale,
        Set<String> notBuilt,
        Map<String, List<String>> dropped,
        Map<String, Set<String>> awaited,
        Map<String, Set<String>> testRebuilds,
        Map<String, Set<String>> breaks) {
    /**
     * Why a source cannot be built, or one of its packages cannot be installed.
     *
     * @param architecture "all" for the build that makes such packages
     * @param binary null for a build
     * @param unmet the names in the dependencies that fail
     */
    record Obstacle(
            String source,
            String version,
            String architecture,
            @Nullable String binary,
            String why,
            List<String> unmet) {}

    /**
     * A package that has to be built again.
     *
     * @param lost the names in the dependencies that nothing meets after the uploads
     * @param brokenAlready why it cannot be installed even before them
     */
    record Stale(Stanza binary, List<String> lost, @Nullable String brokenAlready) {}
}
