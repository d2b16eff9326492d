package org.rocmaudit.internal.support.compress;

import java.io.IOException;
import org.rocmaudit.internal.support.BadInputException;
import org.rocmaudit.internal.support.Limit;
import org.rocmaudit.internal.support.Limits;
import org.rocmaudit.internal.support.bytes.BulkStream;
import org.rocmaudit.internal.support.bytes.Chunks;
import org.rocmaudit.internal.support.bytes.Cursor;
import org.rocmaudit.internal.support.bytes.DigestingStream;

/** Picks the fastest decoder for each compressed stream, and applies the run's limits and memory budget. */
public final class Decompressor {
    private static final int READ_AHEAD_CHUNKS = 16;

    private final Limits limits;
    private final boolean useSystemLibraries;
    private final DecodeBudget budget;
    private final BundleWorkers bundles;

    /** {@code threads} is the number of cores that the decoders are to keep busy. */
    public Decompressor(Limits limits, boolean useSystemLibraries, int threads) {
        this.limits = limits;
        this.useSystemLibraries = useSystemLibraries;
        budget = new DecodeBudget(limits, threads);
        bundles = new BundleWorkers(limits, threads, budget);
    }

    public BundleWorkers bundles() {
        return bundles;
    }

    /**
     * Passes the decompressed content to {@code reading} while other threads decode ahead, and then verifies the
     * stream's checksum. Content that is not compressed passes unchanged. No thread uses the source after the return.
     */
    public <T> T read(Cursor source, DigestingStream.ContentReader<T> reading) throws IOException {
        Compression compression = Compression.of(source.peek(16));
        if (compression == Compression.NONE) {
            return reading.from(source);
        }
        long start = source.position();
        try (BulkStream decoded = new ExpansionGuard(startDecoder(compression, source), source, start, limits)) {
            Cursor content = Cursor.over(decoded);
            T result;
            try {
                result = reading.from(content);
            } catch (Limits.Exceeded e) {
                throw e;
            } catch (BadInputException e) {
                // Corrupt data can decode to rubbish long before its checksum fails. Read on, so that the decoder
                // throws and the message names the real cause.
                content.skipUpTo(DecodeBudget.BLOCK_MEMORY);
                throw e;
            }
            content.drain();
            return result;
        }
    }

    private BulkStream startDecoder(Compression compression, Cursor source) throws IOException {
        // For a small stream, loading a native library and starting threads costs more than it saves.
        int small = (int) Math.min(limits.of(Limit.PARALLEL_FROM), Chunks.SIZE);
        if (source.peek(small).limit() < small) {
            return new JavaDecoder(compression, source, limits);
        }
        if (compression == Compression.XZ) {
            return new ParallelXz(
                    source,
                    limits,
                    budget.new Share(DecodeBudget.Use.XZ_BLOCKS),
                    useSystemLibraries && Liblzma.isAvailable());
        }
        ChunkPipe pipe = new ChunkPipe(READ_AHEAD_CHUNKS);
        if (compression == Compression.GZIP && useSystemLibraries && Isal.isAvailable()) {
            pipe.startWriter(() -> Isal.gunzip(source, pipe));
        } else {
            pipe.startWriter(() -> JavaDecoder.decode(compression, source, pipe, limits));
        }
        return pipe;
    }

    /** Loads liblzma ahead of its first use, for a caller that has a core to spare. */
    public static void preload() {
        Liblzma.isAvailable();
    }

    /** Decodes on the calling thread, and only as far as it is read. */
    public BulkStream onDemand(Compression compression, Cursor source) throws IOException {
        return new ExpansionGuard(new JavaDecoder(compression, source, limits), source, source.position(), limits);
    }
}
