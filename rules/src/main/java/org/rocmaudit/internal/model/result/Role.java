package org.rocmaudit.internal.model.result;

/** How a unit counts towards the answer for its subject. It is fixed before any GPU is asked about. */
public sealed interface Role {
    /** The roles that a unit has by itself. */
    enum Single implements Role {
        REQUIRED,
        /** It counts only on the GPUs that it has code for. */
        OPTIONAL
    }

    /**
     * One of several alternatives, of which only those for the GPU are opened.
     *
     * @param place the members' path, with a star for the target
     * @param soname likewise, so that renaming a library does not make it a member
     */
    record OneOf(String place, String soname) implements Role {}
}
