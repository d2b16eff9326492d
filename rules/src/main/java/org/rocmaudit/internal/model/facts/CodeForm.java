package org.rocmaudit.internal.model.facts;

/** The form of a piece of GPU code: machine code, or one of the intermediate languages. */
public enum CodeForm {
    NATIVE,
    SPIRV,
    /** Compiler IR that has not been linked yet. */
    BITCODE,
    PTX
}
