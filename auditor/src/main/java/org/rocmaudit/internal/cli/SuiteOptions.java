package org.rocmaudit.internal.cli;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.rocmaudit.internal.archive.repository.ArchiveRequest;
import org.rocmaudit.internal.archive.repository.Trust;
import picocli.CommandLine.Option;

/** The options that choose a part of a repository, and say how it is verified. */
final class SuiteOptions {
    @Option(
            names = "--suite",
            paramLabel = "NAME",
            description = {"The suite, such as sid.", "For a flat repository, give its directory, ending in a slash."})
    @Nullable
    String suite;

    @Option(
            names = "--base-suite",
            paramLabel = "NAME",
            description = "A suite that supplies dependencies, as sid does for experimental.")
    List<String> baseSuites = new ArrayList<>();

    @Option(names = "--component", paramLabel = "NAME", split = ",", description = "The components (default: main).")
    List<String> components = new ArrayList<>();

    @Option(
            names = "--arch",
            paramLabel = "NAME",
            split = ",",
            description = "The architectures (default for a suite: amd64).")
    List<String> architectures = new ArrayList<>();

    @Option(names = "--keyring", paramLabel = "FILE", description = "The keys to verify with (default: the system's).")
    List<String> keyrings = new ArrayList<>();

    @Option(names = "--allow-unsigned", description = "Do not verify the repository's signature.")
    boolean allowUnsigned;

    @Option(names = "--allow-expired", description = "Accept a repository that is past its Valid-Until.")
    boolean allowExpired;

    ArchiveRequest request(@Nullable String mirror, Terminal terminal) {
        Trust trust = new Trust(keyrings.stream().map(terminal::resolve).toList(), allowUnsigned, allowExpired);
        return new ArchiveRequest(mirror, suite, baseSuites, components, architectures, trust);
    }
}
