package org.rocmaudit.internal.archive.repository;

import java.util.List;
import org.jspecify.annotations.Nullable;
import org.rocmaudit.internal.input.deb.Stanza;

/**
 * Which repository to read.
 *
 * @param source a mirror's address, a directory or a Packages file; null to leave the fetching to apt
 * @param baseSuites suites that only supply dependencies, as sid does for experimental
 */
public record ArchiveRequest(
        @Nullable String source,
        @Nullable String suite,
        List<String> baseSuites,
        List<String> components,
        List<String> architectures,
        Trust trust) {
    /** Another suite of the same mirror, without the base suites. */
    public ArchiveRequest sibling(String otherSuite) {
        return new ArchiveRequest(source, otherSuite, List.of(), components, architectures, trust);
    }

    List<Stanza> ofWantedArchitectures(List<Stanza> packages) {
        return packages.stream()
                .filter(each -> architectures.isEmpty()
                        || each.architecture().equals("all")
                        || architectures.contains(each.architecture()))
                .toList();
    }
}
