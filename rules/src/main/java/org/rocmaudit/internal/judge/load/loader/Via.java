package org.rocmaudit.internal.judge.load.loader;

/** The step of ld.so's search that a place belongs to. */
public enum Via {
    ROOT("root"),
    INTERPRETER("interpreter"),
    PATH("path"),
    RPATH("RPATH"),
    LIBRARY_PATH("LD_LIBRARY_PATH"),
    RUNPATH("RUNPATH"),
    CACHE("cache"),
    DEFAULTS("defaults"),
    /** Not a step of ld.so: found only once ldconfig has run again. */
    STALE_CACHE("ld.so.conf"),
    /** Not a step of ld.so: a lone file's dependency, supplied by name with no place in a tree. */
    SUPPLIED("supplied");

    private final String label;

    Via(String label) {
        this.label = label;
    }

    public String label() {
        return label;
    }
}
