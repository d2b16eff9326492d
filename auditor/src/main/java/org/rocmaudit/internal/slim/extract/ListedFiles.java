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
import org.rocmaudit.internal.model.facts.FileTree;
import org.rocmaudit.internal.model.facts.Node;
import org.rocmaudit.internal.model.facts.PosixPath;
import org.rocmaudit.internal.model.subject.Subject;
import org.rocmaudit.internal.support.bytes.Bytes;
import org.rocmaudit.internal.support.bytes.Cursor;
import org.rocmaudit.internal.support.bytes.Digest;

/** Tells what has become of the files that a package's record lists. */
final class ListedFiles {
    private final FileTree whole;
    private final Set<String> kept;
    private final Map<String, Sums> rewritten = new HashMap<>();
    /** A wheel's scripts and data are installed elsewhere than its RECORD says. */
    private final Map<String, Node> byPathInWheel = new HashMap<>();

    /** The checksums, in hexadecimal, and the size of a file's new content. */
    record Sums(String md5, String sha256, long size) {}

    /** {@code whole} is the input before --without, and {@code kept} has the paths of the result. */
    ListedFiles(Subject whole, Set<String> kept) {
        this.whole = whole.tree();
        this.kept = new HashSet<>(kept);
        for (Node node : whole.surroundings().wheel() == null ? List.<Node>of() : whole.files()) {
            if (node.isFile() && node.path().contains("/" + FileTree.PIP_PREFIX + "/")) {
                byPathInWheel.put(node.shippedPath(), node);
            }
        }
    }

    void noteRewritten(List<Node> names, Bytes content) throws IOException {
        MessageDigest md5 = Digest.engine("md5");
        MessageDigest sha256 = Digest.engine("sha256");
        new DigestInputStream(new DigestInputStream(Cursor.over(content), md5), sha256)
                .transferTo(OutputStream.nullOutputStream());
        HexFormat hex = HexFormat.of();
        Sums sums = new Sums(hex.formatHex(md5.digest()), hex.formatHex(sha256.digest()), content.size());
        names.forEach(name -> rewritten.put(name.path(), sums));
    }

    void noteDropped(String path) {
        kept.remove(path);
    }

    /** A file that the input lacked too is not left out, so its line stays. */
    boolean isLeftOut(String path) {
        return find(path)
                .filter(node -> node.origin().judged() && !node.isRoot() && !kept.contains(node.path()))
                .isPresent();
    }

    /** Empty unless the file was rewritten. */
    Optional<Sums> newSums(String path) {
        return find(path).map(node -> rewritten.get(node.path()));
    }

    private Optional<Node> find(String path) {
        return whole.findEntry(path).or(() -> Optional.ofNullable(byPathInWheel.get(PosixPath.clean(path))));
    }

    /** Corrects a list that has a bare path on each line, counted from {@code top}. */
    String withoutLeftOut(String list, String top) {
        return correctLines(list, line -> isLeftOut(top + "/" + line) ? Optional.empty() : Optional.of(line));
    }

    /** Replaces each line, or drops it where the correction is empty. Each line keeps its ending. */
    static String correctLines(String text, Function<String, Optional<String>> correction) {
        StringBuilder result = new StringBuilder();
        for (String whole : text.split("(?<=\n)", -1)) {
            int ending = whole.endsWith("\r\n") ? 2 : whole.endsWith("\n") ? 1 : 0;
            String line = whole.substring(0, whole.length() - ending);
            Optional<String> corrected = line.isEmpty() ? Optional.of(line) : correction.apply(line);
            corrected.ifPresent(each -> result.append(each).append(whole, line.length(), whole.length()));
        }
        return result.toString();
    }
}
