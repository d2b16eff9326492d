package org.rocmaudit.internal.archive.repository;

import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.rocmaudit.internal.audit.report.SuiteTargets;
import org.rocmaudit.internal.input.Content;
import org.rocmaudit.internal.input.deb.DebianVersion;
import org.rocmaudit.internal.input.deb.SourcePackage;
import org.rocmaudit.internal.input.deb.Stanza;
import org.rocmaudit.internal.input.run.ReadTools;
import org.rocmaudit.internal.input.scan.Rereader;
import org.rocmaudit.internal.model.facts.FileTree;
import org.rocmaudit.internal.model.facts.Node;
import org.rocmaudit.internal.model.facts.Origin;
import org.rocmaudit.internal.model.facts.TreeBuilder;
import org.rocmaudit.internal.model.text.DataLine;
import org.rocmaudit.internal.support.Names;

/** Reads the list of targets from a suite's pkg-rocm-tools. */
public final class SuiteTargetList {
    private SuiteTargetList() {}

    /** Empty where the suite has no such package, or it cannot be read. */
    public static Optional<SuiteTargets> of(Repository repository, ReadTools tools) {
        Stanza listed = repository.withSupporting().stream()
                .filter(each -> each.packageName().equals(SourcePackage.TARGET_SOURCE))
                .max(Comparator.comparing(Stanza::version, DebianVersion::compare))
                .orElse(null);
        if (listed == null) {
            return Optional.empty();
        }
        String suite = requireNonNullElse(repository.publication().suite(), "unstable");
        List<String> targets = readList(repository.read(listed, tools), suite, tools);
        return targets.isEmpty() ? Optional.empty() : Optional.of(new SuiteTargets(listed.version(), targets));
    }

    /** As for rocm-target-arch, a suite without a list of its own has that of unstable. */
    private static List<String> readList(Content content, String suite, ReadTools tools) {
        // A list may be a symbolic link to another, which only a file tree can follow.
        TreeBuilder files = new TreeBuilder(true);
        content.entries().forEach(entry -> files.install(entry, Origin.context(SourcePackage.TARGET_SOURCE)));
        FileTree tree = files.tree();
        Node list = tree.find(SourcePackage.TARGET_LISTS + suite)
                .or(() -> tree.find(SourcePackage.TARGET_LISTS + "unstable"))
                .orElse(null);
        if (list == null) {
            return List.of();
        }
        List<String> targets = new ArrayList<>();
        try {
            content.rereader().read(Set.of(new Rereader.Member(0, list.shippedPath())), (member, bytes) -> {
                String text = Names.decodeTextFile(tools.limits().readAll(bytes, member.path()));
                DataLine.parse(text).forEach(line -> targets.addAll(line.words()));
            });
        } catch (IOException unreadable) {
            return List.of();
        }
        return targets;
    }
}
