package org.rocmaudit.internal.input.elf;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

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
 * Finds the calls by which x86-64 code registers its kernels. They have the shape f(bundle, handle, name, name, -1, ...),
 * which clang writes in the same few instructions at every level of optimisation.
 */
@SuppressWarnings("ByteBufferBackingArray") // Bytes.read wraps a whole array of its own.
public final class KernelRegistrations {
    private static final int EM_X86_64 = 62;
    private static final int WINDOW = 1 << 18;
    private static final int BEFORE = 24;
    private static final int AFTER = 80;
    private static final int LONGEST_NAME = 1 << 16;

    /** mov $-1,%r8d */
    private static final String MINUS_ONE = "A\270\377\377\377\377";

    /** lea name(%rip), into %rcx or %rdx */
    private static final List<String> LOADS = List.of("H\215\015", "H\215\025");

    /** In a program that is not position-independent: mov $name, into the same two, or their lower halves. */
    private static final List<String> ABSOLUTE_LOADS = List.of("\271", "\272");

    /** mov between those two */
    private static final List<String> COPIES = List.of("H\211\312", "H\211\321");

    /** call, and call through the GOT */
    private static final List<String> CALLS = List.of("\350", "\377\025");

    private final ElfLayout elf;
    private final Bytes data;
    private final Section constants;
    private final Limits limits;
    private final Set<Long> seen = new HashSet<>();
    private long nameBytes;
    private final Map<Long, List<String>> namesByCallee = new TreeMap<>();

    private KernelRegistrations(ElfLayout elf, Bytes data, Section constants, Limits limits) {
        this.constants = constants;
        this.limits = limits;
        this.data = data;
        this.elf = elf;
    }

    /** The names in such calls, in one list for each function that is called. None for any other processor. */
    public static Collection<List<String>> in(ElfLayout elf, Bytes data, Limits limits) throws IOException {
        Section text = elf.section(".text").filter(Section::hasContent).orElse(null);
        Section constants = elf.section(".rodata").filter(Section::hasContent).orElse(null);
        if (text == null || constants == null || elf.abi().machine() != EM_X86_64) {
            return List.of();
        }
        KernelRegistrations found = new KernelRegistrations(elf, data, constants, limits);
        for (Segment segment : elf.segments()) {
            if (segment.type() == Segment.LOAD
                    && Long.compareUnsigned(text.offset() - segment.offset(), segment.fileSize()) < 0) {
                found.scan(text, segment.address() - segment.offset());
            }
        }
        return found.namesByCallee.values();
    }

    private void scan(Section text, long bias) throws IOException {
        for (long from = 0; from < text.size(); from += WINDOW) {
            long start = Math.max(0, from - BEFORE);
            ByteBuffer code = data.read(
                    text.offset() + start, (int) (Math.min(text.size(), from + WINDOW + AFTER) - start), ".text");
            int end = (int) Math.min(code.limit(), from + WINDOW - start);
            for (int at = nextMinusOne(code.array(), (int) (from - start));
                    at < end;
                    at = nextMinusOne(code.array(), at + 1)) {
                readCall(code, at, text.offset() + start + bias);
            }
        }
    }

    /** Its operand is four equal bytes, so only every fourth byte has to be looked at. */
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
        int call = operand(code, CALLS, at + MINUS_ONE.length(), at + AFTER - Long.BYTES);
        if (call < 0) {
            return;
        }
        long callee = address + call + Integer.BYTES + code.getInt(call);
        int relative = operand(code, LOADS, at - 1, at - BEFORE);
        if (relative >= 0 && operand(code, COPIES, relative, call) >= 0) {
            add(callee, address + relative + Integer.BYTES + code.getInt(relative));
            return;
        }
        for (int load = operand(code, ABSOLUTE_LOADS, Math.max(0, at - BEFORE), at);
                load >= 0 && elf.type() == ElfLayout.ET_EXEC;
                load = operand(code, ABSOLUTE_LOADS, load, at)) {
            boolean twice = Binary.has(code, load + Integer.BYTES, "\271")
                    && load + 9 <= code.limit()
                    && code.getInt(load + 5) == code.getInt(load);
            boolean wide = load >= 2 && Binary.has(code, load - 2, "H") && operand(code, COPIES, load, call) >= 0;
            if (twice || wide) {
                add(callee, Binary.u32(code, load));
                return;
            }
        }
    }

    /** Where the operand of the nearest of these two instructions is, searching in either direction; or -1. */
    private static int operand(ByteBuffer code, List<String> opcodes, int from, int to) {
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

    private void add(long callee, long nameAddress) throws IOException {
        long offset = seen.add(nameAddress) ? elf.findOffset(nameAddress).orElse(-1L) : -1;
        long left = constants.offset() + constants.size() - offset;
        for (int length = 256; offset >= constants.offset() && left > 0 && length <= LONGEST_NAME; length *= 4) {
            byte[] text = data.read(offset, (int) Math.min(left, length), "a kernel's name")
                    .array();
            int end = new String(text, ISO_8859_1).indexOf(0);
            if (end >= 0) {
                nameBytes += end;
                limits.table(nameBytes, "the names of the registered kernels");
                namesByCallee.computeIfAbsent(callee, key -> new ArrayList<>()).add(Names.decode(text, 0, end));
                return;
            }
        }
    }
}
