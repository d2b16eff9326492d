package org.rocmaudit.internal.audit.report;

import org.jspecify.annotations.Nullable;

/**
 * One program, library or static archive.
 *
 * @param library the name by which a shared library is loaded; null for anything else
 * @param runsOn null where it has nothing to do with a GPU, and loads
 */
public record BinaryReport(
        String path, @Nullable String library, @Nullable RunsOn runsOn) {}
