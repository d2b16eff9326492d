package org.rocmaudit.internal.archive.repository;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Which repository to read.
 *
 * @param source a mirror's address, a directory or a Packages file; null for apt's own mirror
 * @param baseSuites suites that only supply dependencies, as sid does for experimental
 */
public record ArchiveRequest(
        @Nullable String source,
        @Nullable String suite,
        List<String> baseSuites,
        List<String> components,
        List<String> architectures,
        Trust trust) {}
