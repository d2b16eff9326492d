package org.rocmaudit.internal.read.gpu;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import org.rocmaudit.internal.facts.CodeForm;
import org.rocmaudit.internal.facts.CodeGroup;
import org.rocmaudit.internal.facts.DeviceCode;
import org.rocmaudit.internal.facts.Packing;
import org.rocmaudit.internal.facts.PosixPath;
import org.rocmaudit.internal.io.BadInputException;
import org.rocmaudit.internal.io.Binary;
import org.rocmaudit.internal.io.Cursor;
import org.rocmaudit.internal.isa.GpuTarget;
import org.rocmaudit.internal.isa.Processor;
import org.rocmaudit.internal.isa.TargetTable;

/**
 * Reads the SQLite kernel databases of rocFFT and MIOpen page by page, as they stream past. Layout: sqlite.org,
 * "Database File Format".
 */
public final class KernelDatabaseReader {
    public static final String MAGIC = "SQLite format 3\0";

    private static final int FILE_HEADER = 100;
    private static final int TABLE_LEAF = 0x0d;
    private static final int CACHE_COLUMNS = 6;

    private KernelDatabaseReader() {}

    public static List<CodeGroup> read(Cursor database, String path, ReadContext context) throws IOException {
        ByteBuffer header = database.peek(FILE_HEADER).order(ByteOrder.BIG_ENDIAN);
        if (header.limit() < FILE_HEADER) {
            return List.of();
        }
        int pageSize = Binary.u16(header, 16) == 1 ? 1 << 16 : Binary.u16(header, 16);
        long statedSize = header.getInt(24) == header.getInt(92) ? Binary.u32(header, 28) * pageSize : pageSize;
        long firstTrunk = Binary.u32(header, 32);
        ByteBuffer firstPage = database.peek(pageSize);
        String schema = new String(firstPage.array(), firstPage.arrayOffset(), firstPage.limit(), ISO_8859_1);
        boolean rocfft = schema.contains("tablecache_v1") && schema.contains("generator_sum");
        if (!rocfft && !schema.contains("tablekern_db")) {
            return List.of();
        }
        database.require(statedSize, "the database");
        if (pageSize < 512) {
            throw new BadInputException("the database states a page size of " + pageSize);
        }
        return rocfft ? readCache(database, pageSize, firstTrunk) : fromName(path, database.length(), context.table());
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

    private static List<CodeGroup> readCache(Cursor database, int pageSize, long firstTrunk) throws IOException {
        Map<Long, List<DeviceCode>> rowsByPage = new HashMap<>();
        FreePages freeList = new FreePages(database.length() / pageSize);
        SortedSet<Long> damaged = new TreeSet<>();
        database.advance(pageSize, "the first page");
        for (long number = 2; database.remaining() > 0; number++) {
            ByteBuffer page = database.take(pageSize, "page " + number).order(ByteOrder.BIG_ENDIAN);
            try {
                freeList.note(number, page);
                if (page.get(0) == TABLE_LEAF) {
                    rowsByPage.put(number, rows(page));
                }
            } catch (IndexOutOfBoundsException | BufferUnderflowException | IllegalArgumentException e) {
                damaged.add(number);
            }
        }
        // Freed pages keep their deleted rows.
        Set<Long> free = freeList.from(firstTrunk);
        rowsByPage.keySet().removeAll(free);
        damaged.removeAll(free);
        if (!damaged.isEmpty()) {
            throw new BadInputException("database page " + damaged.first() + " is damaged");
        }
        CodeTally tally = new CodeTally();
        rowsByPage.values().forEach(rows -> rows.forEach(tally::add));
        return tally.as(Packing.KERNEL_DATABASE);
    }

    /** The columns are kernel_name, arch, hip_version, generator_sum, code and timestamp. */
    private static List<DeviceCode> rows(ByteBuffer page) {
        List<DeviceCode> rows = new ArrayList<>();
        for (int cell = 0; cell < Binary.u16(page, 3); cell++) {
            page.position(Binary.u16(page, 8 + 2 * cell));
            varint(page);
            varint(page);
            long values = page.position() + varint(page);
            List<Long> sizes = new ArrayList<>();
            while (page.position() < values) {
                sizes.add((varint(page) - 12) / 2);
            }
            if (sizes.size() == CACHE_COLUMNS
                    && sizes.get(0) >= 0
                    && sizes.get(1) > 0
                    && values + sizes.get(0) + sizes.get(1) <= page.limit()) {
                GpuTarget.parse(Binary.text(
                                page,
                                (int) (values + sizes.get(0)),
                                sizes.get(1).intValue()))
                        .ifPresent(target -> rows.add(
                                new DeviceCode(target, CodeForm.NATIVE, 0, 1, Math.max(0, sizes.get(4)), null, null)));
            }
        }
        return rows;
    }

    private static long varint(ByteBuffer page) {
        long value = 0;
        for (int i = 0; i < 8; i++) {
            byte next = page.get();
            value = value << 7 | (next & 0x7f);
            if (next >= 0) {
                return value;
            }
        }
        return value << 8 | (page.get() & 0xff);
    }
}
