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
import org.rocmaudit.internal.judge.Audit;
import org.rocmaudit.internal.judge.kernels.runtime.Identification;
import org.rocmaudit.internal.judge.kernels.runtime.Runtimes;
import org.rocmaudit.internal.model.facts.FileTree;
import org.rocmaudit.internal.model.facts.Node;
import org.rocmaudit.internal.model.target.RuntimePart;
import org.rocmaudit.internal.model.text.Words;

/** The ROCm release of a subject's own files: that of its prefix, or of each runtime part where those differ. */
public final class RocmRelease {
    private static final Pattern PREFIX = Pattern.compile("/opt/rocm(?:-|/core-)([0-9]+(?:\\.[0-9]+)+)");

    private RocmRelease() {}

    public static Optional<String> of(Audit audit) {
        Map<String, List<String>> parts = ofParts(audit);
        List<String> versions = parts.values().stream().flatMap(List::stream).toList();
        if (versions.stream().map(Identification::majorAndMinor).distinct().count() > 1) {
            return Optional.of(parts.entrySet().stream()
                    .map(part -> part.getKey() + " " + String.join(" and ", part.getValue()))
                    .collect(joining(", ")));
        }
        // conda may install a rocm-core of another release than the runtime.
        return ofPrefixes(audit.subject().tree())
                .filter(release ->
                        versions.isEmpty() || release.contains(Identification.majorAndMinor(versions.get(0))))
                .or(() -> versions.stream().findFirst());
    }

    /** The releases of HIP, ROCr and comgr, as far as they can be told. */
    public static Map<String, List<String>> ofParts(Audit audit) {
        Runtimes runtimes = audit.runtimes();
        Map<String, List<String>> parts = new LinkedHashMap<>();
        for (RuntimePart part : RuntimePart.values()) {
            List<String> versions = runtimes.files(part).stream()
                    .filter(file -> file.origin().judged())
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
        for (Node vendor : tree.find("/opt").map(Node::children).orElse(List.of())) {
            if (vendor.name().startsWith("rocm")) {
                prefixes.add(vendor);
                vendor.children().stream()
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
