package org.rocmaudit.internal.input.gpu;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.HashSet;
import java.util.Set;
import java.util.function.LongPredicate;
import org.rocmaudit.internal.input.elf.ElfLayout;
import org.rocmaudit.internal.input.elf.Pointers;
import org.rocmaudit.internal.input.elf.Section;
import org.rocmaudit.internal.support.BadInputException;
import org.rocmaudit.internal.support.Limits;
import org.rocmaudit.internal.support.bytes.Binary;

/** The records of {@code .hipFatBinSegment}, each of which hands one bundle to the HIP runtime. */
public final class BundleWrappers {
    private static final String MAGIC = "FPIH";
    private static final int SIZE = 24;
    private static final int POINTER_AT = 8;

    private BundleWrappers() {}

    /** Zeros in a code section are padding, unless a wrapper points at them. */
    public static void requireBundles(ElfLayout elf, int bundles, LongPredicate isInBundle, Limits limits)
            throws IOException {
        Section section =
                elf.section(".hipFatBinSegment").filter(Section::hasContent).orElse(null);
        if (section == null) {
            return;
        }
        ByteBuffer wrappers = elf.read(section.offset(), limits.table(section.size(), section.name()), section.name());
        Set<Long> places = new HashSet<>();
        for (int at = 0; at + SIZE <= wrappers.limit(); at += SIZE) {
            if (Binary.has(wrappers, at, MAGIC)) {
                places.add(section.offset() + at + POINTER_AT);
            }
        }
        if (places.size() <= bundles) {
            return;
        }
        if (bundles == 0) {
            throw new BadInputException("a wrapper points into it, but it holds only zeros");
        }
        // With -fgpu-rdc, several wrappers share one bundle.
        for (long target : Pointers.follow(elf, places, limits)) {
            if (!isInBundle.test(target)
                    && elf.read(target, Integer.BYTES, "a bundle").getInt() == 0) {
                throw new BadInputException(
                        "a wrapper points at byte " + target + " of the file, where there are only zeros");
            }
        }
    }
}
