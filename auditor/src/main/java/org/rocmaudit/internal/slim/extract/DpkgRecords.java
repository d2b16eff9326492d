package org.rocmaudit.internal.slim.extract;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.ToLongFunction;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.rocmaudit.internal.input.place.Ownership;
import org.rocmaudit.internal.model.facts.Entry;
import org.rocmaudit.internal.model.facts.FileFacts;
import org.rocmaudit.internal.model.facts.Node;
import org.rocmaudit.internal.model.facts.PackageInfo;
import org.rocmaudit.internal.model.facts.Packing;
import org.rocmaudit.internal.model.facts.RocmField;
import org.rocmaudit.internal.model.subject.Subject;
import org.rocmaudit.internal.model.target.GpuTarget;
import org.rocmaudit.internal.model.text.Words;
import org.rocmaudit.internal.slim.needs.TargetFiles;
import org.rocmaudit.internal.slim.thin.Thinning;

/** Corrects dpkg's database to match the result: checksums, installed sizes and declared targets. */
final class DpkgRecords {
    private static final Pattern FIELD =
            Pattern.compile("(?im)^(" + String.join("|", RocmField.NAMES) + "):(.*(?:\\n[ \\t].*)*)\\n?");
    private static final Pattern PACKAGE = Pattern.compile("(?im)^Package: *(\\S+)");
    private static final Pattern ARCHITECTURE = Pattern.compile("(?im)^Architecture: *(\\S+)");
    private static final Pattern SIZE = Pattern.compile("(?im)^(Installed-Size:[ \\t]*)([0-9]{1,15})\\b");
    private static final List<String> IDENTIFYING_FIELDS =
            List.of("Priority", "Section", "Maintainer", "Architecture", "Multi-Arch", "Source", "Version", "Homepage");
    private static final int MD5_DIGITS = 32;

    private final TargetFiles targets;
    private final boolean thins;
    private final Set<Built> stillBuilt = new HashSet<>();
    /** The KiB by which each package has shrunk, by NAME:ARCHITECTURE. */
    private final Map<String, Long> saved = new HashMap<>();

    private record Built(String packageName, String processor) {}

    /** {@code whole} is the input before --without. All other files must have been written. */
    DpkgRecords(Subject whole, ListedFiles files, Map<Node, FileFacts> rewritten, Thinning thinning) {
        targets = thinning.targets();
        thins = thinning.thin();
        Map<String, FileFacts> newFacts = new HashMap<>();
        rewritten.forEach((file, facts) -> newFacts.put(file.path(), facts));
        Ownership ownership = new Ownership(whole, whole.tree().nodes());
        IdentityHashMap<PackageInfo, List<Node>> byOwner = new IdentityHashMap<>();
        for (Node file : whole.tree().nodes()) {
            ownership
                    .of(file)
                    .ifPresent(owner -> byOwner.computeIfAbsent(owner, key -> new ArrayList<>())
                            .add(file));
        }
        byOwner.forEach((owner, owned) -> {
            List<Node> left =
                    owned.stream().filter(file -> !files.isLeftOut(file.path())).toList();
            long before = installedSize(owned, file -> file.entry().size());
            long after = installedSize(
                    left,
                    file -> files.newSums(file.path())
                            .map(ListedFiles.Sums::size)
                            .orElse(file.entry().size()));
            saved.put(owner.name() + ":" + owner.field("Architecture").orElse(""), before - after);
            for (Node file : left) {
                TargetFiles.codeOf(newFacts.getOrDefault(file.path(), file.facts()), Packing::countsAsBuilt)
                        .forEach(code -> stillBuilt.add(
                                new Built(owner.name(), code.target().processor())));
            }
        });
    }

    /** As dpkg-gencontrol counts: each file rounded up to KiB, hard links once, and 1 for anything else. */
    private static long installedSize(List<Node> files, ToLongFunction<Node> bytes) {
        Set<Entry> counted = Collections.newSetFromMap(new IdentityHashMap<>());
        return files.stream()
                .filter(file -> counted.add(file.entry()))
                .mapToLong(file -> file.isFile() ? (bytes.applyAsLong(file) + 1023) / 1024 : 1)
                .sum();
    }

    /**
     * A package's file for status.d, from which scanners learn what an image without dpkg holds. It only identifies the
     * package, whose dependencies and GPU targets may be untrue of the files that were taken.
     */
    static String statusFile(PackageInfo info) {
        StringBuilder text = new StringBuilder(field("Package", info.name()) + "Status: install ok installed\n");
        IDENTIFYING_FIELDS.forEach(name -> info.field(name).ifPresent(value -> text.append(field(name, value))));
        return text.toString();
    }

    private static String field(String name, String value) {
        return name + ": " + String.join(" ", Words.split(value)) + "\n";
    }

    static String correctedChecksums(String text, ListedFiles files) {
        return ListedFiles.correctLines(text, line -> {
            String rest = line.substring(Math.min(MD5_DIGITS, line.length()));
            String path = "/" + rest.strip();
            return files.isLeftOut(path)
                    ? Optional.empty()
                    : Optional.of(
                            files.newSums(path).map(sums -> sums.md5() + rest).orElse(line));
        });
    }

    String correctedStatus(String status) {
        return Stream.of(status.split("(?<=\n\n)", -1))
                .map(this::correctedStanza)
                .collect(Collectors.joining());
    }

    private String correctedStanza(String stanza) {
        String name = valueOf(PACKAGE, stanza);
        // The saving is subtracted, since the stated size may count files that the image never had.
        long less = saved.getOrDefault(name + ":" + valueOf(ARCHITECTURE, stanza), 0L);
        String sized = less == 0
                ? stanza
                : SIZE.matcher(stanza)
                        .replaceFirst(size -> size.group(1) + Math.max(0, Long.parseLong(size.group(2)) - less));
        return thins
                ? FIELD.matcher(sized).replaceAll(field -> Matcher.quoteReplacement(correctedTargets(field, name)))
                : sized;
    }

    private static String valueOf(Pattern field, String stanza) {
        Matcher line = field.matcher(stanza);
        return line.find() ? line.group(1) : "";
    }

    /** A field keeps the wanted targets, and any other for which a file that stayed whole still has code. */
    private String correctedTargets(MatchResult field, String packageName) {
        List<String> declared = Words.split(field.group(2), ",;");
        List<String> left = declared.stream()
                .filter(word -> GpuTarget.parse(word)
                        .filter(GpuTarget::isAmd)
                        .map(target -> targets.serves(target)
                                || stillBuilt.contains(new Built(packageName, target.processor())))
                        .orElse(true))
                .toList();
        if (left.equals(declared)) {
            return field.group();
        }
        return left.isEmpty() ? "" : field.group(1) + ": " + Words.spaced(left) + "\n";
    }
}
