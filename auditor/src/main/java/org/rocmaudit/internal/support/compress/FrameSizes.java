package org.rocmaudit.internal.support.compress;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.zip.DataFormatException;
import java.util.zip.Inflater;
import org.rocmaudit.internal.support.BadInputException;
import org.rocmaudit.internal.support.Limits;
import org.rocmaudit.internal.support.bytes.Binary;
import org.rocmaudit.internal.support.bytes.Cursor;

/** Measures zstd frames (RFC 8878) and zlib streams, for containers that do not state the length of their data. */
public final class FrameSizes {
    private static final long INCOMPLETE = Long.MAX_VALUE;

    private static final int ZSTD_DESCRIPTOR_OFFSET = 4;
    private static final int ZSTD_SINGLE_SEGMENT_FLAG = 0x20;
    private static final int ZSTD_CHECKSUM_FLAG = 0x04;
    private static final int ZSTD_RLE_BLOCK = 1;

    private FrameSizes() {}

    /** The size that a zstd frame's header states for its content, or -1. */
    public static long zstdContentSize(ByteBuffer head) {
        if (head.limit() < 6 || zstdHeaderSize(head) > head.limit()) {
            return -1;
        }
        int at = zstdHeaderSize(head) - zstdSizeFieldLength(head);
        return switch (zstdSizeFieldLength(head)) {
            case 0 -> -1;
            case 1 -> Binary.u8(head, at);
            case 2 -> Binary.u16(head, at) + 256;
            case 4 -> Binary.u32(head, at);
            default -> head.getLong(at);
        };
    }

    private static int zstdSizeFieldLength(ByteBuffer frame) {
        int descriptor = Binary.u8(frame, ZSTD_DESCRIPTOR_OFFSET);
        int sizeFlag = descriptor >> 6;
        return sizeFlag == 0 && (descriptor & ZSTD_SINGLE_SEGMENT_FLAG) == 0 ? 0 : 1 << sizeFlag;
    }

    private static int zstdHeaderSize(ByteBuffer frame) {
        int descriptor = Binary.u8(frame, ZSTD_DESCRIPTOR_OFFSET);
        int windowLength = (descriptor & ZSTD_SINGLE_SEGMENT_FLAG) == 0 ? 1 : 0;
        int dictionaryIdLength = (1 << (descriptor & 3)) >> 1; // 0, 1, 2 or 4
        return ZSTD_DESCRIPTOR_OFFSET + 1 + windowLength + dictionaryIdLength + zstdSizeFieldLength(frame);
    }

    /** The length of the zstd frame or zlib stream that starts {@code skip} bytes after the cursor, which stays put. */
    public static int length(Compression compression, Cursor source, int skip, Limits limits) throws IOException {
        for (long window = 64 << 10; ; window *= 4) {
            int size = limits.table(Math.min(window, source.remaining()), "a compressed bundle of version 1");
            ByteBuffer data = source.peek(size).position(skip).slice().order(ByteOrder.LITTLE_ENDIAN);
            long length = compression == Compression.ZSTD ? zstdLength(data) : zlibLength(data);
            if (length <= data.limit()) {
                return (int) length;
            }
            if (skip + data.limit() < window) {
                throw compression.truncated();
            }
        }
    }

    /** Walks the 3-byte block headers: a last-block bit, two bits of type, and the size. */
    private static long zstdLength(ByteBuffer data) {
        if (data.limit() < 6) {
            return INCOMPLETE;
        }
        long at = zstdHeaderSize(data);
        while (at + 3 <= data.limit()) {
            int header = Binary.u16(data, (int) at) | Binary.u8(data, (int) at + 2) << 16;
            boolean isOneRepeatedByte = (header >> 1 & 3) == ZSTD_RLE_BLOCK;
            at += 3 + (isOneRepeatedByte ? 1 : header >> 3);
            if ((header & 1) != 0) {
                boolean hasChecksum = (data.get(ZSTD_DESCRIPTOR_OFFSET) & ZSTD_CHECKSUM_FLAG) != 0;
                return at + (hasChecksum ? 4 : 0);
            }
        }
        return INCOMPLETE;
    }

    private static long zlibLength(ByteBuffer data) throws BadInputException {
        Inflater inflater = new Inflater();
        try {
            inflater.setInput(data.duplicate());
            byte[] scratch = new byte[64 << 10];
            while (!inflater.finished()) {
                if (inflater.inflate(scratch) == 0 && !inflater.finished()) {
                    return INCOMPLETE;
                }
            }
            return inflater.getBytesRead();
        } catch (DataFormatException e) {
            throw Compression.ZLIB.corrupt();
        } finally {
            inflater.end();
        }
    }
}
