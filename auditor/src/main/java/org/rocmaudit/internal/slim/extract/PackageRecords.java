package org.rocmaudit.internal.slim.extract;

import java.io.IOException;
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
import org.rocmaudit.internal.input.place.Ownership;
import org.rocmaudit.internal.model.facts.FileFacts;
import org.rocmaudit.internal.model.facts.FileTree;
import org.rocmaudit.internal.model.facts.Node;
import org.rocmaudit.internal.model.facts.PackageInfo;
import org.rocmaudit.internal.model.facts.Packing;
import org.rocmaudit.internal.model.facts.PosixPath;
import org.rocmaudit.internal.model.facts.RocmField;
import org.rocmaudit.internal.model.subject.Subject;
import org.rocmaudit.internal.model.target.GpuTarget;
import org.rocmaudit.internal.model.text.Words;
import org.rocmaudit.internal.slim.needs.TargetFiles;
import org.rocmaudit.internal.slim.thin.Thinning;
import org.rocmaudit.internal.slim.write.WheelSink;
import org.rocmaudit.internal.support.bytes.Bytes;
import org.rocmaudit.internal.support.bytes.Cursor;
import org.rocmaudit.internal.support.bytes.Digest;

/** Corrects dpkg's and pip's records to match the result: file lists, checksums and declared targets. */
final class PackageRecords {
    private static final Pattern STATUS = Pattern.compile("/var/lib/dpkg/status(\\.d/[^/]+(?<!\\.md5sums))?");
    private static final Pattern FIELD =
            Pattern.compile("(?im)^(" + String.join("|", RocmField.NAMES) + "):(.*(?:\\n[ \\t].*)*)\\n?");
    private static final Pattern PACKAGE = Pattern.compile("(?im)^Package: *(\\S+)");
    /** A row of a wheel's RECORD: a quote, the path, and ",checksum,size". */
    private static final Pattern RECORD_LINE = Pattern.compile("(\"?)(.*)\\1(,[^,]*,[^,]*)");
    /** The directories that are merged into the top of the wheel. */
    private static final Pattern MERGED = Pattern.compile("^(\"?)[^/]+\\.data/(?:purelib|platlib)/");

    private static final List<String> IDENTIFYING_FIELDS =
            List.of("Priority", "Section", "Maintainer", "Architecture", "Multi-Arch", "Source", "Version", "Homepage");
    private static final int MD5_DIGITS = 32;

    private final Subject subject;
    private final Set<Node> kept;
    private final Thinning thinning;
    private final boolean needsSums;
    private final Map<Node, Sums> sums = new HashMap<>();

    private record Sums(String md5, String wheelColumns) {}

    private record Built(String packageName, String processor) {}

    PackageRecords(Subject subject, Set<Node> kept, Thinning thinning) {
        this.subject = subject;
        this.kept = kept;
        this.thinning = thinning;
        needsSums = kept.stream()
                .anyMatch(
                        file -> file.name().endsWith(".md5sums") || file.name().equals("RECORD"));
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

    static boolean isRecord(Node file) {
        String path = file.path();
        return STATUS.matcher(path).matches()
                || path.endsWith(".dist-info/RECORD")
                || (path.startsWith("/var/lib/dpkg/") && (path.endsWith(".list") || path.endsWith(".md5sums")));
    }

    void takeChecksums(List<Node> names, Bytes content) throws IOException {
        if (needsSums) {
            MessageDigest md5 = Digest.engine("md5");
            MessageDigest sha256 = Digest.engine("sha256");
            new DigestInputStream(new DigestInputStream(Cursor.over(content), md5), sha256)
                    .transferTo(OutputStream.nullOutputStream());
            Sums taken = new Sums(
                    HexFormat.of().formatHex(md5.digest()), WheelSink.recordFields(sha256.digest(), content.size()));
            names.forEach(name -> sums.put(name, taken));
        }
    }

    String updated(Node record, String text, Map<Node, FileFacts> rewritten) {
        if (STATUS.matcher(record.path()).matches()) {
            return thinning.thin() ? withTrueFields(text, rewritten) : text;
        }
        List<String> lines =
                text.lines().flatMap(line -> updatedLine(record, line).stream()).toList();
        return lines.equals(text.lines().toList())
                ? text
                : lines.stream().map(line -> line + "\n").collect(Collectors.joining());
    }

    /** The corrected line; empty if its file was left out. */
    private Optional<String> updatedLine(Node record, String line) {
        if (record.name().endsWith(".list")) {
            return lineFor(line, line, newSums -> line);
        }
        if (record.name().endsWith(".md5sums")) {
            String rest = line.substring(Math.min(MD5_DIGITS, line.length()));
            return lineFor("/" + rest.strip(), line, newSums -> newSums.md5() + rest);
        }
        String installed = MERGED.matcher(line).replaceFirst("$1");
        Matcher row = RECORD_LINE.matcher(installed);
        if (!row.matches()) {
            return Optional.of(line);
        }
        String path = record.parent().parent() + "/" + row.group(2);
        return lineFor(path, installed, newSums -> installed.substring(0, row.start(3)) + newSums.wheelColumns());
    }

    private Optional<String> lineFor(String path, String line, Function<Sums, String> withNewSums) {
        FileTree tree = subject.tree();
        Node file = tree.findEntry(path).or(() -> rewrittenAt(path)).orElse(null);
        boolean isLeftOut = file == null
                ? tree.wasPruned(tree.resolve(path).absent())
                : !kept.contains(file) && !file.isDirectory();
        if (isLeftOut) {
            return Optional.empty();
        }
        Sums newSums = sums.get(file);
        return Optional.of(newSums == null ? line : withNewSums.apply(newSums));
    }

    /** A wheel's scripts and data are installed elsewhere than RECORD says, so they are found by their shipped path. */
    private Optional<Node> rewrittenAt(String path) {
        return sums.keySet().stream()
                .filter(file -> file.shippedPath().equals(PosixPath.clean(path)))
                .findFirst();
    }

    /** A field keeps the wanted targets, and any other for which a file that stayed whole still has code. */
    private String withTrueFields(String status, Map<Node, FileFacts> rewritten) {
        Ownership ownership = new Ownership(subject);
        Set<Built> stillBuilt = new HashSet<>();
        for (Node file : kept) {
            PackageInfo owner = ownership.of(file).orElse(null);
            if (owner != null) {
                TargetFiles.codeOf(rewritten.getOrDefault(file, file.facts()), Packing::countsAsBuilt)
                        .forEach(code -> stillBuilt.add(
                                new Built(owner.name(), code.target().processor())));
            }
        }
        return Stream.of(status.split("(?<=\n\n)", -1))
                .map(stanza -> withTrueField(stanza, stillBuilt))
                .collect(Collectors.joining());
    }

    private String withTrueField(String stanza, Set<Built> stillBuilt) {
        Matcher packageLine = PACKAGE.matcher(stanza);
        String name = packageLine.find() ? packageLine.group(1) : "";
        return FIELD.matcher(stanza).replaceAll(field -> {
            List<String> left = Words.split(field.group(2), ",;").stream()
                    .filter(word -> GpuTarget.parse(word)
                            .filter(GpuTarget::isAmd)
                            .map(target -> thinning.targets().serves(target)
                                    || stillBuilt.contains(new Built(name, target.processor())))
                            .orElse(true))
                    .toList();
            return left.isEmpty() ? "" : Matcher.quoteReplacement(field.group(1) + ": " + Words.spaced(left) + "\n");
        });
    }
}
