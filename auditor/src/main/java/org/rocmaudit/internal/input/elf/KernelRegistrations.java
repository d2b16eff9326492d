package org.rocmaudit.internal.input.elf;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.rocmaudit.internal.support.Limits;
import org.rocmaudit.internal.support.Names;
import org.rocmaudit.internal.support.bytes.Binary;
import org.rocmaudit.internal.support.bytes.Bytes;

/**
 * Finds the names of the kernels that an x86-64 binary registers, by matching its machine code. The call is {@code
 * __hipRegisterFunction(bundle, handle, name, name, -1, ...)}, which clang writes in the same few instructions at every
 * level of optimisation. The search finds the -1, and then the call and the name around it.
 */
@SuppressWarnings("ByteBufferBackingArray") // Bytes.read wraps a whole array of its own.
public final class KernelRegistrations {
    private static final int WINDOW = 1 << 18;
    private static final int LONGEST_NAME = 1 << 16;

    // How many bytes around the -1 the other instructions may be.
    private static final int BEFORE = 24;
    private static final int AFTER = 80;

    /** mov $-1,%r8d */
    private static final String MINUS_ONE = "A\270\377\377\377\377";

    /** lea name(%rip), into %rcx or %rdx */
    private static final List<String> RELATIVE_LOADS = List.of("H\215\015", "H\215\025");

    /** mov $name, into %ecx or %edx (or %rcx or %rdx), in a program that is not position-independent */
    private static final List<String> ABSOLUTE_LOADS = List.of("\271", "\272");

    /** mov %rcx,%rdx and mov %rdx,%rcx */
    private static final List<String> COPIES = List.of("H\211\312", "H\211\321");

    /** call, and call through the GOT */
    private static final List<String> CALLS = List.of("\350", "\377\025");

    private final ElfLayout elf;
    private final Bytes data;
    private final Section rodata;
    private final Limits limits;
    private final Set<Long> seenAddresses = new HashSet<>();
    private long nameBytes;
    private final Map<Long, List<String>> namesByCallee = new TreeMap<>();

    private KernelRegistrations(ElfLayout elf, Bytes data, Section rodata, Limits limits) {
        this.rodata = rodata;
        this.limits = limits;
        this.data = data;
        this.elf = elf;
    }

    /** The names that such calls pass, in one list for each called function. Empty unless the file is for x86-64. */
    public static Collection<List<String>> in(ElfLayout elf, Bytes data, Limits limits) throws IOException {
        Section text = elf.sectionWithContent(".text");
        Section rodata = elf.sectionWithContent(".rodata");
        if (text == null || rodata == null || elf.abi().machine() != ElfMachine.X86_64) {
            return List.of();
        }
        KernelRegistrations found = new KernelRegistrations(elf, data, rodata, limits);
        for (Segment segment : elf.segments()) {
            if (segment.type() == Segment.LOAD
                    && Long.compareUnsigned(text.offset() - segment.offset(), segment.fileSize()) < 0) {
                found.scan(text, segment.address() - segment.offset());
            }
        }
        return found.namesByCallee.values();
    }

    private void scan(Section text, long addressMinusOffset) throws IOException {
        for (long from = 0; from < text.size(); from += WINDOW) {
            long start = Math.max(0, from - BEFORE);
            ByteBuffer code = data.read(
                    text.offset() + start, (int) (Math.min(text.size(), from + WINDOW + AFTER) - start), ".text");
            int end = (int) Math.min(code.limit(), from + WINDOW - start);
            for (int at = nextMinusOne(code.array(), (int) (from - start));
                    at < end;
                    at = nextMinusOne(code.array(), at + 1)) {
                readCall(code, at, text.offset() + start + addressMinusOffset);
            }
        }
    }

    /** The position of the next MINUS_ONE. Its operand is four 0xff bytes, so probing every fourth byte finds it. */
    private static int nextMinusOne(byte[] code, int from) {
        for (int probe = from + 5; probe < code.length; probe += 4) {
            for (int at = probe - 2; at >= probe - 5 && code[at + 2] == -1; at--) {
                if (code[at] == 'A' && Binary.has(ByteBuffer.wrap(code), at, MINUS_ONE)) {
                    return at;
                }
            }
        }
        return code.length;
    }

    private void readCall(ByteBuffer code, int at, long address) throws IOException {
        int call = findOperand(code, CALLS, at + MINUS_ONE.length(), at + AFTER - Long.BYTES);
        if (call < 0) {
            return;
        }
        long callee = address + call + Integer.BYTES + code.getInt(call);
        int relative = findOperand(code, RELATIVE_LOADS, at - 1, at - BEFORE);
        if (relative >= 0 && findOperand(code, COPIES, relative, call) >= 0) {
            addName(callee, address + relative + Integer.BYTES + code.getInt(relative));
            return;
        }
        if (elf.type() != ElfLayout.ET_EXEC) {
            return;
        }
        for (int load = findOperand(code, ABSOLUTE_LOADS, Math.max(0, at - BEFORE), at);
                load >= 0;
                load = findOperand(code, ABSOLUTE_LOADS, load, at)) {
            boolean loadedTwice = Binary.has(code, load + Integer.BYTES, "\271")
                    && load + 9 <= code.limit()
                    && code.getInt(load + 5) == code.getInt(load);
            boolean loadedAndCopied =
                    load >= 2 && Binary.has(code, load - 2, "H") && findOperand(code, COPIES, load, call) >= 0;
            if (loadedTwice || loadedAndCopied) {
                addName(callee, Binary.u32(code, load));
                return;
            }
        }
    }

    /** The position just after the nearest of two opcodes, or -1. The search runs backwards if {@code to < from}. */
    private static int findOperand(ByteBuffer code, List<String> opcodes, int from, int to) {
        byte[] bytes = code.array();
        String one = opcodes.get(0);
        String other = opcodes.get(1);
        for (int at = from; at != to && at >= 0 && at < bytes.length; at += to > from ? 1 : -1) {
            if (bytes[at] != (byte) one.charAt(0) && bytes[at] != (byte) other.charAt(0)) {
                continue;
            }
            for (String opcode : opcodes) {
                if (Binary.has(code, at, opcode) && at + opcode.length() + Integer.BYTES <= code.limit()) {
                    return at + opcode.length();
                }
            }
        }
        return -1;
    }

    /** Reads the string at an address in .rodata. An address without one is no fault, as the match may be chance. */
    private void addName(long callee, long nameAddress) throws IOException {
        long offset =
                seenAddresses.add(nameAddress) ? elf.findOffset(nameAddress).orElse(-1L) : -1;
        long left = rodata.offset() + rodata.size() - offset;
        for (int length = 256; offset >= rodata.offset() && left > 0 && length <= LONGEST_NAME; length *= 4) {
            byte[] text = data.read(offset, (int) Math.min(left, length), "a kernel's name")
                    .array();
            int end = Binary.indexOfZero(text, 0, text.length);
            if (end >= 0) {
                nameBytes += end;
                limits.table(nameBytes, "the names of the registered kernels");
                namesByCallee.computeIfAbsent(callee, key -> new ArrayList<>()).add(Names.decode(text, 0, end));
                return;
            }
        }
    }
}
