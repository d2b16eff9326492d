package org.rocmaudit.internal.slim.extract;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;
import org.rocmaudit.internal.input.elf.LoaderCacheReader;
import org.rocmaudit.internal.model.facts.CachedLibrary;
import org.rocmaudit.internal.support.Names;

/** Writes an ld.so.cache, as glibc's dl-cache.h lays it out. */
final class LoaderCacheFile {
    private static final int HEADER = 48;
    private static final int ENTRY = 24;
    private static final byte LITTLE_ENDIAN = 2;
    private static final byte BIG_ENDIAN = 3;

    private LoaderCacheFile() {}

    /** The libraries must be in ldconfig's order. */
    static byte[] of(List<CachedLibrary> libraries, boolean bigEndian) {
        ByteBuffer table = ByteBuffer.allocate(HEADER + ENTRY * libraries.size())
                .order(bigEndian ? ByteOrder.BIG_ENDIAN : ByteOrder.LITTLE_ENDIAN);
        ByteArrayOutputStream strings = new ByteArrayOutputStream();
        table.position(HEADER);
        for (CachedLibrary library : libraries) {
            table.putInt(library.flags());
            for (String text : List.of(library.name(), library.path())) {
                table.putInt(table.capacity() + strings.size());
                strings.writeBytes(Names.encode(text + "\0"));
            }
            table.putInt(0).putLong(0);
        }
        table.position(0)
                .put((LoaderCacheReader.MAGIC + "1.1").getBytes(US_ASCII))
                .putInt(libraries.size())
                .putInt(strings.size())
                .put(bigEndian ? BIG_ENDIAN : LITTLE_ENDIAN);
        return ByteBuffer.allocate(table.capacity() + strings.size())
                .put(table.array())
                .put(strings.toByteArray())
                .array();
    }
}
