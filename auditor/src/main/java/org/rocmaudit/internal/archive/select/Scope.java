package org.rocmaudit.internal.archive.select;

import java.util.List;
import org.jspecify.annotations.Nullable;
import org.rocmaudit.internal.input.deb.Stanza;
import org.rocmaudit.internal.model.text.Glob;

/**
 * Which of a repository's packages to audit.
 *
 * @param all whether to take packages that show no sign of ROCm too
 * @param names the globs of --package; empty for any name
 * @param field the control field that declares the GPU targets; null for the usual ones
 */
public record Scope(
        boolean all,
        List<Glob> names,
        @Nullable Shard shard,
        @Nullable String field) {
    public boolean hasField(Stanza listed) {
        return field != null ? listed.get(field).isPresent() : listed.declaresTargets();
    }

    /** One of several parts of a run, counting from 1. A source package's binaries stay together. */
    public record Shard(int number, int count) {
        boolean contains(Stanza listed) {
            return Math.floorMod(listed.sourceName().hashCode(), count) == number - 1;
        }

        @Override
        public String toString() {
            return number + "/" + count;
        }
    }
}
