package org.rocmaudit.internal.slim.thin;

import java.nio.ByteBuffer;

/**
 * Finds the addresses that amd64 instructions name. It steps from one instruction to the next, since among all the
 * bytes of a large library some would always look like an address.
 */
final class Amd64Operands implements Operands {
    /**
     * What follows each opcode, 16 opcodes to a word: nothing (.), a ModRM byte (m), or an immediate of 1 byte (b), 2
     * (w), 3 (e), 4 (d), 8 (q), the operand size up to 4 (z) or up to 8 (v). B and Z have a ModRM byte before the
     * immediate. A prefix is p.
     */
    private static final String ONE_BYTE = """
            mmmmbz..mmmmbz.. mmmmbz..mmmmbz.. mmmmbzp.mmmmbzp. mmmmbzp.mmmmbzp.
            pppppppppppppppp ................ ...mppppzZbB.... bbbbbbbbbbbbbbbb
            BZ.Bmmmmmmmmmmmm ................ qqqq....bz...... bbbbbbbbvvvvvvvv
            BBw...BZe.w..b.. mmmm....mmmmmmmm bbbbbbbbdd.b.... p.pp..BZ......mm
            """.replaceAll("\\s", "");

    /** The same for the opcodes that follow 0x0f. */
    private static final String TWO_BYTES = """
            mmmm.........m.B mmmmmmmmmmmmmmmm mmmm....mmmmmmmm ................
            mmmmmmmmmmmmmmmm mmmmmmmmmmmmmmmm mmmmmmmmmmmmmmmm BBBBmmm.mmmmmmmm
            dddddddddddddddd mmmmmmmmmmmmmmmm ...mBmmm...mBmmm mmmmmmmmmmBmmmmm
            mmBmBBBm........ mmmmmmmmmmmmmmmm mmmmmmmmmmmmmmmm mmmmmmmmmmmmmmmm
            """.replaceAll("\\s", "");

    private static final int MOST_PREFIXES = 14;

    private final Range sought;
    private final boolean fixedAddresses;
    private final long got;
    /** In bytes, as the prefixes of the current instruction set it. */
    private int operandSize;

    Amd64Operands(Range sought, boolean fixedAddresses, long got) {
        this.sought = sought;
        this.fixedAddresses = fixedAddresses;
        this.got = got;
    }

    @Override
    public boolean nextNamesSought(ByteBuffer code, long codeAddress) {
        char form = readOpcode(code);
        boolean relative = false;
        long displacement = 0;
        if (form == 'm' || form == 'B' || form == 'Z') {
            int modRm = next(code);
            int mode = modRm >> 6;
            int base = mode != 3 && (modRm & 7) == 4 ? next(code) & 7 : modRm & 7;
            relative = mode == 0 && (modRm & 7) == 5;
            displacement = number(code, mode == 1 ? 1 : mode == 2 || (mode == 0 && base == 5) ? 4 : 0);
        }
        int size = immediateSize(form);
        long immediate = number(code, size);
        if (relative) {
            displacement += codeAddress + code.position();
        }
        // The large code models give an address as its distance from the GOT, which lies behind all constants.
        return ((relative || fixedAddresses) && sought.holds(displacement))
                || (fixedAddresses && form != 'd' && sought.holds(immediate))
                || (size == Long.BYTES && immediate < 0 && sought.holds(got + immediate));
    }

    /** Reads the prefixes and the opcode, and returns the letter for what follows. */
    private char readOpcode(ByteBuffer code) {
        operandSize = 4;
        int opcode = next(code);
        for (int i = 0; i < MOST_PREFIXES && ONE_BYTE.charAt(opcode) == 'p'; i++) {
            operandSize = opcode == 0x66 ? 2 : (opcode & 0xf8) == 0x48 ? 8 : operandSize;
            opcode = next(code);
        }
        int following = code.get(code.position()) & 0xff;
        return switch (opcode) {
            case 0x0f ->
                following == 0x38 ? formIn(2, 1, code) : following == 0x3a ? formIn(3, 1, code) : formIn(1, 0, code);
            case 0xc5 -> formIn(1, 1, code); // VEX
            case 0xc4 -> formIn(following & 0x1f, 2, code); // VEX
            case 0x62 -> formIn(following & 7, 3, code); // EVEX
            // Of these two groups, only TEST has an immediate.
            case 0xf6, 0xf7 -> (following & 0x30) == 0 ? ONE_BYTE.charAt(opcode) : 'm';
            default -> ONE_BYTE.charAt(opcode);
        };
    }

    private static char formIn(int opcodeMap, int bytesBeforeOpcode, ByteBuffer code) {
        int opcode = next(code.position(code.position() + bytesBeforeOpcode));
        return opcodeMap == 1 ? TWO_BYTES.charAt(opcode) : opcodeMap == 3 ? 'B' : 'm';
    }

    private int immediateSize(char form) {
        return switch (form) {
            case 'b', 'B' -> 1;
            case 'w' -> 2;
            case 'e' -> 3;
            case 'd' -> 4;
            case 'q' -> 8;
            case 'z', 'Z' -> Math.min(operandSize, 4);
            case 'v' -> operandSize;
            default -> 0;
        };
    }

    private static int next(ByteBuffer code) {
        return code.get() & 0xff;
    }

    /** A number too short to be an address is passed over, and reads as 0. */
    private static long number(ByteBuffer code, int size) {
        int at = code.position();
        code.position(at + size);
        return size == Long.BYTES ? code.getLong(at) : size == Integer.BYTES ? code.getInt(at) : 0;
    }
}
