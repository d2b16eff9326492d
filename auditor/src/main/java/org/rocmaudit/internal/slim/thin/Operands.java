package org.rocmaudit.internal.slim.thin;

import java.nio.ByteBuffer;

/** Reads machine code in order, in search of certain addresses. */
interface Operands {
    /** No call reads more bytes than this. */
    int LONGEST = 64;

    /**
     * Moves past one instruction, and tells whether it names one of the addresses.
     *
     * @param codeAddress the address of the buffer's first byte
     */
    boolean nextNamesSought(ByteBuffer code, long codeAddress);
}
