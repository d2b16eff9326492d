package org.rocmaudit.internal.input.gpu;

/** The bytes of one segment or section of a code object. */
record ObjectPart(long offset, long size, boolean isCode) {
    long end() {
        return offset + size;
    }
}
