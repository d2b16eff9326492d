package org.rocmaudit.internal.audit.describe;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.rocmaudit.internal.audit.report.SubjectReport;
import org.rocmaudit.internal.judge.Audit;
import org.rocmaudit.internal.judge.kernels.runtime.Identification;
import org.rocmaudit.internal.judge.kernels.runtime.Runtimes;
import org.rocmaudit.internal.model.facts.FileTree;
import org.rocmaudit.internal.model.facts.LibraryRole;
import org.rocmaudit.internal.model.facts.Node;
import org.rocmaudit.internal.model.target.RuntimePart;
import org.rocmaudit.internal.model.text.Words;

/** Finds the ROCm release of a subject's own files, from /opt/rocm* or else from HIP, ROCr and comgr. */
final class RocmRelease {
    private static final Pattern PREFIX = Pattern.compile("/opt/rocm(?:-|/core-)([0-9]+(?:\\.[0-9]+)+)");

    private RocmRelease() {}

    static SubjectReport.Release of(Audit audit) {
        Map<String, List<String>> parts = ofParts(audit);
        return new SubjectReport.Release(
                overall(parts, audit.subject().tree()).orElse(null),
                parts,
                ApplicationDescription.of(audit.application()));
    }

    /** One release, or a list such as "HIP 6.4.3, ROCr 7.0.2" if the parts differ. */
    private static Optional<String> overall(Map<String, List<String>> parts, FileTree tree) {
        List<String> versions = parts.values().stream().flatMap(List::stream).toList();
        if (versions.stream().map(Identification::majorAndMinor).distinct().count() > 1) {
            return Optional.of(parts.entrySet().stream()
                    .map(part -> part.getKey() + " " + String.join(" and ", part.getValue()))
                    .collect(joining(", ")));
        }
        // conda may install a rocm-core of another release than the runtime.
        return ofPrefixes(tree)
                .filter(release ->
                        versions.isEmpty() || release.contains(Identification.majorAndMinor(versions.get(0))))
                .or(() -> versions.stream().findFirst());
    }

    private static Map<String, List<String>> ofParts(Audit audit) {
        Runtimes runtimes = audit.runtimes();
        Map<String, List<String>> parts = new LinkedHashMap<>();
        for (RuntimePart part : RuntimePart.values()) {
            List<String> versions = audit.subject().filesWithInstalled().stream()
                    .filter(file -> LibraryRole.is(part, file.name()) && file.isLoadable())
                    .flatMap(file -> runtimes.version(part, file).stream())
                    .distinct()
                    .toList();
            if (!versions.isEmpty()) {
                parts.put(part.title(), versions);
            }
        }
        return parts;
    }

    private static Optional<String> ofPrefixes(FileTree tree) {
        List<Node> prefixes = new ArrayList<>();
        for (Node directory : tree.find("/opt").map(Node::children).orElse(List.of())) {
            if (directory.name().startsWith("rocm")) {
                prefixes.add(directory);
                directory.children().stream()
                        .filter(node -> node.name().startsWith("core-"))
                        .forEach(prefixes::add);
            }
        }
        prefixes.add(tree.root());
        Set<String> releases = new TreeSet<>();
        for (Node prefix : prefixes) {
            if (prefix.isDirectory() && (prefix.isRoot() || prefix.origin().judged())) {
                Matcher named = PREFIX.matcher(prefix.path());
                tree.text(prefix + "/.info/version")
                        .flatMap(text -> Words.split(text).stream().findFirst())
                        .or(() -> named.matches() ? Optional.of(named.group(1)) : Optional.empty())
                        .ifPresent(releases::add);
            }
        }
        return releases.isEmpty() ? Optional.empty() : Optional.of(String.join(", ", releases));
    }
}
