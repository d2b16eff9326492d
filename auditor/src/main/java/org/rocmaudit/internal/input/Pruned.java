package org.rocmaudit.internal.input;

import com.fasterxml.jackson.annotation.JsonIgnore;
import java.util.List;
import java.util.Set;
import org.rocmaudit.internal.model.facts.Entry;

/**
 * What --without took away.
 *
 * @param unmatched the patterns that matched nothing
 * @param entries the files that are gone, by identity
 */
public record Pruned(
        int files,
        long bytes,
        List<String> unmatched,
        @JsonIgnore Set<Entry> entries) {}
