package org.rocmaudit.internal.audit.report;

import org.jspecify.annotations.Nullable;

/**
 * One program, library or static archive.
 *
 * @param library the name by which a shared library is loaded; null for anything else
 * @param runsOn null if the binary uses no GPU and has no trouble loading
 */
public record BinaryReport(
        String path, @Nullable String library, @Nullable RunsOn runsOn) {}
