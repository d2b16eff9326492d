package org.rocmaudit.internal.model.result;

/** How a unit counts towards the answer for its subject. It is fixed before any GPU is asked about. */
public sealed interface Role {
    /** The roles of a unit that belongs to no group. */
    enum Single implements Role {
        REQUIRED,
        /** It counts only on the GPUs that it has code for. */
        OPTIONAL
    }

    /**
     * One of several alternatives, such as k_gfx90a.hsaco and k_gfx1100.hsaco, of which a program opens the one for its GPU.
     *
     * @param place the members' path, with a star for the target
     * @param key tells groups with one place apart. For libraries it is their SONAME, likewise with a star, so that merely
     *     renaming a library does not make it a member
     */
    record OneOf(String place, String key) implements Role {}
}
