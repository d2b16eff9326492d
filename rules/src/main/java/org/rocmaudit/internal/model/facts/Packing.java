package org.rocmaudit.internal.model.facts;

/** How device code is packed. */
public enum Packing {
    BUNDLE,
    COMPRESSED_BUNDLE,
    OFFLOAD_BINARY,
    /** One section for each target, in an object compiled with -fgpu-rdc. */
    RDC_SECTIONS,
    CODE_OBJECT,
    KPACK,
    AKS2,
    /** Only in stored reports. */
    KERNEL_DATABASE,

    FATBIN,
    /** Found in a binary's plain data. */
    EMBEDDED,
    /** A kernel database whose target only its file name tells. */
    NAMED_DATABASE;

    public boolean countsAsBuilt() {
        return this != EMBEDDED && this != NAMED_DATABASE;
    }

    public boolean isBundle() {
        return this == BUNDLE || this == COMPRESSED_BUNDLE;
    }
}
