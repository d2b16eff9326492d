package org.rocmaudit.internal.support.bytes;

import java.nio.ByteBuffer;
import org.rocmaudit.internal.support.BadInputException;
import org.rocmaudit.internal.support.Limit;
import org.rocmaudit.internal.support.Limits;
import org.rocmaudit.internal.support.Names;

/** Reads unsigned fields, magic numbers and strings from a buffer, without moving its position. */
public final class Binary {
    private Binary() {}

    public static int u8(ByteBuffer buffer, int at) {
        return Byte.toUnsignedInt(buffer.get(at));
    }

    public static int u16(ByteBuffer buffer, int at) {
        return Short.toUnsignedInt(buffer.getShort(at));
    }

    public static long u32(ByteBuffer buffer, int at) {
        return Integer.toUnsignedLong(buffer.getInt(at));
    }

    /** Whether the magic number stands at this offset. Each char of it is one byte, as in {@code "\177ELF"}. */
    public static boolean has(ByteBuffer buffer, int at, String magic) {
        if (at + magic.length() > buffer.limit()) {
            return false;
        }
        for (int i = 0; i < magic.length(); i++) {
            if (u8(buffer, at + i) != magic.charAt(i)) {
                return false;
            }
        }
        return true;
    }

    public static String text(ByteBuffer buffer, int at, int length) {
        return Names.decode(buffer.array(), buffer.arrayOffset() + at, length);
    }

    /** The position of the first zero byte from {@code from} up to {@code to}, or -1. */
    public static int indexOfZero(byte[] bytes, int from, int to) {
        for (int at = from; at < to; at++) {
            if (bytes[at] == 0) {
                return at;
            }
        }
        return -1;
    }

    /** The NUL-terminated string at an offset of a string table. It may be 16 times as long as a path. */
    public static String cString(ByteBuffer table, long offset, Limits limits, String what) throws BadInputException {
        if (offset >= 0 && offset < table.limit()) {
            int start = table.arrayOffset() + (int) offset;
            int end = indexOfZero(table.array(), start, table.arrayOffset() + table.limit());
            if (end >= 0) {
                limits.check(Limit.NAME_LENGTH, (end - start) / 16, "a sixteenth of the length of " + what);
                return text(table, (int) offset, end - start);
            }
        }
        throw new BadInputException(
                what + " at byte " + Long.toUnsignedString(offset) + " lies outside its string table");
    }
}
