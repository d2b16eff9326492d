package org.rocmaudit.internal.support.bytes;

import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import java.util.regex.Pattern;
import org.rocmaudit.internal.support.BadInputException;

/** A content digest as OCI writes it: {@code sha256:HEX}. */
public record Digest(String algorithm, String hex) {
    private static final Pattern SYNTAX =
            Pattern.compile("sha256:[0-9a-f]{64}|sha512:[0-9a-f]{128}|sha1:[0-9a-f]{40}|md5:[0-9a-f]{32}");

    public static Digest parse(String text) throws BadInputException {
        if (!SYNTAX.matcher(text).matches()) {
            throw new BadInputException("'" + text + "' is not a digest");
        }
        return new Digest(text.substring(0, text.indexOf(':')), text.substring(text.indexOf(':') + 1));
    }

    public static Digest of(String algorithm, byte[] content) {
        return new Digest(algorithm, HexFormat.of().formatHex(engine(algorithm).digest(content)));
    }

    /** The digest of all that the engine was given. */
    public static Digest finish(String algorithm, MessageDigest engine) {
        return new Digest(algorithm, HexFormat.of().formatHex(engine.digest()));
    }

    public static Digest sha256(byte[] content) {
        return of("sha256", content);
    }

    public static MessageDigest engine(String algorithm) {
        try {
            return MessageDigest.getInstance(algorithm.replace("sha", "SHA-"));
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException(e);
        }
    }

    public void verify(byte[] content) throws BadInputException {
        verify(of(algorithm, content));
    }

    public void verify(Digest actual) throws BadInputException {
        if (!equals(actual)) {
            throw new BadInputException("wrong checksum: expected " + this + ", found " + actual);
        }
    }

    @Override
    public String toString() {
        return algorithm + ":" + hex;
    }
}
