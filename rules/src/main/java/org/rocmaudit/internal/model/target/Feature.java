package org.rocmaudit.internal.model.target;

/** What a target says about xnack or sramecc. */
public enum Feature {
    ANY,
    ON,
    OFF;

    public boolean fits(Feature other) {
        return this == ANY || other == ANY || this == other;
    }

    public String suffix(String name) {
        return this == ANY ? "" : ":" + name + (this == ON ? "+" : "-");
    }
}
