package org.rocmaudit.internal.model.facts;

/** The container formats in which GPU code is found. */
public enum Packing {
    BUNDLE,
    COMPRESSED_BUNDLE,
    OFFLOAD_BINARY,
    /** One section for each target, in an object compiled with -fgpu-rdc. */
    RDC_SECTIONS,
    CODE_OBJECT,
    KPACK,
    /** AOTriton's pack of kernel images. */
    AKS2,
    /** No reader produces this, but stored reports may hold it. */
    KERNEL_DATABASE,

    FATBIN,
    /** Found in a binary's plain data. */
    EMBEDDED,
    /** A kernel database whose target only its file name tells. */
    NAMED_DATABASE;

    /** Whether code in this form counts toward the targets that a package was built for. */
    public boolean countsAsBuilt() {
        return this != EMBEDDED && this != NAMED_DATABASE;
    }

    public boolean isBundle() {
        return this == BUNDLE || this == COMPRESSED_BUNDLE;
    }
}
