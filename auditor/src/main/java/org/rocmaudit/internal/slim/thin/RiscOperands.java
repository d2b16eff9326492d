package org.rocmaudit.internal.slim.thin;

import java.nio.ByteBuffer;

/**
 * Finds the addresses that arm64 and ppc64el instructions name. Most take two: one puts the upper part in a register,
 * and a later one adds the lower part.
 */
final class RiscOperands {
    private static final int REGISTERS = 32;
    private static final int TOC_REGISTER = 2;
    private static final long TOC_BIAS = 0x8000;

    private final Range sought;
    private final boolean fixedAddresses;
    private final long toc;
    /** For each register, the upper part that awaits its lower part, or 0. */
    private final long[] upper = new long[REGISTERS];
    /** For each register, what MOVZ and MOVK have put together in it. */
    private final long[] constants = new long[REGISTERS];

    RiscOperands(Range sought, boolean fixedAddresses, long got) {
        this.sought = sought;
        this.fixedAddresses = fixedAddresses;
        toc = got + TOC_BIAS;
    }

    /** See {@link Operands}. */
    boolean nextOnArm64(ByteBuffer code, long codeAddress) {
        long address = codeAddress + code.position();
        int word = code.getInt();
        int target = field(word, 0, 5);
        int base = field(word, 5, 5);
        long wide = signedField(word, 5, 19);
        long lower = field(word, 10, 12);
        if ((word & 0x1f000000) == 0x10000000) { // ADR, or with the top bit ADRP
            long distance = (wide << 2) | field(word, 29, 2);
            return word >= 0
                    ? sought.holds(address + distance)
                    : setUpper(target, (address & ~0xfffL) + (distance << 12), 0, 0xfff);
        }
        if ((word & 0x3b000000) == 0x18000000) { // LDR of a literal
            return sought.holds(address + (wide << 2));
        }
        if ((word & 0xffc00000) == 0x91000000) { // ADD
            return addLower(base, lower);
        }
        if ((word & 0x3b000000) == 0x39000000) { // A load or store, whose offset counts in its own size
            return addLower(base, lower << ((word & 0x04800000) == 0x04800000 ? 4 : word >>> 30));
        }
        if (fixedAddresses && (word & 0xdf800000) == 0xd2800000) { // MOVZ, or with bit 29 MOVK
            boolean keeps = field(word, 29, 1) == 1;
            constants[target] =
                    (keeps ? constants[target] : 0) | ((long) field(word, 5, 16) << (field(word, 21, 2) * 16));
            return keeps && sought.holds(constants[target]);
        }
        return false;
    }

    /** See {@link Operands}. */
    boolean nextOnPpc64(ByteBuffer code, long codeAddress) {
        long address = codeAddress + code.position();
        int word = code.getInt();
        int opcode = word >>> 26;
        int base = field(word, 16, 5);
        long number = (short) word;
        if (opcode == 1) { // A prefix, which with bit 20 makes the next word relative to its own address
            long distance = (signedField(word, 0, 18) << 16) | (code.getInt() & 0xffff);
            return field(word, 20, 1) == 1 && sought.holds(address + distance);
        }
        if (opcode == 15 && (base == TOC_REGISTER || (base == 0 && fixedAddresses))) { // addis
            long value = (base == 0 ? 0 : toc) + (number << 16);
            return setUpper(field(word, 21, 5), value, Short.MIN_VALUE, Short.MAX_VALUE);
        }
        if (opcode == 14 || opcode >= 32) { // addi, a load or a store; from 56 on, two bits belong to the opcode
            long lower = opcode >= 56 ? number & ~3 : number;
            boolean hasBase = base != 0 && opcode != 59 && opcode != 60 && opcode != 63;
            return hasBase && (base == TOC_REGISTER ? sought.holds(toc + lower) : addLower(base, lower));
        }
        return false;
    }

    private static int field(int word, int lowestBit, int bits) {
        return (word >>> lowestBit) & ((1 << bits) - 1);
    }

    private static long signedField(int word, int lowestBit, int bits) {
        return ((long) word << (Long.SIZE - lowestBit - bits)) >> (Long.SIZE - bits);
    }

    /** The upper part decides alone, unless some lower parts would lead to a neighbouring section. */
    private boolean setUpper(int register, long value, long leastLower, long mostLower) {
        upper[register] = value;
        return sought.holds(value + leastLower) && sought.holds(value + mostLower);
    }

    private boolean addLower(int register, long lower) {
        long value = upper[register];
        upper[register] = 0;
        return value != 0 && sought.holds(value + lower);
    }
}
