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

/** The records of {@code .hipFatBinSegment}, called wrappers. Each points the HIP runtime at one bundle. */
public final class BundleWrappers {
    public static final String SECTION = ".hipFatBinSegment";
    public static final int SIZE = 24;
    public static final int POINTER_AT = 8;
    private static final String MAGIC = "FPIH";

    private BundleWrappers() {}

    /** Fails if a bundle was zeroed. The zeros would pass as padding, but its wrapper still points at them. */
    public static void requireBundles(ElfLayout elf, int bundleCount, LongPredicate isInBundle, Limits limits)
            throws IOException {
        Section section = elf.sectionWithContent(SECTION);
        if (section == null) {
            return;
        }
        ByteBuffer wrappers = elf.read(section, limits);
        Set<Long> pointers = new HashSet<>();
        for (int at = 0; at + SIZE <= wrappers.limit(); at += SIZE) {
            if (Binary.has(wrappers, at, MAGIC)) {
                pointers.add(section.offset() + at + POINTER_AT);
            }
        }
        if (pointers.size() <= bundleCount) {
            return;
        }
        if (bundleCount == 0) {
            throw new BadInputException("the binary registers GPU code here, but it holds only zeros");
        }
        // With -fgpu-rdc, several wrappers share one bundle.
        for (long target : Pointers.follow(elf, pointers, limits)) {
            if (!isInBundle.test(target)
                    && elf.read(target, Integer.BYTES, "a bundle").getInt() == 0) {
                throw new BadInputException(
                        "the binary registers GPU code at byte " + target + " of the file, where there are only zeros");
            }
        }
    }
}
