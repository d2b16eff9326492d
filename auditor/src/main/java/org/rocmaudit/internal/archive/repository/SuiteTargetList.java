package org.rocmaudit.internal.archive.repository;

import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.rocmaudit.internal.audit.report.SuiteTargets;
import org.rocmaudit.internal.input.Content;
import org.rocmaudit.internal.input.deb.DebianVersion;
import org.rocmaudit.internal.input.deb.SourcePackage;
import org.rocmaudit.internal.input.deb.Stanza;
import org.rocmaudit.internal.input.run.ReadTools;
import org.rocmaudit.internal.input.scan.Rereader;
import org.rocmaudit.internal.model.facts.FileTree;
import org.rocmaudit.internal.model.facts.Origin;
import org.rocmaudit.internal.model.facts.TreeBuilder;
import org.rocmaudit.internal.model.text.DataLine;
import org.rocmaudit.internal.support.Names;

/** Reads the list of targets from a suite's pkg-rocm-tools. */
public final class SuiteTargetList {
    private SuiteTargetList() {}

    /** Empty where the suite has no such package, or it cannot be read. */
    public static Optional<SuiteTargets> of(Repository repository, ReadTools tools) {
        return repository.withSupporting().stream()
                .filter(listed -> listed.packageName().equals(SourcePackage.TARGET_SOURCE))
                .max(Comparator.comparing(Stanza::version, DebianVersion::compare))
                .flatMap(listed -> read(
                                repository.read(listed, tools),
                                requireNonNullElse(repository.publication().suite(), "unstable"),
                                tools)
                        .map(targets -> new SuiteTargets(listed.version(), targets)));
    }

    /** As for rocm-target-arch, a suite without a list of its own has that of unstable. */
    private static Optional<List<String>> read(Content content, String suite, ReadTools tools) {
        TreeBuilder files = new TreeBuilder(true);
        content.entries().forEach(entry -> files.install(entry, Origin.context(SourcePackage.TARGET_SOURCE)));
        FileTree tree = files.tree();
        Set<Rereader.Member> list = Stream.of(suite, "unstable")
                .flatMap(name -> tree.find(SourcePackage.TARGET_LISTS + name).stream())
                .limit(1)
                .map(file -> new Rereader.Member(0, file.shippedPath()))
                .collect(Collectors.toSet());
        List<String> targets = new ArrayList<>();
        try {
            content.again()
                    .read(
                            list,
                            (member, text) -> DataLine.parse(
                                            Names.ofTextFile(tools.limits().readAll(text, member.path())))
                                    .forEach(line -> targets.addAll(line.words())));
        } catch (IOException unknown) {
            return Optional.empty();
        }
        return Optional.<List<String>>of(targets).filter(any -> !targets.isEmpty());
    }
}
