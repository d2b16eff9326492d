package org.rocmaudit.internal.input.elf;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;
import org.rocmaudit.internal.model.facts.CachedLibrary;
import org.rocmaudit.internal.support.BadInputException;
import org.rocmaudit.internal.support.Limits;
import org.rocmaudit.internal.support.bytes.Binary;

/** Reads ld.so.cache, as glibc's dl-cache.h lays it out. */
public final class LoaderCacheReader {
    public static final String MAGIC = "glibc-ld.so.cache";
    public static final String OLD_MAGIC = "ld.so-1.7.0";

    private static final int HEADER = 48;
    private static final int ENTRY = 24;

    private LoaderCacheReader() {}

    public static List<CachedLibrary> read(byte[] content, Limits limits) throws BadInputException {
        ByteBuffer cache = ByteBuffer.wrap(content).order(ByteOrder.LITTLE_ENDIAN);
        // In the compatible format, a table of the old layout comes first: a 16-byte header and 12-byte entries.
        if (Binary.has(cache, 0, OLD_MAGIC) && content.length >= 16) {
            long oldEnd = 16 + 12 * countAndSetOrder(cache, 12);
            long start = Binary.has(cache, (int) Math.min(oldEnd, content.length), MAGIC) ? oldEnd : (oldEnd + 7) & ~7L;
            cache = cache.position((int) Math.min(start, content.length))
                    .slice()
                    .order(ByteOrder.LITTLE_ENDIAN);
        }
        if (cache.limit() < HEADER || !Binary.has(cache, 0, MAGIC + "1.1")) {
            throw new BadInputException("ld.so.cache has no whole header of version 1.1");
        }
        long count = countAndSetOrder(cache, 20);
        if (HEADER + count * ENTRY > cache.limit()) {
            throw new BadInputException("ld.so.cache lists " + count + " libraries in " + cache.limit() + " bytes");
        }
        List<CachedLibrary> libraries = new ArrayList<>();
        long nameBytes = 0;
        for (int at = HEADER; at < HEADER + count * ENTRY; at += ENTRY) {
            // An entry with hardware capabilities serves only some CPUs; a baseline copy must exist too.
            if (cache.getLong(at + 16) == 0) {
                CachedLibrary library = new CachedLibrary(
                        Binary.cString(cache, Binary.u32(cache, at + 4), limits, "a library name"),
                        Binary.cString(cache, Binary.u32(cache, at + 8), limits, "a library path"),
                        cache.getInt(at));
                nameBytes += library.name().length() + library.path().length();
                limits.table(nameBytes, "the names in ld.so.cache");
                libraries.add(library);
            }
        }
        return libraries;
    }

    /** Reads a count, and sets the buffer to the cache's byte order: the one in which the count is the smaller. */
    private static long countAndSetOrder(ByteBuffer cache, int at) {
        if (Binary.u32(cache.order(ByteOrder.BIG_ENDIAN), at) >= Binary.u32(cache.order(ByteOrder.LITTLE_ENDIAN), at)) {
            return Binary.u32(cache, at);
        }
        return Binary.u32(cache.order(ByteOrder.BIG_ENDIAN), at);
    }
}
