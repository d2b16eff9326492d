package org.rocmaudit.internal.slim.thin;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Map;
import java.util.Set;
import org.rocmaudit.internal.input.elf.Elf64;
import org.rocmaudit.internal.input.elf.ElfLayout;
import org.rocmaudit.internal.input.elf.ElfMachine;
import org.rocmaudit.internal.input.elf.Section;
import org.rocmaudit.internal.support.BadInputException;
import org.rocmaudit.internal.support.Limits;
import org.rocmaudit.internal.support.bytes.Binary;

/**
 * Searches a linked file for whatever leads to addresses whose content is about to move: relocations, exported symbols,
 * instructions and, in a program at a fixed address, plain numbers.
 *
 * @param starts the addresses at which its parts start
 * @param what names the content in a refusal
 * @param patched the file offsets of the pointers that may lead there, as the caller corrects them
 */
record References(
        ElfLayout elf,
        SectionTable sections,
        Limits limits,
        Range sought,
        Set<Long> starts,
        String what,
        Set<Long> patched) {
    /** The type of a relative relocation on amd64, arm64 and ppc64el. */
    static final Map<Integer, Long> RELATIVE =
            Map.of(ElfMachine.X86_64, 8L, ElfMachine.AARCH64, 1027L, ElfMachine.PPC64, 22L);

    private static final int RELR = 19;
    /** The section types REL, CREL, Android's REL, RELA and RELR, and arm64's signed RELR. */
    private static final Set<Integer> UNREAD_RELOCATIONS =
            Set.of(9, 0x40000014, 0x60000001, 0x60000002, 0x6fffff00, 0x70000004);

    /** With -fgpu-rdc, clang exports a bundle under such a name, for the wrappers alone. */
    private static final String CLANG_SYMBOL = "__hip_fatbin";

    private static final int BLOCK = 1 << 18;

    void requireNone() throws IOException {
        for (int i = 1; i < sections.count(); i++) {
            if (!sections.isLoaded(i) || elf.sections().get(i - 1).name().equals(HostThinner.FATBIN)) {
                continue;
            }
            switch (sections.type(i)) {
                case Section.RELA -> checkRela(i);
                case RELR -> checkRelr(sections.content(i, elf, limits));
                case Section.DYNSYM -> checkExports(i);
                case Section.PROGBITS -> checkContent(i);
                default -> {
                    if (UNREAD_RELOCATIONS.contains(sections.type(i))) {
                        throw new BadInputException("its relocations are in another form than RELA or RELR");
                    }
                }
            }
        }
    }

    private void checkRela(int section) throws IOException {
        long relative = requireNonNull(RELATIVE.get(elf.abi().machine()));
        ByteBuffer table = sections.content(section, elf, limits);
        ByteBuffer symbols = sections.content(sections.link(section), elf, limits);
        for (int at = 0; at + Elf64.RELA <= table.limit(); at += Elf64.RELA) {
            long info = table.getLong(at + Elf64.R_INFO);
            long addend = table.getLong(at + Elf64.R_ADDEND);
            long symbol = (info >>> 32) * Elf64.SYMBOL;
            if (info == relative) {
                checkPointer(table.getLong(at), addend);
            } else if (symbol != 0 && symbol + Elf64.SYMBOL <= symbols.limit() && isAddress(symbols, (int) symbol)) {
                checkPointer(table.getLong(at), symbols.getLong((int) symbol + Elf64.ST_VALUE) + addend);
            }
        }
    }

    /** An even entry is the address of a pointer. An odd one is a bitmap of the 63 words that come next. */
    private void checkRelr(ByteBuffer table) throws IOException {
        long next = 0;
        for (int at = 0; at + Long.BYTES <= table.limit(); at += Long.BYTES) {
            long entry = table.getLong(at);
            boolean isBitmap = (entry & 1) != 0;
            long first = isBitmap ? next : entry;
            for (long bits = isBitmap ? entry >>> 1 : 1; bits != 0; bits &= bits - 1) {
                long pointer = first + (long) Long.numberOfTrailingZeros(bits) * Long.BYTES;
                long offset = elf.findOffset(pointer).orElse(-1L);
                checkPointer(pointer, elf.read(offset, Long.BYTES, "a pointer").getLong());
            }
            next = first + (isBitmap ? Long.SIZE - 1L : 1L) * Long.BYTES;
        }
    }

    private void checkPointer(long address, long value) throws BadInputException {
        if (sought.holds(value) && !patched.contains(elf.findOffset(address).orElse(-1L))) {
            throw refusal("the pointer at 0x" + Long.toHexString(address) + " points");
        }
    }

    private void checkExports(int section) throws IOException {
        ByteBuffer symbols = sections.content(section, elf, limits);
        ByteBuffer names = sections.content(sections.link(section), elf, limits);
        for (int at = 0; at + Elf64.SYMBOL <= symbols.limit(); at += Elf64.SYMBOL) {
            boolean isLocal = Binary.u8(symbols, at + Elf64.ST_INFO) >> 4 == 0;
            if (!isLocal && isAddress(symbols, at) && sought.holds(symbols.getLong(at + Elf64.ST_VALUE))) {
                String name = Binary.cString(names, Binary.u32(symbols, at), limits, "a symbol's name");
                if (!name.startsWith(CLANG_SYMBOL)) {
                    throw refusal("the exported symbol " + name + " points");
                }
            }
        }
    }

    /** Not so for an undefined or a thread-local symbol. */
    private static boolean isAddress(ByteBuffer symbols, int at) {
        int threadLocal = 6;
        return Binary.u16(symbols, at + Elf64.ST_SHNDX) != 0
                && (Binary.u8(symbols, at + Elf64.ST_INFO) & 0xf) != threadLocal;
    }

    private void checkContent(int section) throws IOException {
        boolean isCode = (sections.get(section, Elf64.SH_FLAGS) & Section.EXECUTABLE) != 0;
        if (isCode) {
            search(section, instructions(), "the code");
        }
        // Compilers for amd64 put no constants among the instructions.
        if (hasFixedAddresses() && !(isCode && elf.abi().machine() == ElfMachine.X86_64)) {
            long toOffset = sections.get(section, Elf64.SH_OFFSET) - sections.get(section, Elf64.SH_ADDR);
            Operands numbers = (data, address) -> {
                int at = data.position();
                data.position(at + 1);
                return mayBePointer(data.getLong(at), address + at) && !isPatched(address + at + toOffset);
            };
            search(section, numbers, "the number");
        }
    }

    /**
     * Nothing tells a pointer from a number. Only a packed structure has an unaligned one, while most small numbers look
     * like an address when read askew, so those must lead to the very start of a part.
     */
    private boolean mayBePointer(long value, long address) {
        return sought.holds(value) && (address % Long.BYTES == 0 || starts.contains(value));
    }

    /** Whether the eight bytes at a file offset overlap a pointer that the caller corrects. */
    private boolean isPatched(long offset) {
        return patched.stream().anyMatch(pointer -> Math.abs(pointer - offset) < Long.BYTES);
    }

    private boolean hasFixedAddresses() {
        return elf.type() != ElfLayout.ET_DYN;
    }

    private Operands instructions() {
        RiscOperands risc = new RiscOperands(sought, hasFixedAddresses(), addressOf(".got"));
        long got = addressOf(elf.section(".got.plt").isPresent() ? ".got.plt" : ".got");
        return switch (elf.abi().machine()) {
            case ElfMachine.AARCH64 -> risc::nextOnArm64;
            case ElfMachine.PPC64 -> risc::nextOnPpc64;
            default -> new Amd64Operands(sought, hasFixedAddresses(), got);
        };
    }

    private long addressOf(String name) {
        return elf.section(name)
                .map(section -> sections.get(elf.sections().indexOf(section) + 1, Elf64.SH_ADDR))
                .orElse(0L);
    }

    private void search(int section, Operands operands, String kind) throws IOException {
        Range content = sections.offsets(section);
        for (long done = 0; done < content.size(); ) {
            long address = sections.get(section, Elf64.SH_ADDR) + done;
            int length = (int) Math.min(content.size() - done, BLOCK + Operands.LONGEST);
            ByteBuffer block = Pieces.buffer(length + Operands.LONGEST)
                    .put(elf.read(content.start() + done, length, "a section"))
                    .rewind();
            while (block.position() < Math.min(length, BLOCK)) {
                long at = address + block.position();
                if (operands.nextNamesSought(block, address)) {
                    throw refusal(kind + " at 0x" + Long.toHexString(at) + " may point");
                }
            }
            done += block.position();
        }
    }

    private BadInputException refusal(String reference) {
        return new BadInputException(reference + " into its " + what);
    }
}
