package org.rocmaudit.internal.model.target;

/** The setting of xnack or sramecc in a target: on, off, or unspecified, which fits both. */
public enum Feature {
    ANY,
    ON,
    OFF;

    public boolean fits(Feature other) {
        return this == ANY || other == ANY || this == other;
    }

    /** The setting as a target id spells it, such as ":xnack+"; empty for {@link #ANY}. */
    public String suffix(String name) {
        return this == ANY ? "" : ":" + name + (this == ON ? "+" : "-");
    }
}
