package org.rocmaudit.internal.model.facts;

import java.util.List;

/**
 * Where a split library finds the GPU code that was moved out of it into kpack archives.
 *
 * @param keys the key in the archive for each of the library's fat binary wrappers
 */
public record KpackReference(List<String> keys, List<String> searchPaths) {}
