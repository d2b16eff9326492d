package org.rocmaudit.internal.input.scan;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import org.rocmaudit.internal.support.BadInputException;
import org.rocmaudit.internal.support.Limit;
import org.rocmaudit.internal.support.Limits;
import org.rocmaudit.internal.support.Names;
import org.rocmaudit.internal.support.bytes.Binary;
import org.rocmaudit.internal.support.bytes.Cursor;

/** Reads ar archives, with GNU and BSD long names. Unlike Commons Compress's reader, it seeks past unread content. */
public final class ArReader {
    public static final String MAGIC = "!<arch>\n";

    private static final int HEADER = 60;

    private ArReader() {}

    /** Receives each member, and may leave its content unread. */
    @FunctionalInterface
    public interface Visitor {
        void member(String name, Cursor content) throws IOException;
    }

    public static boolean isPackage(ByteBuffer head) {
        return Binary.has(head, 0, MAGIC + "debian-binary");
    }

    public static void read(Cursor archive, Limits limits, Visitor visitor) throws IOException {
        archive.advance(MAGIC.length(), "the ar magic");
        String longNames = "";
        long lastIndexed = 0;
        while (!archive.atEnd()) {
            ByteBuffer header = archive.take(HEADER, "an ar member header");
            String name = Binary.text(header, 0, 16).strip();
            if (!Binary.has(header, 58, "`\n")) {
                throw new BadInputException(
                        "the ar member header at byte " + (archive.position() - HEADER) + " is damaged");
            }
            long size = number(Binary.text(header, 48, 10));
            try {
                if (size > archive.remaining()) {
                    throw new BadInputException(
                            "truncated: " + archive.remaining() + " of its " + size + " bytes are there");
                }
                Cursor content = archive.slice(size, "the member");
                if (name.equals("//")) {
                    longNames = Names.decode(limits.readAll(content, "the name table"));
                } else if (name.equals("/") || name.equals("/SYM64/")) {
                    // Only the first symbol index is read: Windows libraries have a second one of another layout.
                    if (lastIndexed == 0) {
                        lastIndexed = lastIndexedMember(content, name.equals("/") ? 4 : 8);
                    }
                } else {
                    name = fullName(name, longNames, content, limits);
                    visitor.member(name, content.rest());
                }
                content.finish();
            } catch (BadInputException e) {
                // GNU ar ends a name with a slash.
                throw e.within(name.replaceFirst("(?<=[^/])/$", ""));
            }
            if (size % 2 != 0 && !archive.atEnd()) {
                archive.advance(1, "padding");
            }
        }
        if (lastIndexed >= archive.position()) {
            throw new BadInputException(
                    "truncated: the symbol index names a member at byte " + lastIndexed + ", past the end");
        }
    }

    /** The highest offset in the symbol index. ar has no end marker, so only this shows a cut between members. */
    private static long lastIndexedMember(Cursor index, int width) throws IOException {
        long last = 0;
        for (long left = index.remaining() < width ? 0 : bigEndian(index, width); left > 0; left--) {
            last = Math.max(last, bigEndian(index, width));
        }
        return last;
    }

    private static long bigEndian(Cursor index, int width) throws IOException {
        ByteBuffer number = index.take(width, "the symbol index").order(ByteOrder.BIG_ENDIAN);
        return width == Long.BYTES ? number.getLong(0) : Binary.u32(number, 0);
    }

    private static String fullName(String name, String longNames, Cursor content, Limits limits) throws IOException {
        String full = name;
        if (name.startsWith("#1/")) {
            long length = number(name.substring(3));
            limits.check(Limit.NAME_LENGTH, length, "the length of a member name");
            full = Names.decode(content.take((int) length, "a member name").array())
                    .replace("\0", "");
        } else if (name.length() > 1 && name.charAt(0) == '/' && Character.isDigit(name.charAt(1))) {
            int start = (int) Math.min(number(name.substring(1)), longNames.length());
            int end = longNames.indexOf('\n', start);
            full = end < 0 || end - start > limits.of(Limit.NAME_LENGTH) ? name : longNames.substring(start, end);
        }
        return full.endsWith("/") ? full.substring(0, full.length() - 1) : full;
    }

    private static long number(String field) throws BadInputException {
        String digits = field.strip();
        if (digits.isEmpty() || !digits.chars().allMatch(c -> c >= '0' && c <= '9')) {
            throw new BadInputException("'" + digits + "' is not a number, as an ar header needs");
        }
        return Long.parseLong(digits);
    }
}
