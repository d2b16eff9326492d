package org.rocmaudit.internal.support;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.URLDecoder;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharsetDecoder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.Stream;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.input.XmlStreamReader;
import org.rocmaudit.internal.model.text.Words;

/**
 * Converts file names between bytes, strings and paths without loss. A Linux file name need not be UTF-8, so each
 * invalid byte is kept as a lone surrogate (0xff becomes U+DCFF), which no valid text holds.
 */
public final class Names {
    private Names() {}

    public static String decode(byte[] bytes) {
        return decode(bytes, 0, bytes.length);
    }

    public static String decode(byte[] bytes, int offset, int length) {
        String text = new String(bytes, offset, length, UTF_8);
        if (text.indexOf('\ufffd') < 0) {
            return text;
        }
        CharsetDecoder decoder = UTF_8.newDecoder();
        ByteBuffer in = ByteBuffer.wrap(bytes, offset, length);
        CharBuffer out = CharBuffer.allocate(length);
        while (decoder.decode(in, out, true).isError()) {
            out.put((char) (Words.RAW_BYTE | Byte.toUnsignedInt(in.get())));
        }
        return out.flip().toString();
    }

    /** The reverse of {@link #decode}. */
    public static byte[] encode(String text) {
        if (text.codePoints().noneMatch(Words::isRawByte)) {
            return text.getBytes(UTF_8);
        }
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        for (int c : text.codePoints().toArray()) {
            if (Words.isRawByte(c)) {
                bytes.write(c - Words.RAW_BYTE);
            } else {
                bytes.writeBytes(Character.toString(c).getBytes(UTF_8));
            }
        }
        return bytes.toByteArray();
    }

    /** The reverse of {@link #of}. A URI is the only way to give the JDK the exact bytes of a name. */
    public static Path path(String text) {
        if (text.chars().allMatch(c -> c < 0x80)) {
            return Path.of(text);
        }
        Path path = Path.of(text.startsWith("/") ? "/" : "");
        for (String name : Words.fields(text, '/')) {
            if (!name.isEmpty()) {
                URI escaped =
                        URI.create("file:///" + HexFormat.of().withPrefix("%").formatHex(encode(name)));
                path = path.resolve(Path.of(escaped).getFileName());
            }
        }
        return path;
    }

    /**
     * Resolves an entry's absolute path under a directory: {@code /usr/lib} below {@code out} is {@code out/usr/lib}.
     */
    public static Path below(Path top, String entryPath) {
        return top.resolve(path(entryPath.substring(1)));
    }

    /** Decodes the content of a text file: by its byte order mark if it has one, and otherwise as UTF-8. */
    public static String decodeTextFile(byte[] bytes) throws IOException {
        return IOUtils.toString(
                XmlStreamReader.builder().setByteArray(bytes).setLenient(true).get());
    }

    /**
     * Finds the file that a command-line argument means. The JDK replaces an argument's non-UTF-8 bytes with U+FFFD, so
     * this looks for the one file whose name reads the same after that replacement.
     */
    public static Path findArgument(Path typed) {
        Path parent = typed.getParent();
        if (parent == null || !typed.toString().contains("\ufffd") || Files.exists(typed)) {
            return typed;
        }
        String name = typed.getFileName().toString();
        try (Stream<Path> files = Files.list(findArgument(parent))) {
            List<Path> matches = files.filter(
                            file -> file.getFileName().toString().equals(name))
                    .toList();
            return matches.size() == 1 ? matches.get(0) : typed;
        } catch (IOException | UncheckedIOException reportedWhenTheFileIsOpened) {
            return typed;
        }
    }

    /** A path as text, without loss. {@code Path.toString} decodes by the locale, but a URI keeps every byte. */
    public static String of(Path path) {
        String text = path.toString();
        if (text.chars().allMatch(c -> c < 0x80 && c != '?')) {
            return text;
        }
        String raw = Path.of("/").resolve(path).toUri().getRawPath().replace("+", "%2B");
        String decoded = decode(URLDecoder.decode(raw, ISO_8859_1).getBytes(ISO_8859_1));
        return decoded.substring(path.isAbsolute() ? 0 : 1, decoded.length() - (decoded.endsWith("/") ? 1 : 0));
    }
}
