package org.rocmaudit.internal.input.gpu;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.rocmaudit.internal.model.facts.DeviceCode;
import org.rocmaudit.internal.support.BadInputException;
import org.rocmaudit.internal.support.Limit;
import org.rocmaudit.internal.support.Limits;
import org.rocmaudit.internal.support.bytes.Binary;
import org.rocmaudit.internal.support.bytes.Cursor;

/** Reads LLVM's OffloadBinary, versions 1 and 2, which OpenMP and the new offload driver write. */
final class OffloadBinaryReader {
    static final String MAGIC = "\020\377\020\255";

    private static final int HEADER = 32;
    private static final int ENTRY = 40;
    private static final int STRING_WINDOW = 4096;

    private OffloadBinaryReader() {}

    private record Image(EntryLabel label, long offset, long size) {}

    static long length(Cursor at) throws IOException {
        ByteBuffer header = at.peekExactly(HEADER, "the offload binary's header");
        int version = header.getInt(4);
        if (version != 1 && version != 2) {
            throw BadInputException.unknown("offload binary version " + Integer.toUnsignedString(version));
        }
        long size = header.getLong(8);
        long entriesAt = header.getLong(16);
        at.require(size, "the offload binary");
        if (entriesAt < HEADER || entriesAt > size - ENTRY || (version == 1 && header.getLong(24) != ENTRY)) {
            throw new BadInputException("the offload binary's entry lies outside it");
        }
        return size;
    }

    static List<DeviceCode> read(Cursor binary, ReadContext context) throws IOException {
        Limits limits = context.limits();
        ByteBuffer header = binary.peekExactly(HEADER, "the offload binary's header");
        int version = header.getInt(4);
        long first = header.getLong(16);
        long count = version == 1 ? 1 : header.getLong(24);
        limits.check(Limit.BUNDLE_ENTRIES, count, "the number of offload entries");
        List<Image> images = new ArrayList<>();
        for (int i = 0; i < count; i++) {
            ByteBuffer entry = peekFields(binary, first + (long) i * ENTRY, ENTRY, limits);
            long offset = entry.getLong(24);
            long size = entry.getLong(32);
            Map<String, String> strings =
                    strings(binary, entry.getLong(8), entry.getLong(16), version == 1 ? 16 : 24, limits);
            EntryLabel.of(strings.getOrDefault("triple", ""), strings.getOrDefault("arch", ""))
                    .ifPresent(label -> images.add(new Image(label, offset, size)));
        }
        images.sort(Comparator.comparingLong(Image::offset));
        List<DeviceCode> code = new ArrayList<>();
        for (Image image : images) {
            binary.moveTo(image.offset(), "an offload image");
            Payload.read(binary.slice(image.size(), "an offload image"), image.label(), context)
                    .ifPresent(code::add);
        }
        return code;
    }

    /** The "triple" and "arch" of an entry's table of key and value strings. */
    private static Map<String, String> strings(Cursor binary, long table, long count, int recordSize, Limits limits)
            throws IOException {
        limits.check(Limit.BUNDLE_ENTRIES, count, "the number of offload strings");
        Map<String, String> strings = new HashMap<>();
        for (int i = 0; i < count; i++) {
            ByteBuffer pair = peekFields(binary, table + (long) i * recordSize, recordSize, limits);
            long value = pair.getLong(8);
            String key = string(binary, pair.getLong(0), limits);
            if (key.equals("triple") || key.equals("arch")) {
                strings.put(key, string(binary, value, limits));
            }
        }
        return strings;
    }

    /** The tables precede the images, so they are read without moving the cursor. */
    private static ByteBuffer peekFields(Cursor binary, long offset, int size, Limits limits) throws IOException {
        int start = limits.table(offset, "the offload binary's tables");
        return binary.peekExactly(start + size, "an offload table")
                .slice(start, size)
                .order(ByteOrder.LITTLE_ENDIAN);
    }

    private static String string(Cursor binary, long offset, Limits limits) throws IOException {
        int start = limits.table(offset, "the offload binary's strings");
        return Binary.cString(binary.peek(start + STRING_WINDOW), start, limits, "an offload string");
    }
}
