package org.rocmaudit.internal.slim.extract;

import java.util.Base64;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The RECORD of a wheel or of an installed Python distribution, which has a row for each file. */
final class PipRecord {
    static final String SIGNATURE = ".*\\.dist-info/RECORD\\.(jws|p7s)";

    private static final Pattern ROW = Pattern.compile("(\"?)(.*)\\1,([^,]*),([^,]*)");
    private static final String SHA256 = "sha256=";

    private PipRecord() {}

    /** The hash and the size may be empty. */
    record Row(String path, String hash, String size) {
        static Row of(String path, byte[] sha256, long size) {
            return new Row(
                    path, SHA256 + Base64.getUrlEncoder().withoutPadding().encodeToString(sha256), Long.toString(size));
        }

        Row movedTo(String newPath) {
            return new Row(newPath, hash, size);
        }

        /** A hash of another algorithm cannot be compared. The size then tells, as a rewritten file has a new one. */
        boolean agreesWith(Row actual) {
            boolean isComparable = hash.isEmpty() || hash.startsWith(SHA256);
            return size.equals(actual.size()) && (!isComparable || hash.equals(actual.hash()));
        }

        String asLine() {
            String field = path.matches("(?s).*[\",\r\n].*") ? "\"" + path.replace("\"", "\"\"") + "\"" : path;
            return field + "," + hash + "," + size;
        }
    }

    static boolean isSignature(String path) {
        return path.matches(SIGNATURE);
    }

    /** Replaces each row, or drops it where the correction is empty. A row that stays the same keeps its spelling. */
    static String corrected(String text, Function<Row, Optional<Row>> correction) {
        return ListedFiles.correctLines(text, line -> {
            Matcher fields = ROW.matcher(line);
            if (!fields.matches()) {
                return Optional.of(line);
            }
            String path = fields.group(1).isEmpty()
                    ? fields.group(2)
                    : fields.group(2).replace("\"\"", "\"");
            Row old = new Row(path, fields.group(3), fields.group(4));
            return correction.apply(old).map(row -> row.equals(old) ? line : row.asLine());
        });
    }

    /** A RECORD that has changed loses its signatures, and so their rows. {@code ownPath} is as a row would give it. */
    static String withoutSignatures(String text, String ownPath) {
        return corrected(
                text,
                row -> isSignature(row.path()) && row.path().startsWith(ownPath) ? Optional.empty() : Optional.of(row));
    }
}
