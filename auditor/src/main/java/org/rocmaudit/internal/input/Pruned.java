package org.rocmaudit.internal.input;

import com.fasterxml.jackson.annotation.JsonIgnore;
import java.util.List;
import java.util.Set;
import org.rocmaudit.internal.model.facts.Entry;
import org.rocmaudit.internal.support.Json;

/**
 * What --without removed from a tree.
 *
 * @param unmatched the patterns that matched nothing
 * @param entries the files of which no hard link is left, in a set that compares by identity
 */
public record Pruned(
        int files,
        long bytes,
        List<String> unmatched,
        @JsonIgnore @Json.Added Set<Entry> entries) {}
