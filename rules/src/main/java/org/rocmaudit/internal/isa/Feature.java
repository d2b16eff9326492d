package org.rocmaudit.internal.isa;

/** What a target says about xnack or sramecc. */
public enum Feature {
    ANY,
    ON,
    OFF;

    boolean fits(Feature other) {
        return this == ANY || other == ANY || this == other;
    }

    String suffix(String name) {
        return this == ANY ? "" : ":" + name + (this == ON ? "+" : "-");
    }
}
