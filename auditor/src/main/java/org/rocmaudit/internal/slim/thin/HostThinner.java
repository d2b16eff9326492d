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
import java.util.stream.Collectors;
import org.rocmaudit.internal.input.elf.Elf64;
import org.rocmaudit.internal.input.elf.ElfLayout;
import org.rocmaudit.internal.input.elf.Pointers;
import org.rocmaudit.internal.input.elf.Section;
import org.rocmaudit.internal.input.gpu.BundleWrappers;
import org.rocmaudit.internal.model.facts.ElfFacts;
import org.rocmaudit.internal.model.facts.ElfKind;
import org.rocmaudit.internal.support.BadInputException;
import org.rocmaudit.internal.support.Limits;
import org.rocmaudit.internal.support.bytes.Binary;
import org.rocmaudit.internal.support.bytes.Bytes;

/**
 * Thins a program or library: packs its rewritten bundles at the start of .hip_fatbin, and cuts the freed pages out of
 * the file. Only the bundles get new addresses, so only the symbols, wrappers and relocations that point at them are
 * patched. If {@link References} finds anything else that leads to them, the file is refused.
 */
final class HostThinner {
    static final String FATBIN = ".hip_fatbin";

    private final ElfLayout elf;
    private final Limits limits;
    private final ByteBuffer header;
    private final SectionTable sections;
    private final int fatbinSection;
    private final long fatbinOffset;
    private final long fatbinAddress;
    private final long fatbinSize;
    private final BundleThinner.Packed packed;

    /** The bytes to overwrite, by their offsets in the original file. */
    private final Map<Long, ByteBuffer> patches = new TreeMap<>();

    private final Set<Long> namedBySymbols = new HashSet<>();

    private HostThinner(ElfLayout elf, BundleThinner bundles) throws IOException {
        this.elf = elf;
        limits = bundles.context().limits();
        header = elf.read(0, Elf64.HEADER, "the ELF header");
        sections = SectionTable.of(elf, header);
        fatbinSection = numberOf(FATBIN);
        fatbinOffset = sections.get(fatbinSection, Elf64.SH_OFFSET);
        fatbinAddress = sections.get(fatbinSection, Elf64.SH_ADDR);
        fatbinSize = sections.get(fatbinSection, Elf64.SH_SIZE);
        packed = bundles.thinAll(elf.bytes().part(fatbinOffset, fatbinSize));
    }

    static boolean accepts(ElfFacts file) {
        return (file.kind() == ElfKind.PROGRAM || file.kind() == ElfKind.LIBRARY)
                && References.RELATIVE.containsKey(file.abi().machine());
    }

    static Bytes thin(Bytes file, BundleThinner bundles) throws IOException {
        return new HostThinner(ElfLayout.read(file, bundles.context().limits()), bundles).rewrite();
    }

    private int numberOf(String name) throws BadInputException {
        List<Section> named = elf.sections().stream()
                .filter(section -> section.name().equals(name) && section.hasContent())
                .toList();
        if (named.size() != 1) {
            throw new BadInputException("it does not have exactly one section " + name);
        }
        return elf.sections().indexOf(named.get(0)) + 1;
    }

    private Bytes rewrite() throws IOException {
        long oldEnd = fatbinOffset + fatbinSize;
        StrayBytes.requireNone(elf, header, sections, oldEnd);
        Set<Long> pointers = wrapperPointers(elf);
        Set<Long> starts = packed.places().keySet().stream()
                .map(offset -> fatbinAddress + offset)
                .collect(Collectors.toSet());
        new References(elf, sections, limits, Range.sized(fatbinAddress, fatbinSize), starts, "bundles", pointers)
                .requireNone();
        ProgramHeaders segments = new ProgramHeaders(elf, header, oldEnd);
        Pieces front = new Pieces().add(elf.bytes().part(0, fatbinOffset)).add(packed.content());
        if (segments.mustGrow()) {
            moveBehindBundles(segments, front);
        }
        long newEnd = front.size();
        long bytesCut = (oldEnd - newEnd) / segments.alignment() * segments.alignment();
        if (bytesCut <= 0) {
            throw new BadInputException("thinning would free less than one page of " + segments.alignment() + " bytes");
        }
        redirectSymbols();
        redirectWrappers(pointers);
        redirectRelocations();
        List<Long> targets = Pointers.follow(elf, pointers, limits);
        requireAllBundlesRegistered(targets, pointers.size());
        long nextSection = elf.sections().stream()
                .filter(section -> (section.flags() & Section.ALLOC) != 0)
                .mapToLong(Section::offset)
                .filter(offset -> offset >= oldEnd)
                .min()
                .orElse(oldEnd);
        ByteBuffer table = segments.cut(newEnd, nextSection, bytesCut);
        patches.put(segments.offset(), table);
        header.putShort(Elf64.E_PHNUM, (short) (table.capacity() / Elf64.PROGRAM_HEADER));
        LongUnaryOperator moved = offset -> offset >= oldEnd ? offset - bytesCut : offset;
        moveSections(moved);
        patches.put(header.getLong(Elf64.E_SHOFF), sections.headers());
        for (int field : List.of(Elf64.E_PHOFF, Elf64.E_SHOFF)) {
            header.putLong(field, moved.applyAsLong(header.getLong(field)));
        }
        patches.put(0L, header);
        Pieces out = front.padTo(oldEnd - bytesCut)
                .add(elf.bytes().part(oldEnd, elf.bytes().size() - oldEnd));
        patches.forEach((offset, content) -> out.overwrite(moved.applyAsLong(offset), content));
        requireWrappersAtBundles(ElfLayout.read(out, limits), targets);
        return out;
    }

    private void moveSections(LongUnaryOperator moved) {
        sections.set(fatbinSection, Elf64.SH_SIZE, packed.content().size());
        for (int i = 1; i < sections.count(); i++) {
            long offset = sections.get(i, Elf64.SH_OFFSET);
            // mold 1 puts .bss at offset 0. patchelf then reads it from there, and fails once the file is smaller.
            boolean unplaced = offset == 0 && sections.type(i) == Section.NOBITS;
            sections.set(i, Elf64.SH_OFFSET, unplaced ? sections.offsets(i - 1).end() : moved.applyAsLong(offset));
        }
    }

    /**
     * Makes room for one more program header. The interpreter's name and the notes that follow the table are found
     * through their own headers, so they can move into the freed space.
     */
    private void moveBehindBundles(ProgramHeaders segments, Pieces front) throws IOException {
        Range block = segments.inTheWay();
        long address = segments.addressOf(block.start());
        new References(elf, sections, limits, Range.sized(address, block.size()), Set.of(), "notes", Set.of())
                .requireNone();
        long offset = Pieces.aligned(front.size(), Long.BYTES) + block.start() % Long.BYTES;
        long newAddress = fatbinAddress + offset - fatbinOffset;
        front.padTo(offset).add(elf.bytes().part(block.start(), block.size()));
        segments.move(block, offset - block.start(), newAddress - address);
        for (int i = 1; i < sections.count(); i++) {
            if (block.overlaps(sections.offsets(i))) {
                long within = sections.get(i, Elf64.SH_OFFSET) - block.start();
                sections.set(i, Elf64.SH_OFFSET, offset + within);
                sections.set(i, Elf64.SH_ADDR, newAddress + within);
            }
        }
    }

    private boolean isInFatbin(long pointer) {
        return Long.compareUnsigned(pointer - fatbinAddress, fatbinSize) < 0;
    }

    private BundleThinner.Place placeOf(long pointer, String what) throws BadInputException {
        BundleThinner.Place place = packed.places().get(pointer - fatbinAddress);
        if (place == null) {
            throw new BadInputException(what + " points at something other than the start of a bundle");
        }
        return place;
    }

    private void patch(long offset, long value) {
        patches.put(offset, Pieces.buffer(Long.BYTES).putLong(value));
    }

    /** Moves the symbols that name bundles. A wrapper that is relocated by such a symbol then follows it. */
    private void redirectSymbols() throws IOException {
        for (int i = 1; i < sections.count(); i++) {
            if (sections.type(i) != Section.SYMTAB && sections.type(i) != Section.DYNSYM) {
                continue;
            }
            ByteBuffer symbols = sections.content(i, elf, limits);
            for (int at = 0; at + Elf64.SYMBOL <= symbols.limit(); at += Elf64.SYMBOL) {
                long value = symbols.getLong(at + Elf64.ST_VALUE);
                if (Binary.u16(symbols, at + Elf64.ST_SHNDX) == fatbinSection && isInFatbin(value)) {
                    BundleThinner.Place place = placeOf(value, "a symbol");
                    namedBySymbols.add(value - fatbinAddress);
                    long symbol = sections.get(i, Elf64.SH_OFFSET) + at;
                    patch(symbol + Elf64.ST_VALUE, fatbinAddress + place.offset());
                    patch(symbol + Elf64.ST_SIZE, Math.min(place.size(), symbols.getLong(at + Elf64.ST_SIZE)));
                }
            }
        }
    }

    /** With RELR, and in a program at a fixed address, the wrapper itself holds its bundle's address. */
    private void redirectWrappers(Set<Long> pointers) throws IOException {
        for (long pointer : pointers) {
            long value = elf.read(pointer, Long.BYTES, "a wrapper").getLong();
            if (value != 0) {
                patch(pointer, fatbinAddress + placeOf(value, "a wrapper").offset());
            }
        }
    }

    /** A relative relocation of a wrapper has the bundle's address as its addend. */
    private void redirectRelocations() throws IOException {
        long relative = requireNonNull(References.RELATIVE.get(elf.abi().machine()));
        for (int i = 1; i < sections.count(); i++) {
            if (sections.type(i) != Section.RELA || !sections.isLoaded(i)) {
                continue;
            }
            ByteBuffer table = sections.content(i, elf, limits);
            for (int at = 0; at + Elf64.RELA <= table.limit(); at += Elf64.RELA) {
                long addend = table.getLong(at + Elf64.R_ADDEND);
                if (isInFatbin(addend) && table.getLong(at + Elf64.R_INFO) == relative) {
                    long relocation = sections.get(i, Elf64.SH_OFFSET) + at;
                    patch(
                            relocation + Elf64.R_ADDEND,
                            fatbinAddress + placeOf(addend, "a wrapper").offset());
                }
            }
        }
    }

    /** Code may reach a bundle that has no wrapper in ways that no table shows. */
    private void requireAllBundlesRegistered(List<Long> targets, int wrappers) throws BadInputException {
        // A wrapper without a target names its bundle by a symbol.
        Set<Long> registered = new HashSet<>(targets.size() < wrappers ? namedBySymbols : Set.of());
        targets.forEach(target -> registered.add(target - fatbinOffset));
        if (!registered.containsAll(packed.places().keySet())) {
            throw new BadInputException("it has a bundle that it never registers with HIP");
        }
    }

    /** The file offset of each wrapper's pointer to its bundle. */
    private static Set<Long> wrapperPointers(ElfLayout file) throws BadInputException {
        Section wrappers = file.section(BundleWrappers.SECTION)
                .orElseThrow(() -> new BadInputException("nothing registers its bundles"));
        Set<Long> pointers = new TreeSet<>();
        for (long at = 0; at + BundleWrappers.SIZE <= wrappers.size(); at += BundleWrappers.SIZE) {
            pointers.add(wrappers.offset() + at + BundleWrappers.POINTER_AT);
        }
        return pointers;
    }

    /** Checks, through the result's own segments and relocations, that each wrapper leads to its bundle's new place. */
    private void requireWrappersAtBundles(ElfLayout result, List<Long> oldTargets) throws IOException {
        List<Long> expected = new ArrayList<>();
        for (long target : oldTargets) {
            expected.add(fatbinOffset
                    + placeOf(target - fatbinOffset + fatbinAddress, "a wrapper")
                            .offset());
        }
        if (!expected.equals(Pointers.follow(result, wrapperPointers(result), limits))) {
            throw new BadInputException("its pointers to its bundles could not be corrected");
        }
    }
}
