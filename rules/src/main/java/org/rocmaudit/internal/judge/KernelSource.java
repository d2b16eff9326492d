package org.rocmaudit.internal.judge;

import org.rocmaudit.internal.facts.ElfFacts;
import org.rocmaudit.internal.place.LibraryRole;

/** Where a subject's kernels come from, which decides what its field can be held against. */
public enum KernelSource {
    /** Precompiled, in its own files. */
    OWN,
    /** In kpack archives that were not supplied. */
    SPLIT_OFF,
    RUN_TIME,
    /** In a ROCm library that it links. */
    INHERITED,
    /** It has GPU code, but without kernels or only embedded. */
    INCIDENTAL,
    NONE;

    public static boolean compilesAtRunTime(ElfFacts elf) {
        return elf.mentions().contains(ElfFacts.HIPRTC_CALL)
                || elf.mentions().contains(ElfFacts.COMGR_CALL)
                || elf.linkage().needed().stream().anyMatch(LibraryRole.COMPILER::includes);
    }

    /** Whether the field should name exactly what is in the subject's files. */
    public boolean isComparable() {
        return this == OWN || this == INCIDENTAL;
    }
}
