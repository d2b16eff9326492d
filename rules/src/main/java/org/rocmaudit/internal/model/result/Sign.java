package org.rocmaudit.internal.model.result;

import java.util.List;

/** What a cell of the runs-on matrix can say. Each has a symbol of its own, so that colour is never needed to read it. */
public enum Sign {
    RUNS("Y", "runs", "runs"),
    PARTLY("P", "only part of it runs", "runs only in part: some of its GPU code lacks this GPU"),
    OWN("X", "no code for it", "does not run: it has no code for this GPU"),
    LIBRARY(
            "L",
            "stopped by a library",
            "does not run: a library or the runtime lacks this GPU, or cannot load its code"),
    BROKEN(
            "B",
            "broken",
            "is broken: it cannot be installed, started or loaded, is damaged, or has no GPU code at all"),
    UNKNOWN(
            "?",
            "not known",
            "may or may not run: something was not read or supplied, or the report is too old to say"),
    NONE(".", "uses no GPU", "does not use a GPU");

    private final String symbol;
    private final String brief;
    private final String meaning;

    Sign(String symbol, String brief, String meaning) {
        this.symbol = symbol;
        this.brief = brief;
        this.meaning = meaning;
    }

    /** The sign of an answer, given what is wrong with the deciding binary itself. Without such a cause, a library is at fault. */
    public static Sign of(Answer answer, List<Cause> ownCauses) {
        return switch (answer) {
            case YES -> RUNS;
            case UNKNOWN -> UNKNOWN;
            case PARTLY -> PARTLY;
            case NO -> ofFailure(ownCauses.stream().map(Cause::sign).toList());
        };
    }

    /** Of several faults, the one that has to be mended first gives the sign. */
    private static Sign ofFailure(List<Sign> signs) {
        if (signs.contains(BROKEN)) {
            return BROKEN;
        }
        return signs.contains(OWN) ? OWN : LIBRARY;
    }

    public String symbol() {
        return symbol;
    }

    /** A few words, to stand before a list of packages. */
    public String brief() {
        return brief;
    }

    public String meaning() {
        return meaning;
    }
}
