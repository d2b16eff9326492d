package org.rocmaudit.internal.facts;

import java.util.List;

/**
 * Alternatives of which a runtime picks one, such as the entries of one bundle.
 *
 * @param member the archive member or kpack key that holds the group, or empty
 */
public record CodeGroup(Packing packing, String member, List<DeviceCode> entries) {
    public CodeGroup(Packing packing, List<DeviceCode> entries) {
        this(packing, "", entries);
    }

    /** Code that cannot be counted is taken to have kernels. */
    public boolean hasAmdKernels() {
        return entries.stream().anyMatch(code -> code.target().isAmd() && code.kernels() != 0);
    }
}
