package org.rocmaudit.internal.archive.repository;

import java.nio.file.Path;
import java.util.List;

/**
 * What a repository must prove.
 *
 * @param keyrings empty for the system's
 */
public record Trust(List<Path> keyrings, boolean allowUnsigned, boolean allowExpired) {}
