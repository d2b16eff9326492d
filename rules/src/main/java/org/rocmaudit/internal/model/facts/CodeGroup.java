package org.rocmaudit.internal.model.facts;

import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * The same GPU code compiled for several targets, of which a runtime picks one. A bundle is one such group.
 *
 * @param member the archive member or kpack key that holds the group, or empty
 * @param layout null for anything but a bundle
 */
public record CodeGroup(
        Packing packing,
        String member,
        List<DeviceCode> entries,
        @Nullable BundleLayout layout) {
    public CodeGroup(Packing packing, String member, List<DeviceCode> entries) {
        this(packing, member, entries, null);
    }

    public CodeGroup(Packing packing, List<DeviceCode> entries) {
        this(packing, "", entries, null);
    }

    public long storedBytes() {
        long sum = 0;
        for (DeviceCode code : entries) {
            sum += code.stored();
        }
        return sum;
    }

    /** Multiplies each entry's stored size by a ratio, for entries that are compressed together. */
    public CodeGroup scaledTo(double ratio) {
        return map(code -> code.storedAs((long) (code.stored() * ratio)));
    }

    public CodeGroup map(UnaryOperator<DeviceCode> change) {
        return new CodeGroup(packing, member, entries.stream().map(change).toList(), layout);
    }

    public boolean hasAmdKernels() {
        return entries.stream().anyMatch(code -> code.target().isAmd() && code.hasOrShouldHaveKernels());
    }
}
