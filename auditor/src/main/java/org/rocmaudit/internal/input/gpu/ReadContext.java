package org.rocmaudit.internal.input.gpu;

import java.util.List;
import org.rocmaudit.internal.model.target.TargetTable;
import org.rocmaudit.internal.model.text.Glob;
import org.rocmaudit.internal.support.Limits;
import org.rocmaudit.internal.support.compress.Decompressor;

/**
 * What every reader needs.
 *
 * @param listedKernels the kernels whose names and figures are to be kept
 */
public record ReadContext(TargetTable table, Limits limits, Decompressor decompressor, List<Glob> listedKernels) {}
