package org.rocmaudit.internal.slim.thin;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.LongUnaryOperator;
import org.rocmaudit.internal.input.elf.ElfLayout;
import org.rocmaudit.internal.input.elf.Pointers;
import org.rocmaudit.internal.input.elf.Section;
import org.rocmaudit.internal.support.BadInputException;
import org.rocmaudit.internal.support.Limits;
import org.rocmaudit.internal.support.bytes.Binary;
import org.rocmaudit.internal.support.bytes.Bytes;

/**
 * Packs the bundles of a program or library at the start of .hip_fatbin, and cuts the freed pages out of the file. No
 * address changes but the bundles' own.
 */
final class HostThinner {
    private static final int ELF_HEADER = 64;
    private static final int WRAPPER = 24;
    private static final int POINTER_AT = 8;
    private static final int RELOCATION = 24;

    /** The type of a relative relocation on amd64, arm64 and ppc64el. */
    private static final Map<Integer, Long> RELATIVE = Map.of(62, 8L, 183, 1027L, 21, 22L);

    private final ElfLayout elf;
    private final Limits limits;
    private final ByteBuffer header;
    private final SectionTable sections;
    private final int fatbin;
    private final long address;
    private final long size;
    private final BundleThinner.Packed packed;

    /** By their offsets in the original. */
    private final Map<Long, ByteBuffer> patches = new TreeMap<>();

    private final Set<Long> namedBySymbols = new HashSet<>();

    private HostThinner(ElfLayout elf, BundleThinner bundles) throws IOException {
        this.elf = elf;
        limits = bundles.context().limits();
        header = elf.read(0, ELF_HEADER, "the ELF header");
        sections = SectionTable.of(elf, header);
        fatbin = numberOf(".hip_fatbin");
        address = sections.get(fatbin, SectionTable.ADDRESS);
        size = sections.get(fatbin, SectionTable.SIZE);
        packed = bundles.thinAll(elf.bytes().part(sections.get(fatbin, SectionTable.OFFSET), size));
    }

    static Bytes thin(Bytes file, BundleThinner bundles) throws IOException {
        ElfLayout elf = ElfLayout.read(file, bundles.context().limits());
        if (elf.segments().isEmpty() || !RELATIVE.containsKey(elf.abi().machine())) {
            throw new BadInputException("it is no linked file for amd64, arm64 or ppc64el");
        }
        return new HostThinner(elf, bundles).rewrite();
    }

    private int numberOf(String name) throws BadInputException {
        List<Section> named = elf.sections().stream()
                .filter(section -> section.name().equals(name) && section.hasContent())
                .toList();
        if (named.size() != 1) {
            throw new BadInputException("it has not exactly one section " + name);
        }
        return elf.sections().indexOf(named.get(0)) + 1;
    }

    private Bytes rewrite() throws IOException {
        long start = sections.get(fatbin, SectionTable.OFFSET);
        long newEnd = start + packed.content().size();
        long oldEnd = start + size;
        ProgramHeaders segments = new ProgramHeaders(elf, header);
        long cut = (oldEnd - newEnd) / segments.alignment() * segments.alignment();
        if (cut == 0) {
            throw new BadInputException("less would be freed than its alignment of " + segments.alignment() + " bytes");
        }
        redirectSymbols();
        redirectWrappers();
        requireOnlyRegisteredBundles(start);
        long next = elf.sections().stream()
                .filter(section -> (section.flags() & Section.ALLOC) != 0)
                .mapToLong(Section::offset)
                .filter(offset -> offset >= oldEnd)
                .min()
                .orElse(oldEnd);
        patches.put(segments.offset(), segments.cut(newEnd, oldEnd, next, cut));
        LongUnaryOperator moved = offset -> offset >= oldEnd ? offset - cut : offset;
        for (int i = 1; i < sections.count(); i++) {
            sections.set(i, SectionTable.OFFSET, moved.applyAsLong(sections.get(i, SectionTable.OFFSET)));
        }
        sections.set(fatbin, SectionTable.SIZE, packed.content().size());
        patches.put(header.getLong(SectionTable.TABLE_AT), sections.headers());
        for (int field : List.of(ProgramHeaders.TABLE_AT, SectionTable.TABLE_AT)) {
            header.putLong(field, moved.applyAsLong(header.getLong(field)));
        }
        patches.put(0L, header);
        Pieces out = new Pieces()
                .add(elf.bytes().part(0, start))
                .add(packed.content())
                .padTo(oldEnd - cut)
                .add(elf.bytes().part(oldEnd, elf.bytes().size() - oldEnd));
        patches.forEach((offset, content) -> out.overwrite(moved.applyAsLong(offset), content));
        requireWrappersAtBundles(ElfLayout.read(out, limits), start);
        return out;
    }

    private boolean isInside(long pointer) {
        return Long.compareUnsigned(pointer - address, size) < 0;
    }

    private BundleThinner.Place placeOf(long pointer, String what) throws BadInputException {
        BundleThinner.Place place = packed.places().get(pointer - address);
        if (place == null) {
            throw new BadInputException(what + " points at something else than the start of a bundle");
        }
        return place;
    }

    private void put(long offset, long value) {
        patches.put(offset, Pieces.buffer(Long.BYTES).putLong(value));
    }

    /** A wrapper may name its bundle by a symbol, and then follows that. */
    private void redirectSymbols() throws IOException {
        for (int i = 1; i < sections.count(); i++) {
            if (sections.type(i) != Section.SYMTAB && sections.type(i) != Section.DYNSYM) {
                continue;
            }
            ByteBuffer symbols = sections.content(i, elf, limits);
            for (int at = 0; at + SectionTable.SYMBOL <= symbols.limit(); at += SectionTable.SYMBOL) {
                long value = symbols.getLong(at + SectionTable.SYMBOL_VALUE);
                if (Binary.u16(symbols, at + SectionTable.SYMBOL_SECTION) == fatbin && isInside(value)) {
                    BundleThinner.Place place = placeOf(value, "a symbol");
                    namedBySymbols.add(value - address);
                    long symbol = sections.get(i, SectionTable.OFFSET) + at;
                    put(symbol + SectionTable.SYMBOL_VALUE, address + place.offset());
                    put(
                            symbol + SectionTable.SYMBOL_SIZE,
                            Math.min(place.size(), symbols.getLong(at + SectionTable.SYMBOL_SIZE)));
                }
            }
        }
    }

    /** The address is in a relocation's addend, or with RELR and at a fixed address in the wrapper itself, or in both. */
    private void redirectWrappers() throws IOException {
        Set<Long> pointers = pointers(elf);
        for (long pointer : pointers) {
            long value = elf.read(pointer, Long.BYTES, "a wrapper").getLong();
            if (value != 0) {
                put(pointer, address + placeOf(value, "a wrapper").offset());
            }
        }
        for (int i = 1; i < sections.count(); i++) {
            ByteBuffer table = sections.type(i) == SectionTable.RELA && sections.isLoaded(i)
                    ? sections.content(i, elf, limits)
                    : Pieces.buffer(0);
            for (int at = 0; at + RELOCATION <= table.limit(); at += RELOCATION) {
                long addend = table.getLong(at + 2 * Long.BYTES);
                if (isInside(addend)
                        && table.getLong(at + Long.BYTES)
                                == requireNonNull(RELATIVE.get(elf.abi().machine()))) {
                    if (elf.findOffset(table.getLong(at))
                            .filter(pointers::contains)
                            .isEmpty()) {
                        throw new BadInputException("something else than a wrapper points into its bundles");
                    }
                    put(
                            sections.get(i, SectionTable.OFFSET) + at + 2 * Long.BYTES,
                            address + placeOf(addend, "a wrapper").offset());
                }
            }
        }
    }

    /** Code may reach a bundle that no wrapper names in ways that no table shows. */
    private void requireOnlyRegisteredBundles(long start) throws IOException {
        List<Long> targets = Pointers.follow(elf, pointers(elf), limits);
        Set<Long> registered = new HashSet<>(targets.size() < pointers(elf).size() ? namedBySymbols : Set.of());
        targets.forEach(target -> registered.add(target - start));
        if (!registered.containsAll(packed.places().keySet())) {
            throw new BadInputException("it has a bundle that no wrapper registers");
        }
    }

    private static Set<Long> pointers(ElfLayout file) throws BadInputException {
        Section wrappers = file.section(".hipFatBinSegment")
                .orElseThrow(() -> new BadInputException("nothing registers its bundles"));
        Set<Long> pointers = new TreeSet<>();
        for (long at = 0; at + WRAPPER <= wrappers.size(); at += WRAPPER) {
            pointers.add(wrappers.offset() + at + POINTER_AT);
        }
        return pointers;
    }

    /** Reads the result as the audit does, through its own segments and relocations. */
    private void requireWrappersAtBundles(ElfLayout result, long start) throws IOException {
        List<Long> expected = new ArrayList<>();
        for (long target : Pointers.follow(elf, pointers(elf), limits)) {
            expected.add(start + placeOf(target - start + address, "a wrapper").offset());
        }
        if (!expected.equals(Pointers.follow(result, pointers(result), limits))) {
            throw new BadInputException("its wrappers would no longer lead to their bundles");
        }
    }
}
