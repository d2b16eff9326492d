package org.rocmaudit.internal.model.facts;

import java.util.List;

/** Where a split library looks for its device code: one archive key for each of its wrappers. */
public record KpackReference(List<String> keys, List<String> searchPaths) {}
