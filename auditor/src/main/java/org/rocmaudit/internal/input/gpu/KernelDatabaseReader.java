package org.rocmaudit.internal.input.gpu;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Comparator;
import java.util.List;
import org.rocmaudit.internal.model.facts.CodeForm;
import org.rocmaudit.internal.model.facts.CodeGroup;
import org.rocmaudit.internal.model.facts.DeviceCode;
import org.rocmaudit.internal.model.facts.Packing;
import org.rocmaudit.internal.model.facts.PosixPath;
import org.rocmaudit.internal.model.target.GpuTarget;
import org.rocmaudit.internal.model.target.Processor;
import org.rocmaudit.internal.model.target.TargetTable;
import org.rocmaudit.internal.support.bytes.Binary;
import org.rocmaudit.internal.support.bytes.Cursor;

/**
 * Recognises MIOpen's SQLite kernel databases, such as gfx90878.kdb. rocFFT's database is only a cache, and does not
 * count. The header's layout is in "Database File Format" at sqlite.org.
 */
public final class KernelDatabaseReader {
    public static final String MAGIC = "SQLite format 3\0";

    private static final int FILE_HEADER = 100;

    private KernelDatabaseReader() {}

    public static List<CodeGroup> read(Cursor database, String path, ReadContext context) throws IOException {
        ByteBuffer header = database.peek(FILE_HEADER).order(ByteOrder.BIG_ENDIAN);
        boolean hasDatabaseName = PosixPath.name(path).startsWith("gfx") && path.endsWith(".kdb");
        if (header.limit() < FILE_HEADER) {
            database.require(hasDatabaseName ? FILE_HEADER : 0, "the database's header");
            return List.of();
        }
        int pageSize = Binary.u16(header, 16) == 1 ? 1 << 16 : Binary.u16(header, 16);
        // The page count at 28 is valid only if the change counter at 24 equals the number at 92.
        long statedSize = header.getInt(24) == header.getInt(92) ? Binary.u32(header, 28) * pageSize : pageSize;

        ByteBuffer firstPage = database.peek(pageSize);
        String schema = new String(firstPage.array(), firstPage.arrayOffset(), firstPage.limit(), ISO_8859_1);
        // A row of the schema has the type "table" directly before the table's name.
        boolean holdsKernels = schema.contains("tablekern_db");
        if (holdsKernels || hasDatabaseName) {
            database.require(statedSize, "the database");
        }
        return holdsKernels ? fromName(path, database.length(), context.table()) : List.of();
    }

    /** MIOpen has no target column, and glues the number of compute units to the name: gfx90878 is gfx908. */
    private static List<CodeGroup> fromName(String path, long size, TargetTable table) {
        return table.processors().stream()
                .map(Processor::name)
                .filter(PosixPath.name(path)::startsWith)
                .max(Comparator.comparingInt(String::length))
                .map(name -> new CodeGroup(
                        Packing.NAMED_DATABASE, List.of(DeviceCode.opaque(GpuTarget.of(name), CodeForm.NATIVE, size))))
                .stream()
                .toList();
    }
}
