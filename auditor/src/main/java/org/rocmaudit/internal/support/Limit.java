package org.rocmaudit.internal.support;

import java.util.List;
import java.util.stream.Stream;
import org.rocmaudit.internal.model.text.Spelling;
import org.rocmaudit.internal.model.text.Words;

/** A bound on the resources that reading an input may take. docs/limits.md says what each one bounds. */
public enum Limit {
    NESTING(4),
    ENTRIES(2_000_000),
    NAME_LENGTH(4096),
    NAMES_SIZE(200L << 20),
    FILE_SIZE(64L << 30),
    STREAM_SIZE(256L << 30),
    EXPANSION(2000),
    EXPANSION_ALLOWANCE(8L << 30),
    TABLE_SIZE(64L << 20),
    BUNDLE_ENTRIES(4096),
    CODE_OBJECTS(500_000),
    DECODER_WINDOW(256L << 20),
    DECODE_MEMORY(4L << 30),
    PARALLEL_FROM(64L << 10),
    SPOOL_MEMORY(32L << 20),
    BUNDLE_TAIL(64L << 30),
    CACHE_FROM(64L << 20),
    CACHE_SIZE(512L << 20);

    private final long standard;

    Limit(long standard) {
        this.standard = standard;
    }

    /** The limit with this name in --limit, such as "table-size". */
    public static Limit named(String name) {
        List<String> names = Stream.of(values()).map(Words::label).toList();
        if (!names.contains(name)) {
            throw Spelling.unknown("limit", name, names);
        }
        return values()[names.indexOf(name)];
    }

    public long standard() {
        return standard;
    }
}
