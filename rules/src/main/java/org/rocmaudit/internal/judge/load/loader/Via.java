package org.rocmaudit.internal.judge.load.loader;

/** The step of ld.so's search in which a path is tried. */
public enum Via {
    /** The binary that is started. */
    ROOT("root"),
    INTERPRETER("interpreter"),
    /** A requested name with a slash, which is opened without a search. */
    PATH("path"),
    RPATH("RPATH"),
    LIBRARY_PATH("LD_LIBRARY_PATH"),
    RUNPATH("RUNPATH"),
    CACHE("cache"),
    DEFAULTS("defaults"),
    /** Not a step of ld.so: found only once ldconfig has run again. */
    STALE_CACHE("ld.so.conf"),
    /** Not a step of ld.so: a library of the context that has no place in the tree, and is found by its name. */
    SUPPLIED("supplied");

    private final String label;

    Via(String label) {
        this.label = label;
    }

    public String label() {
        return label;
    }
}
