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

/** Finds where compressed data ends when nothing states its length. */
public final class Frames {
    private Frames() {}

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
        int descriptor = Binary.u8(frame, 4);
        return (descriptor >> 6) == 0 ? (descriptor >> 5) & 1 : 1 << (descriptor >> 6);
    }

    private static int zstdHeaderSize(ByteBuffer frame) {
        int descriptor = Binary.u8(frame, 4);
        return 6 - ((descriptor >> 5) & 1) + ((1 << (descriptor & 3)) >> 1) + zstdSizeFieldLength(frame);
    }

    /** The length of the zstd frame or zlib stream that starts {@code ahead} of the cursor, which does not move. */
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

    /** Walks the block headers of RFC 8878. */
    private static long zstdLength(ByteBuffer data) {
        if (data.limit() < 6) {
            return Long.MAX_VALUE;
        }
        long at = zstdHeaderSize(data);
        while (at + 3 <= data.limit()) {
            int header = Binary.u16(data, (int) at) | Binary.u8(data, (int) at + 2) << 16;
            boolean runLength = (header >> 1 & 3) == 1;
            at += 3 + (runLength ? 1 : header >> 3);
            if ((header & 1) != 0) {
                return at + (data.get(4) & 4);
            }
        }
        return Long.MAX_VALUE;
    }

    private static long zlibLength(ByteBuffer data) throws BadInputException {
        Inflater inflater = new Inflater();
        try {
            inflater.setInput(data.duplicate());
            byte[] scratch = new byte[64 << 10];
            while (!inflater.finished()) {
                if (inflater.inflate(scratch) == 0 && !inflater.finished()) {
                    return Long.MAX_VALUE;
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
