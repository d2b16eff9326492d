package org.rocmaudit.internal.model.facts;

import org.jspecify.annotations.Nullable;

/** The CPU architecture of an ELF file, which must agree between a program and the libraries that it loads. */
public record Abi(int machine, int bits, boolean bigEndian, boolean softFloatArm) {
    // Written out because the generated methods take tens of milliseconds to link on every start.
    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Abi abi && code() == abi.code();
    }

    @Override
    public int hashCode() {
        return code();
    }

    private int code() {
        return machine << 10 | bits << 2 | (bigEndian ? 2 : 0) | (softFloatArm ? 1 : 0);
    }
}
