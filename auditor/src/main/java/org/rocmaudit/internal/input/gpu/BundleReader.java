package org.rocmaudit.internal.input.gpu;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import org.rocmaudit.internal.input.elf.Elf64;
import org.rocmaudit.internal.model.facts.BundleLayout;
import org.rocmaudit.internal.model.facts.CodeGroup;
import org.rocmaudit.internal.model.facts.DeviceCode;
import org.rocmaudit.internal.model.facts.Packing;
import org.rocmaudit.internal.model.target.GpuTarget;
import org.rocmaudit.internal.support.BadInputException;
import org.rocmaudit.internal.support.Limit;
import org.rocmaudit.internal.support.Limits;
import org.rocmaudit.internal.support.bytes.Binary;
import org.rocmaudit.internal.support.bytes.Cursor;

/**
 * Reads an uncompressed clang offload bundle: a table with an id, an offset and a size for each entry, and then the
 * entries' payloads. A bundle states no total size, and ends where its last payload does.
 */
public final class BundleReader {
    public static final String MAGIC = "__CLANG_OFFLOAD_BUNDLE__";

    public static final int HEADER = 32;
    public static final int ENTRY_HEADER = 24;

    private BundleReader() {}

    /** One row of the entry table, with an id such as hipv4-amdgcn-amd-amdhsa--gfx90a. */
    public record Item(int number, String id, long offset, long size) {
        /** Empty for the host, and for an entry that names no GPU. */
        public Optional<GpuTarget> target() throws BadInputException {
            return EntryLabel.ofBundleId(id).map(EntryLabel::target);
        }
    }

    /**
     * The entry table.
     *
     * @param rows all rows, in the table's order
     * @param items the rows that have a payload, in the order of their offsets
     */
    public record Contents(List<Item> rows, List<Item> items, int tableEnd, long length) {}

    /** Reads and checks the entry table, without moving the cursor. */
    public static Contents contents(Cursor at, Limits limits) throws IOException {
        long count = at.peekExactly(HEADER, "the bundle header").getLong(MAGIC.length());
        limits.check(Limit.BUNDLE_ENTRIES, count, "the number of bundle entries");
        if (count == 0) {
            throw new BadInputException("the bundle has no entries");
        }
        List<Item> rows = new ArrayList<>();
        List<Item> items = new ArrayList<>();
        int tableEnd = HEADER;
        long length = 0;
        for (int number = 1; number <= count; number++) {
            long idLength = at.peekExactly(tableEnd + ENTRY_HEADER, "the bundle's entry table")
                    .getLong(tableEnd + 16);
            limits.check(Limit.NAME_LENGTH, idLength, "the length of the id of bundle entry " + number);
            int next = limits.table(tableEnd + ENTRY_HEADER + idLength, "the bundle's entry table");
            ByteBuffer table = at.peekExactly(next, "the bundle's entry table");
            String id =
                    Binary.text(table, tableEnd + ENTRY_HEADER, (int) idLength).replace("\0", "");
            Item item = new Item(number, id, table.getLong(tableEnd), table.getLong(tableEnd + 8));
            if (id.indexOf('-') < 0) {
                throw new BadInputException("bundle entry " + number + " has no valid id");
            }
            if (item.size() != 0) {
                if (item.offset() < 0 || item.size() < 0 || item.offset() > at.remaining() - item.size()) {
                    throw new BadInputException("truncated or damaged: bundle entry " + number + " ends at byte "
                            + Long.toUnsignedString(item.offset() + item.size()) + ", but there are only "
                            + at.remaining());
                }
                length = Math.max(length, item.offset() + item.size());
                items.add(item);
            }
            rows.add(item);
            tableEnd = next;
        }
        items.sort(Comparator.comparingLong(Item::offset));
        return new Contents(rows, items, tableEnd, Math.max(length, tableEnd));
    }

    /** Leaves the cursor inside the bundle, after the last byte that the facts needed. */
    static CodeGroup read(Cursor at, ReadContext context) throws IOException {
        Contents contents = contents(at, context.limits());
        Cursor bundle = at.slice(contents.length(), "the bundle");
        SortedMap<Integer, DeviceCode> entries = new TreeMap<>();
        KernelComparison comparison = new KernelComparison();
        Item previous = null;
        for (Item item : contents.items()) {
            try {
                EntryLabel label = EntryLabel.ofBundleId(item.id()).orElse(null);
                if (label == null) {
                    continue;
                }
                // Two entries may share one payload, which the cursor can pass only once.
                DeviceCode shared =
                        previous != null && previous.offset() == item.offset() ? entries.get(previous.number()) : null;
                if (shared != null) {
                    entries.put(item.number(), Payload.checkedAgainst(label, shared, context.table()));
                    continue;
                }
                bundle.moveTo(item.offset(), "its payload");
                Cursor payload = bundle.slice(item.size(), "its payload");
                ByteBuffer head = payload.peek(Elf64.HEADER);
                boolean unlinked = CodeObjectReader.isAmdgpu(head) && !CodeObjectReader.isLinked(head);
                Payload.read(payload, label, context, comparison)
                        .map(code -> unlinked ? code.damaged("in a bundle is relocatable, not linked") : code)
                        .ifPresent(code -> entries.put(item.number(), code));
                previous = item;
            } catch (BadInputException e) {
                throw e.within("bundle entry " + item.number() + " (" + item.id() + ")");
            }
        }

        return new CodeGroup(
                Packing.BUNDLE,
                "",
                entries.values().stream().map(comparison::withAbsentKernels).toList(),
                new BundleLayout(BundleLayout.PLAIN, contents.tableEnd(), unusualIdPrefixes(contents, entries)));
    }

    /** For each AMD target that has no entry with the usual id, the part of its id before the processor. */
    private static Map<String, String> unusualIdPrefixes(Contents contents, Map<Integer, DeviceCode> entries) {
        Map<String, String> prefixes = new TreeMap<>();
        for (Item item : contents.items()) {
            DeviceCode code = entries.get(item.number());
            int target = item.id().indexOf("gfx");
            if (code != null && code.target().isAmd() && target > 0) {
                prefixes.merge(
                        code.target().id(),
                        item.id().substring(0, target),
                        (first, next) -> next.equals(BundleLayout.USUAL_ID) ? next : first);
            }
        }
        prefixes.values().removeIf(BundleLayout.USUAL_ID::equals);
        return Map.copyOf(prefixes);
    }
}
