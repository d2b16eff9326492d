package org.rocmaudit.internal.read.gpu;

import java.util.List;
import org.rocmaudit.internal.io.Limits;
import org.rocmaudit.internal.io.compress.Decompressor;
import org.rocmaudit.internal.isa.TargetTable;
import org.rocmaudit.internal.text.Glob;

/**
 * What every reader needs.
 *
 * @param listedKernels the kernels whose names and figures are to be kept
 */
public record ReadContext(TargetTable table, Limits limits, Decompressor decompressor, List<Glob> listedKernels) {}
