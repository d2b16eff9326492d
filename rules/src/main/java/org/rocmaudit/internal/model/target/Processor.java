package org.rocmaudit.internal.model.target;

import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One row of the target table: a processor or a generic target.
 *
 * @param mach the low byte of e_flags in its code objects
 * @param features which of sramecc and xnack it supports
 * @param generic the generic target that it belongs to
 */
public record Processor(
        String name,
        int mach,
        List<String> features,
        Feature sramecc,
        XnackMode xnack,
        @Nullable String generic,
        String products) {
    static final int NO_MACH = -1;

    public List<String> productNames() {
        return Stream.of(products.split("[,()]", -1))
                .map(String::strip)
                .filter(product -> !product.isEmpty())
                .toList();
    }

    public boolean isGeneric() {
        return GpuTarget.of(name).isGeneric();
    }
}
