package org.rocmaudit.internal.input.gpu;

import java.io.IOException;
import java.io.InputStream;
import org.msgpack.core.MessagePack;
import org.msgpack.core.MessagePackException;
import org.msgpack.core.MessageUnpacker;
import org.rocmaudit.internal.support.BadInputException;

/** Opens MessagePack data, and turns the library's unchecked exceptions into bad input. */
final class Msgpack {
    private static final int LONGEST_STRING = 1 << 16;
    private static final MessagePack.UnpackerConfig CONFIG;

    static {
        // The library is quicker with sun.misc.Unsafe, but from Java 24 on that prints a warning.
        System.setProperty(
                "msgpack.universal-buffer", String.valueOf(Runtime.version().feature() >= 24));
        CONFIG = new MessagePack.UnpackerConfig()
                .withBufferSize(2048)
                .withStringSizeLimit(LONGEST_STRING)
                .withStringDecoderBufferSize(256);
    }

    private Msgpack() {}

    /** Reads something from MessagePack data. */
    @FunctionalInterface
    interface Unpacking<T> {
        T from(MessageUnpacker data) throws IOException;
    }

    /** Reads or skips the value that follows one key of a map. */
    @FunctionalInterface
    interface KeyReader {
        void read(String key) throws IOException;
    }

    /** Uses a small buffer, since the bytes after a note are often not needed. */
    static <T> T read(InputStream in, String what, Unpacking<T> unpacking) throws IOException {
        return read(CONFIG, in, what, unpacking);
    }

    static <T> T readLarge(InputStream in, String what, Unpacking<T> unpacking) throws IOException {
        return read(CONFIG.withBufferSize(1 << 16), in, what, unpacking);
    }

    private static <T> T read(MessagePack.UnpackerConfig config, InputStream in, String what, Unpacking<T> unpacking)
            throws IOException {
        try (MessageUnpacker data = config.newUnpacker(in)) {
            return unpacking.from(data);
        } catch (MessagePackException | IndexOutOfBoundsException | IllegalArgumentException e) {
            throw new BadInputException(what + " is not valid MessagePack of the expected shape");
        }
    }

    /** The bytes of a string, which are several times quicker to get than the decoded text. */
    static byte[] rawString(MessageUnpacker data) throws IOException {
        int length = data.unpackRawStringHeader();
        if (length > LONGEST_STRING) {
            throw new BadInputException("a MessagePack string has " + length + " bytes");
        }
        return data.readPayload(length);
    }

    static void readMap(MessageUnpacker data, KeyReader reader) throws IOException {
        for (int left = data.unpackMapHeader(); left > 0; left--) {
            reader.read(data.unpackString());
        }
    }
}
