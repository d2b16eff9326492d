package org.rocmaudit.internal.model.facts;

/** What an ELF file is for. */
public enum ElfKind {
    /** A fixed-address or position-independent executable. */
    PROGRAM,
    LIBRARY,
    OBJECT,
    DEBUG,
    OTHER
}
