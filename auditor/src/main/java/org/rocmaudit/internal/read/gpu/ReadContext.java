package org.rocmaudit.internal.read.gpu;

import org.rocmaudit.internal.io.Limits;
import org.rocmaudit.internal.io.compress.Decompressor;
import org.rocmaudit.internal.isa.TargetTable;

/**
 * What every reader needs.
 *
 * @param checksummed whether a checksum around the content will show any damage to it
 */
public record ReadContext(TargetTable table, Limits limits, Decompressor decompressor, boolean checksummed) {
    public ReadContext(TargetTable table, Limits limits, Decompressor decompressor) {
        this(table, limits, decompressor, false);
    }
}
