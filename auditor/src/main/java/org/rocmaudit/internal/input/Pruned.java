package org.rocmaudit.internal.input;

import java.util.List;

/**
 * What --without took away.
 *
 * @param unmatched the patterns that matched nothing
 */
public record Pruned(int files, long bytes, List<String> unmatched) {}
