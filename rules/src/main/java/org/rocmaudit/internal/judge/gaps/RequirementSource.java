package org.rocmaudit.internal.judge.gaps;

/** Who requires a target of a subject. */
public enum RequirementSource {
    /** The user with --expect, or the source package. */
    RUN,
    /** The package's own field. */
    FIELD,
    /** A file with code for a target needs that target in all its bundles and kernel files. */
    ITSELF,
    /** A file with code for gfx90a:xnack+ needs code for gfx90a in its default mode too. */
    DEFAULT_MODE,
    /** A binary needs its own targets in the libraries that it loads. */
    CALLER,
    /** An image's HSA_OVERRIDE_GFX_VERSION. */
    OVERRIDE
}
