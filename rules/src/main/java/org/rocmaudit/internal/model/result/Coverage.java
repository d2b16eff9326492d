package org.rocmaudit.internal.model.result;

/** One cell of the built-for matrix: how a subject was built for a target. Whether it runs is the {@link Result}. */
public enum Coverage {
    NATIVE,
    GENERIC,
    SPIRV,
    RUN_TIME,
    INHERITED,
    EMBEDDED,
    /** Some of its binaries, bundles or kernel files lack the target or are damaged. */
    PARTIAL,
    /** The field declares the target, and no code serves it. */
    MISSING,
    UNDECLARED,
    /** The field declares the target, and only the archive's index was read. */
    DECLARED;

    /** Whether the subject has all that it should have for the target. */
    public boolean isWhole() {
        return this != MISSING && this != DECLARED && this != EMBEDDED && this != PARTIAL;
    }
}
