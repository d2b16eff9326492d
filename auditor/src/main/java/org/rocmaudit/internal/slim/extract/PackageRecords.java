package org.rocmaudit.internal.slim.extract;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.security.DigestInputStream;
import java.security.MessageDigest;
import java.util.HashMap;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.rocmaudit.internal.input.Placement;
import org.rocmaudit.internal.input.place.Ownership;
import org.rocmaudit.internal.model.facts.FileFacts;
import org.rocmaudit.internal.model.facts.Node;
import org.rocmaudit.internal.model.facts.PosixPath;
import org.rocmaudit.internal.model.facts.RocmField;
import org.rocmaudit.internal.model.subject.Subject;
import org.rocmaudit.internal.model.target.GpuTarget;
import org.rocmaudit.internal.model.text.Words;
import org.rocmaudit.internal.slim.thin.Thinning;
import org.rocmaudit.internal.slim.write.WheelSink;
import org.rocmaudit.internal.support.bytes.Bytes;
import org.rocmaudit.internal.support.bytes.Cursor;
import org.rocmaudit.internal.support.bytes.Digest;

/** Keeps dpkg's and pip's records true in a result: its files, their sums, and the declared targets. */
final class PackageRecords {
    private static final Pattern STATUS = Pattern.compile("/var/lib/dpkg/status(\\.d/[^/]+(?<!\\.md5sums))?");
    private static final Pattern FIELD =
            Pattern.compile("(?im)^(" + String.join("|", RocmField.NAMES) + "):(.*(?:\\n[ \\t].*)*)\\n?");
    private static final Pattern PACKAGE = Pattern.compile("(?im)^Package: *(\\S+)");
    private static final Pattern RECORD_LINE = Pattern.compile("(\"?)(.*)\\1(,[^,]*,[^,]*)");
    private static final Pattern MERGED = Pattern.compile("^(\"?)[^/]+\\.data/(?:purelib|platlib)/");
    private static final String DPKG = "/var/lib/dpkg/";
    private static final int MD5_DIGITS = 32;

    private final Subject subject;
    private final Set<Node> kept;
    private final Thinning thinning;
    private final boolean needsSums;
    private final Map<Node, Sums> sums = new HashMap<>();

    private record Sums(String md5, String forRecord) {}

    PackageRecords(Subject subject, Set<Node> kept, Thinning thinning) {
        this.subject = subject;
        this.kept = kept;
        this.thinning = thinning;
        needsSums = kept.stream()
                .anyMatch(
                        file -> file.name().endsWith(".md5sums") || file.name().equals("RECORD"));
    }

    boolean includes(Node file) {
        String path = file.path();
        return STATUS.matcher(path).matches()
                || path.endsWith(".dist-info/RECORD")
                || (path.startsWith(DPKG) && (path.endsWith(".list") || path.endsWith(".md5sums")));
    }

    /** Takes the sums of a rewritten file, and opens it. */
    InputStream noting(List<Node> names, Bytes content) throws IOException {
        if (needsSums) {
            MessageDigest md5 = Digest.engine("md5");
            MessageDigest sha256 = Digest.engine("sha256");
            new DigestInputStream(new DigestInputStream(Cursor.over(content), md5), sha256)
                    .transferTo(OutputStream.nullOutputStream());
            Sums taken = new Sums(
                    HexFormat.of().formatHex(md5.digest()), WheelSink.describe(sha256.digest(), content.size()));
            names.forEach(name -> sums.put(name, taken));
        }
        return Cursor.over(content);
    }

    String updated(Node record, String text, Map<Node, FileFacts> rewritten) {
        if (STATUS.matcher(record.path()).matches()) {
            return thinning.thin() ? withTrueFields(text, rewritten) : text;
        }
        List<String> lines =
                text.lines().flatMap(line -> updated(record, line).stream()).toList();
        return lines.equals(text.lines().toList())
                ? text
                : lines.stream().map(line -> line + "\n").collect(Collectors.joining());
    }

    /** Empty for a file that was left out. */
    private Optional<String> updated(Node record, String line) {
        if (record.name().endsWith(".list")) {
            return about(line, line, any -> line);
        }
        if (record.name().endsWith(".md5sums")) {
            String rest = line.substring(Math.min(MD5_DIGITS, line.length()));
            return about("/" + rest.strip(), line, taken -> taken.md5() + rest);
        }
        String installed = MERGED.matcher(line).replaceFirst("$1");
        Matcher row = RECORD_LINE.matcher(installed);
        return row.matches()
                ? about(
                        record.parent().parent() + "/" + row.group(2),
                        installed,
                        taken -> installed.substring(0, row.start(3)) + taken.forRecord())
                : Optional.of(line);
    }

    private Optional<String> about(String path, String line, Function<Sums, String> changed) {
        Node file = subject.tree().findEntry(path).or(() -> rewrittenAt(path)).orElse(null);
        if (file == null) {
            return Optional.of(line)
                    .filter(any -> !subject.tree()
                            .removals()
                            .getOrDefault(subject.tree().resolve(path).absent(), "")
                            .startsWith(Placement.PRUNED_BY));
        }
        Sums taken = sums.get(file);
        return Optional.of(taken == null ? line : changed.apply(taken))
                .filter(any -> kept.contains(file) || file.isDirectory());
    }

    /** A wheel's scripts and data are not where it lists them. */
    private Optional<Node> rewrittenAt(String path) {
        return sums.keySet().stream()
                .filter(file -> file.shippedPath().equals(PosixPath.clean(path)))
                .findFirst();
    }

    /** A field keeps the wanted targets, and any other for which a file that stayed whole still has code. */
    private String withTrueFields(String status, Map<Node, FileFacts> rewritten) {
        Ownership ownership = new Ownership(subject);
        Set<String> stillBuilt = new HashSet<>();
        for (Node file : kept) {
            ownership
                    .of(file)
                    .ifPresent(owner -> rewritten.getOrDefault(file, file.facts()).code().stream()
                            .filter(group -> group.packing().countsAsBuilt())
                            .flatMap(group -> group.entries().stream())
                            .forEach(code -> stillBuilt.add(
                                    owner.name() + " " + code.target().processor())));
        }
        return Stream.of(status.split("(?<=\n\n)", -1))
                .map(stanza -> withTrueField(stanza, stillBuilt))
                .collect(Collectors.joining());
    }

    private String withTrueField(String stanza, Set<String> stillBuilt) {
        String name = PACKAGE.matcher(stanza)
                .results()
                .map(found -> found.group(1))
                .findFirst()
                .orElse("");
        return FIELD.matcher(stanza).replaceAll(field -> {
            List<String> left = Words.split(field.group(2), ",;").stream()
                    .filter(word -> GpuTarget.parse(word)
                            .filter(GpuTarget::isAmd)
                            .map(target -> thinning.targets().serves(target)
                                    || stillBuilt.contains(name + " " + target.processor()))
                            .orElse(true))
                    .toList();
            return left.isEmpty() ? "" : Matcher.quoteReplacement(field.group(1) + ": " + Words.spaced(left) + "\n");
        });
    }
}
