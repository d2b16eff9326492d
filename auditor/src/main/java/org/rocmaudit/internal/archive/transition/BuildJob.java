package org.rocmaudit.internal.archive.transition;

import java.util.List;
import java.util.Map;
import org.rocmaudit.internal.archive.repository.SourceIndex;
import org.rocmaudit.internal.input.deb.ArchitectureList;
import org.rocmaudit.internal.input.deb.PackageSet;
import org.rocmaudit.internal.input.deb.Relation;
import org.rocmaudit.internal.input.deb.Stanza;
import org.rocmaudit.internal.model.text.Words;

/**
 * One build of a source package, as a buildd of unstable does it.
 *
 * @param host the architecture of the buildd
 * @param forAll whether it builds the packages of Architecture: all, and not the compiled ones
 */
record BuildJob(Stanza source, String host, boolean forAll) {
    /** The architecture of what it builds. */
    String architecture() {
        return forAll ? "all" : host;
    }

    /** Whether the source has packages for this build to make. */
    boolean isWanted() {
        return isAmong(Words.split(source.get("architecture").orElse("any")));
    }

    /** Whether it makes a binary package of this name. Package-List may give each one architectures of its own. */
    boolean makes(String binary) {
        return SourceIndex.architecturesOf(binary, source).map(this::isAmong).orElseGet(this::isWanted);
    }

    private boolean isAmong(List<String> architectures) {
        return forAll ? architectures.contains("all") : ArchitectureList.covers(architectures, host);
    }

    /** A package that can be installed from {@code suite} just if the build can start. */
    Stanza asPackage(PackageSet suite) {
        String implied = suite.hasName("build-essential") ? ",build-essential" : "";
        return new Stanza(Map.of(
                "package",
                "src:" + source.packageName(),
                "architecture",
                host,
                "depends",
                field("build-depends") + implied,
                "conflicts",
                field("build-conflicts")));
    }

    /** The build dependencies that the source itself names. */
    List<List<Relation>> dependencies() {
        return Relation.parseField(field("build-depends"));
    }

    private String field(String name) {
        String relations = source.text(name) + "," + source.text(name + (forAll ? "-indep" : "-arch"));
        return Relation.forBuild(relations, host, List.of());
    }
}
