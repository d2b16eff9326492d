package org.rocmaudit.internal.read.elf;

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
import org.rocmaudit.internal.io.Binary;
import org.rocmaudit.internal.io.Bytes;
import org.rocmaudit.internal.io.Limits;

/**
 * Finds the calls by which x86-64 code registers its kernels. They have the shape f(bundle, handle, name, name, -1, ...),
 * which clang writes in the same few instructions at every level of optimisation.
 */
public final class KernelRegistrations {
    private static final int EM_X86_64 = 62;
    private static final int ET_EXEC = 2;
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
    private final Limits limits;
    private final Set<Long> seen = new HashSet<>();
    private long nameBytes;
    private final Map<Long, List<String>> namesByCallee = new TreeMap<>();

    private KernelRegistrations(ElfLayout elf, Bytes data, Limits limits) {
        this.limits = limits;
        this.data = data;
        this.elf = elf;
    }

    /** The names in such calls, in one list for each function that is called. None for any other processor. */
    public static Collection<List<String>> in(ElfLayout elf, Bytes data, Limits limits) throws IOException {
        KernelRegistrations found = new KernelRegistrations(elf, data, limits);
        Section text = elf.section(".text").filter(Section::hasContent).orElse(null);
        for (Segment segment : elf.segments()) {
            if (text != null
                    && elf.abi().machine() == EM_X86_64
                    && segment.type() == Segment.LOAD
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
            String bytes = new String(code.array(), ISO_8859_1);
            for (int at = bytes.indexOf(MINUS_ONE, (int) (from - start));
                    at >= 0 && start + at < from + WINDOW;
                    at = bytes.indexOf(MINUS_ONE, at + 1)) {
                readCall(code, at, text.offset() + start + bias);
            }
        }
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
                load >= 0 && elf.type() == ET_EXEC;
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

    /** Where the operand of the nearest of these instructions is, searching in either direction; or -1. */
    private static int operand(ByteBuffer code, List<String> opcodes, int from, int to) {
        for (int at = from; at != to && at >= 0; at += Integer.signum(to - from)) {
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
        for (Section section : elf.sections()) {
            long left = section.offset() + section.size() - offset;
            if (section.isPlainData() && offset >= section.offset() && left > 0) {
                for (int length = 256; length <= LONGEST_NAME; length *= 4) {
                    ByteBuffer text = data.read(offset, (int) Math.min(left, length), "a kernel's name");
                    int end = new String(text.array(), ISO_8859_1).indexOf(0);
                    nameBytes += Math.max(0, end);
                    limits.table(nameBytes, "the names of the registered kernels");
                    if (end >= 0) {
                        namesByCallee
                                .computeIfAbsent(callee, key -> new ArrayList<>())
                                .add(Binary.text(text, 0, end));
                        return;
                    }
                }
            }
        }
    }
}
