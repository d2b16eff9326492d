package org.rocmaudit.internal.support.compress;

import java.nio.ByteBuffer;
import org.rocmaudit.internal.model.text.Words;
import org.rocmaudit.internal.support.BadInputException;
import org.rocmaudit.internal.support.bytes.Binary;

/** The compression formats that can be read. A file's format is recognised by its content, never by its name. */
public enum Compression {
    NONE,
    GZIP,
    XZ,
    ZSTD,
    BZIP2,
    LZMA,
    ZLIB;

    static final String XZ_MAGIC = "\3757zXZ\0";
    private static final int ZSTD_MAGIC = 0xFD2FB528;
    private static final int ZSTD_SKIPPABLE = 0x184D2A50;

    /** Recognises a format by the first 16 bytes, in a little-endian buffer. Never ZLIB, which has no magic number. */
    public static Compression of(ByteBuffer head) {
        if (Binary.has(head, 0, "\037\213\010")) {
            return GZIP;
        }
        if (Binary.has(head, 0, XZ_MAGIC)) {
            return XZ;
        }
        if (head.limit() >= 4 && (head.getInt(0) == ZSTD_MAGIC || (head.getInt(0) & ~0xf) == ZSTD_SKIPPABLE)) {
            return ZSTD;
        }
        // After BZh and the block size comes the magic of the first block, or that of the end of an empty stream.
        if (Binary.has(head, 0, "BZh") && (Binary.has(head, 4, "1AY&SY") || Binary.has(head, 4, "\027rE8P"))) {
            return BZIP2;
        }
        // A .lzma file has no magic number, so look for the usual properties byte and a plausible dictionary size.
        return Binary.has(head, 0, "]\0\0") && head.limit() > 12 && head.get(4) < 0x10 ? LZMA : NONE;
    }

    /** One wording for every decoder, so that a report does not depend on which one ran. */
    BadInputException corrupt() {
        return new BadInputException("the " + Words.label(this) + " data is corrupt");
    }

    BadInputException truncated() {
        return new BadInputException("truncated: the " + Words.label(this) + " data ends early");
    }
}
