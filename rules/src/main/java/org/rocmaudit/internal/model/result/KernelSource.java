package org.rocmaudit.internal.model.result;

/** Where the kernels of a unit or a subject come from. That decides what its field can be compared with. */
public enum KernelSource {
    /** Precompiled, in its own files. */
    OWN,
    /** In kpack archives or a Tensile directory that were not supplied. */
    SPLIT_OFF,
    /** Compiled on the user's machine, through hipRTC or comgr. */
    RUN_TIME,
    /** In a library that it links, such as rocRAND for hipRAND. HIP itself does not count as one. */
    INHERITED,
    /** It has GPU code, but that holds no kernels or is only embedded in plain data. */
    INCIDENTAL,
    NONE;

    /** Whether the field should name exactly the targets in the subject's own files. */
    public boolean isComparable() {
        return this == OWN || this == INCIDENTAL;
    }

    /** Whether kernels were compiled for it, wherever they lie. */
    public boolean isOwn() {
        return this == OWN || this == SPLIT_OFF;
    }
}
