package org.rocmaudit.internal.report.json;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.rocmaudit.internal.io.Json.Added;
import org.rocmaudit.internal.judge.Coverage;
import org.rocmaudit.internal.read.apt.Lead;

/**
 * What an archive run adds to a report.
 *
 * @param rebuilds in dependency order
 * @param pretended what --pretend changes; null without it
 */
public record ArchiveReport(
        @JsonUnwrapped Run run,
        @JsonUnwrapped Index index,
        List<SourceRebuild> rebuilds,
        List<TestPair> ciPairs,
        @Added @Nullable List<Change> pretended) {
    /**
     * What the index says besides its packages.
     *
     * @param releaseSuite the suite's name in its Release file, and {@code date} that file's date
     * @param leads the packages without GPU code of their own that reach some
     * @param location the options that lead another command to the same packages
     * @param scope the options that decided which findings were looked for
     */
    public record Index(
            @Added @Nullable String releaseSuite,
            @Added @Nullable String date,
            @Added List<Lead> leads,
            @Added List<String> location,
            @Added List<String> scope) {}

    /** The GPUs on which a package would stop or start to run. */
    public record Change(String name, String architecture, List<String> lost, List<String> gained) {}

    /** What was asked for, and how much of the index that meant. The shard is "I/N", or null for a whole run. */
    public record Run(
            @Nullable String suite,
            @Nullable String shard,
            boolean indexOnly,
            int packages,
            Map<String, Integer> passedOver,
            int packagesRead,
            List<String> expected) {}

    /**
     * One source package to rebuild.
     *
     * @param nmu null where a binNMU cannot do it, and then {@code whyUpload} says why
     * @param note what the sender should know about the binNMU
     * @param depWaits the wanna-build lines that hold the binNMU back until its build dependencies are rebuilt
     */
    public record SourceRebuild(
            String source,
            String version,
            List<String> architectures,
            List<String> packages,
            List<String> targets,
            @Nullable String nmu,
            @Added List<String> depWaits,
            @Added @Nullable String whyUpload,
            @Added boolean sourceKnown,
            @Added @Nullable String note) {}

    /** A package and a GPU on which it can be installed and run. */
    public record TestPair(String name, String architecture, String gpu, Coverage through) {}
}
