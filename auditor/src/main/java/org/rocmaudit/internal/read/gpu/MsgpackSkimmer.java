package org.rocmaudit.internal.read.gpu;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import org.rocmaudit.internal.io.BadInputException;
import org.rocmaudit.internal.io.Cursor;

/**
 * Checks that a large MessagePack map is whole without decoding it. The library's own skipping adds a twelfth to the
 * time of a package with a merged Tensile index.
 */
final class MsgpackSkimmer {
    private static final int LONGEST_HEAD = 5;
    private static final int SHORT_STRING = 0xa0;

    private final Cursor data;

    private MsgpackSkimmer(Cursor data) {
        this.data = data;
    }

    /** Passes one map, and says whether it has this key, which must be shorter than 32 bytes. */
    static boolean mapHasKey(Cursor data, String key) throws IOException {
        byte[] wanted = ((char) (SHORT_STRING + key.length()) + key).getBytes(StandardCharsets.ISO_8859_1);
        MsgpackSkimmer skimmer = new MsgpackSkimmer(data);
        boolean found = false;
        for (long left = skimmer.mapSize(); left > 0; left--) {
            found |= data.peek(wanted.length).equals(ByteBuffer.wrap(wanted));
            skimmer.skip(2);
        }
        return found;
    }

    private long mapSize() throws IOException {
        int first = data.take(1, "the map").get() & 0xff;
        if (first >> 4 == 0x8) {
            return first & 0xf;
        }
        if (first != 0xde && first != 0xdf) {
            throw new BadInputException("the data is not a MessagePack map");
        }
        int width = first == 0xde ? 2 : 4;
        return number(data.take(width, "the map").array(), 0, width);
    }

    private void skip(long values) throws IOException {
        long left = values;
        while (left > 0) {
            ByteBuffer view = data.peekSome(LONGEST_HEAD, 1 << 16);
            byte[] bytes = view.array();
            int start = view.arrayOffset();
            int end = start + view.limit();
            if (view.limit() < LONGEST_HEAD) {
                // The padding lets a last short value be read; if it is used, moving on fails.
                bytes = Arrays.copyOf(Arrays.copyOfRange(bytes, start, end), LONGEST_HEAD);
                start = 0;
                end = LONGEST_HEAD;
            }
            long at = start;
            for (; left > 0 && at <= end - LONGEST_HEAD; left--) {
                int first = bytes[(int) at++] & 0xff;
                if (first >= 0xc0 && first < 0xdc) {
                    at += scalarSize(first, bytes, (int) at);
                } else if (first >= 0xdc && first < 0xe0) {
                    int width = first % 2 == 0 ? 2 : 4;
                    left += number(bytes, (int) at, width) * (first < 0xde ? 1 : 2);
                    at += width;
                } else if (first >= SHORT_STRING && first < 0xc0) {
                    at += first & 0x1f;
                } else if (first >= 0x80 && first < SHORT_STRING) {
                    left += (first & 0xf) * (first < 0x90 ? 2L : 1L);
                }
            }
            data.advance(at - start, "a MessagePack value");
        }
    }

    /** The bytes that follow the first one. */
    private static long scalarSize(int first, byte[] bytes, int at) throws BadInputException {
        return switch (first) {
            case 0xc0, 0xc2, 0xc3 -> 0;
            case 0xcc, 0xd0 -> 1;
            case 0xcd, 0xd1 -> 2;
            case 0xca, 0xce, 0xd2 -> 4;
            case 0xcb, 0xcf, 0xd3 -> 8;
            case 0xc4, 0xd9 -> 1 + number(bytes, at, 1);
            case 0xc5, 0xda -> 2 + number(bytes, at, 2);
            case 0xc6, 0xdb -> 4 + number(bytes, at, 4);
            default -> throw new BadInputException("the data is not valid MessagePack of the expected shape");
        };
    }

    private static long number(byte[] bytes, int at, int width) {
        long value = 0;
        for (int i = 0; i < width; i++) {
            value = (value << 8) | (bytes[at + i] & 0xff);
        }
        return value;
    }
}
