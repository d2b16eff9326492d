package org.rocmaudit.internal.report.json;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.rocmaudit.internal.io.json.Inlined;
import org.rocmaudit.internal.judge.Coverage;

/**
 * What an archive run adds to a report.
 *
 * @param rebuilds in dependency order
 */
public record ArchiveReport(Run run, List<SourceRebuild> rebuilds, List<TestPair> ciPairs) {
    /** What was asked for, and how much of the index that meant. The shard is "I/N", or null for a whole run. */
    public record Run(
            @Nullable String suite,
            @Nullable String shard,
            boolean indexOnly,
            int packages,
            Map<String, Integer> passedOver,
            int packagesRead,
            List<String> expected)
            implements Inlined {}

    /** One source package to rebuild. Its nmu line is null where a binNMU cannot do it. */
    public record SourceRebuild(
            String source,
            String version,
            List<String> architectures,
            List<String> packages,
            List<String> targets,
            @Nullable String nmu) {}

    /** A package and a GPU on which it claims to run. */
    public record TestPair(String name, String architecture, String gpu, Coverage through) {}
}
