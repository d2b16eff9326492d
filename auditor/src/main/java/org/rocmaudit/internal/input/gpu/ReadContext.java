package org.rocmaudit.internal.input.gpu;

import java.util.List;
import org.rocmaudit.internal.model.target.TargetTable;
import org.rocmaudit.internal.model.text.Glob;
import org.rocmaudit.internal.support.Limits;
import org.rocmaudit.internal.support.compress.Decompressor;

/**
 * The settings and tools that every reader is given.
 *
 * @param listedKernels the kernels whose names and register and memory use the user asked to see
 */
public record ReadContext(TargetTable table, Limits limits, Decompressor decompressor, List<Glob> listedKernels) {}
