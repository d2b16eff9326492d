package org.rocmaudit.internal.model.facts;

/** What a piece of device code is made of. */
public enum CodeForm {
    NATIVE,
    SPIRV,
    /** Compiler IR that has not been linked yet. */
    BITCODE,
    PTX
}
