package org.rocmaudit.internal.model.facts;

import java.util.List;

/** The names of the control field that declares targets. */
public final class RocmField {
    public static final String DEBIAN_NAME = "X-ROCm-GPU-Architecture";
    public static final List<String> NAMES = List.of("X-ROCm-Built-For", DEBIAN_NAME);

    private RocmField() {}

    /** The substitution variable that the debhelper add-on sets for a field of either name. */
    public static String substvarOf(String name) {
        return "rocm:" + name.substring("X-ROCm-".length());
    }

    public static boolean isRocmField(String name) {
        return NAMES.stream().anyMatch(name::equalsIgnoreCase);
    }
}
