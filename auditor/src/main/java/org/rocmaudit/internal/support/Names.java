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

/** Turns bytes into names and back. A byte that is not UTF-8 becomes a lone surrogate, which no valid text holds. */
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
        text.codePoints()
                .forEach(c -> bytes.writeBytes(
                        Words.isRawByte(c)
                                ? new byte[] {(byte) c}
                                : Character.toString(c).getBytes(UTF_8)));
        return bytes.toByteArray();
    }

    /** The path with just the bytes that {@link #of} turned into this text. */
    public static Path path(String text) {
        if (text.chars().allMatch(c -> c < 0x80)) {
            return Path.of(text);
        }
        Path path = Path.of(text.startsWith("/") ? "/" : "");
        for (String name : Words.fields(text, '/')) {
            if (!name.isEmpty()) {
                path = path.resolve(Path.of(URI.create(
                                "file:///" + HexFormat.of().withPrefix("%").formatHex(encode(name))))
                        .getFileName());
            }
        }
        return path;
    }

    /** The place of an entry's path in a directory. */
    public static Path below(Path top, String entryPath) {
        return top.resolve(path(entryPath.substring(1)));
    }

    /** A text file as people save it: a byte order mark gives its encoding, and without one it is UTF-8. */
    public static String ofTextFile(byte[] bytes) throws IOException {
        return IOUtils.toString(
                XmlStreamReader.builder().setByteArray(bytes).setLenient(true).get());
    }

    /** The JDK loses the bytes of an argument that are not UTF-8, so such a file is looked up by what is left of its name. */
    public static Path find(Path typed) {
        Path parent = typed.getParent();
        if (parent == null || !typed.toString().contains("\ufffd") || Files.exists(typed)) {
            return typed;
        }
        try (Stream<Path> files = Files.list(find(parent))) {
            List<Path> matches = files.filter(file -> file.getFileName()
                            .toString()
                            .equals(typed.getFileName().toString()))
                    .toList();
            return matches.size() == 1 ? matches.get(0) : typed;
        } catch (IOException | UncheckedIOException reportedWhenTheFileIsOpened) {
            return typed;
        }
    }

    /** The JDK decodes file names by the locale and loses bytes on the way; only a URI keeps them. */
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
