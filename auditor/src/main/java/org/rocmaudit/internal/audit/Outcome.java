package org.rocmaudit.internal.audit;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The answer of a command that shows no findings.
 *
 * @param report null where a part of the answer would mislead
 * @param unread one line for each thing that could not be read
 */
public record Outcome<T>(@Nullable T report, List<String> unread) {}
