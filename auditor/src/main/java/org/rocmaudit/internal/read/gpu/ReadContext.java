package org.rocmaudit.internal.read.gpu;

import org.rocmaudit.internal.io.Limits;
import org.rocmaudit.internal.io.compress.Decompressor;
import org.rocmaudit.internal.isa.TargetTable;

/** What every reader needs. */
public record ReadContext(TargetTable table, Limits limits, Decompressor decompressor) {}
