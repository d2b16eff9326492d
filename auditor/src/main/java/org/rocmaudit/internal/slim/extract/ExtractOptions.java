package org.rocmaudit.internal.slim.extract;

import java.time.Instant;
import java.util.List;
import java.util.stream.Collectors;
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
 * @param listsChanges whether --list is given
 * @param latest the time of SOURCE_DATE_EPOCH, which no file's may exceed; null if it is not set
 */
public record ExtractOptions(
        List<GpuTarget> gpus,
        List<Glob> kept,
        @Nullable String prefix,
        boolean thin,
        boolean strip,
        boolean keepLayers,
        boolean listsChanges,
        @Nullable Instant latest,
        Destination.Form form) {
    /** The command, with the options that say which GPU code is left. Paths stay out of an image's history. */
    String asCommand() {
        String targets = gpus.stream().map(GpuTarget::toString).collect(Collectors.joining(","));
        return "rocm-audit extract" + (gpus.isEmpty() ? "" : " --target " + targets) + (thin ? " --thin" : "")
                + (strip ? " --strip" : "");
    }
}
