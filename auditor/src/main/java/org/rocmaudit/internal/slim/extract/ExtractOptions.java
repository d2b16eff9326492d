package org.rocmaudit.internal.slim.extract;

import java.util.List;
import org.jspecify.annotations.Nullable;
import org.rocmaudit.internal.model.target.GpuTarget;
import org.rocmaudit.internal.model.text.Glob;
import org.rocmaudit.internal.slim.write.Destination;

/**
 * The options of {@code extract}, besides --entry and --without.
 *
 * @param gpus the GPUs of --target; empty means all
 * @param kept the patterns of --keep
 * @param prefix the one directory to take, or null
 * @param thin whether other GPUs' code goes from inside binaries too
 * @param strip whether the DWARF goes from GPU code
 */
public record ExtractOptions(
        List<GpuTarget> gpus,
        List<Glob> kept,
        @Nullable String prefix,
        boolean thin,
        boolean strip,
        Destination.Form form) {}
