package org.rocmaudit.internal.read.apt;

import java.util.List;
import org.jspecify.annotations.Nullable;
import org.rocmaudit.internal.text.Glob;

/** Which of a repository's packages to audit. Shards count from 1. */
public record Scope(
        boolean all,
        List<Glob> names,
        int shard,
        int shards,
        @Nullable String field) {}
