package org.rocmaudit.internal.slim.size;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.rocmaudit.internal.audit.report.FindingReport;
import org.rocmaudit.internal.input.Pruned;

/**
 * The answer of {@code size}. All sizes are bytes as the files take them when unpacked, and hard links count once.
 *
 * @param unreached the files that no entry point needs; null without {@code --entry}
 * @param pruning what keeping only the GPUs of {@code --target} would save; null without that option
 * @param choices the saving for each GPU that the input has code for; filled only for the HTML page
 * @param unread what could not be read
 */
public record SizeReport(
        int schema,
        String name,
        @JsonUnwrapped Totals totals,
        List<TargetSize> targets,
        @JsonUnwrapped Breakdown breakdown,
        @Nullable Unreached unreached,
        @Nullable Pruning pruning,
        List<Pruning> choices,
        List<String> unread,
        @Nullable Pruned pruned,
        List<FindingReport> findings) {
    /** The size of the whole; {@code shippedBytes} adds the files that a later layer has deleted or replaced. */
    public record Totals(int files, long bytes, long shippedBytes) {}

    /** Where the bytes are, largest first. Layers keep their order. */
    public record Breakdown(
            List<Part> packages,
            List<Part> directories,
            List<LayerSize> layers,
            List<Part> largest,
            List<Part> deleted) {}

    /** A package, directory or file. */
    public record Part(String name, long bytes) {}

    /**
     * The code for one target. Targets that are compressed together share the stored size in proportion.
     *
     * @param debugBytes the DWARF among the inflated bytes
     * @param onlyEmbedded whether all of it is in the plain data of binaries
     */
    public record TargetSize(
            String target, long storedBytes, long inflatedBytes, long debugBytes, boolean onlyEmbedded) {
        TargetSize plus(TargetSize other) {
            return new TargetSize(
                    target,
                    storedBytes + other.storedBytes,
                    inflatedBytes + other.inflatedBytes,
                    debugBytes + other.debugBytes,
                    onlyEmbedded && other.onlyEmbedded);
        }
    }

    /** One layer, and how much of it a later one has deleted or replaced. */
    public record LayerSize(String name, @Nullable String digest, long bytes, long deletedBytes) {}

    /** The files that no entry point needs. */
    public record Unreached(List<String> entries, int files, long bytes, List<Part> largest) {}

    /**
     * What {@code extract} would save for some GPUs.
     *
     * @param unserved the GPUs for which no kept file has code
     * @param storedInBinaries all code for other GPUs in the kept files, of which --thin removes {@code thinBytes}
     * @param stripBytes what --strip removes after that
     * @param largest the largest of the files that would be dropped
     * @param shrunkFiles how many files would stay, and be thinned or stripped
     * @param shrunk those of them that save most, each with its saving
     */
    public record Pruning(
            List<String> gpus,
            List<String> unserved,
            int files,
            long fileBytes,
            long storedInBinaries,
            long inflatedInBinaries,
            long thinBytes,
            long stripBytes,
            List<Part> largest,
            int shrunkFiles,
            List<Part> shrunk,
            String command) {}
}
