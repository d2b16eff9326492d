package org.rocmaudit.internal.archive.repository;

import java.nio.file.Path;
import java.util.List;

/**
 * How a repository's Release file is verified.
 *
 * @param keyrings the keys that may have signed it; empty for the system's keyrings
 */
public record Trust(List<Path> keyrings, boolean allowUnsigned, boolean allowExpired) {}
