package org.rocmaudit.internal.model.facts;

import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Alternatives of which a runtime picks one, such as the entries of one bundle.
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

    /** Entries that are compressed together each take the same share of their size. */
    public CodeGroup scaledTo(double share) {
        return map(code -> code.storedAs((long) (code.stored() * share)));
    }

    public CodeGroup map(UnaryOperator<DeviceCode> change) {
        return new CodeGroup(packing, member, entries.stream().map(change).toList(), layout);
    }

    public boolean hasAmdKernels() {
        return entries.stream().anyMatch(code -> code.target().isAmd() && code.isForKernels());
    }
}
