package org.rocmaudit.internal.place.assemble;

import java.util.List;

/**
 * What --without took away.
 *
 * @param unmatched the patterns that matched nothing
 */
public record Pruned(int files, long bytes, List<String> unmatched) {}
