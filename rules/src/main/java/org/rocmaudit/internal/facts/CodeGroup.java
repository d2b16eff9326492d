package org.rocmaudit.internal.facts;

import java.util.List;

/**
 * Alternatives of which a runtime picks one, such as the entries of one bundle.
 *
 * @param member the archive member or kpack key that holds the group, or empty
 */
public record CodeGroup(Container container, String member, List<DeviceCode> entries) {
    public CodeGroup(Container container, List<DeviceCode> entries) {
        this(container, "", entries);
    }

    /** Code that cannot be counted is taken to have kernels. */
    public boolean hasAmdKernels() {
        return entries.stream().anyMatch(code -> code.target().isAmd() && code.kernels() != 0);
    }
}
