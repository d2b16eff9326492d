package org.rocmaudit.internal.support.compress;

import java.io.IOException;
import java.io.InputStream;
import org.rocmaudit.internal.support.BadInputException;
import org.rocmaudit.internal.support.Limit;
import org.rocmaudit.internal.support.Limits;
import org.rocmaudit.internal.support.bytes.BulkStream;
import org.rocmaudit.internal.support.bytes.Chunks;
import org.rocmaudit.internal.support.bytes.Cursor;
import org.rocmaudit.internal.support.bytes.DigestingStream;

/** Opens compressed streams for one run, under its limits and its one memory budget. */
public final class Decompressor {

    private static final int READ_AHEAD_CHUNKS = 16;

    private final Limits limits;
    private final boolean useSystemLibraries;
    private final BlockSlots slots;

    public Decompressor(Limits limits, boolean useSystemLibraries, int jobs) {
        this.limits = limits;
        this.useSystemLibraries = useSystemLibraries;
        this.slots = new BlockSlots(limits, jobs);
    }

    /**
     * Decodes all of the source ahead of the reading, on other threads, and checks its trailer. When this returns, no
     * thread touches the source any more.
     */
    public <T> T read(Cursor source, DigestingStream.Reading<T> reading) throws IOException {
        Compression compression = Compression.of(source.peek(16));
        if (compression == Compression.NONE) {
            return reading.from(source);
        }
        try (BulkStream decoded = open(compression, source)) {
            Cursor content = Cursor.over(decoded);
            T result;
            try {
                result = reading.from(content);
            } catch (Limits.Exceeded e) {
                throw e;
            } catch (BadInputException e) {
                // Corrupt data can decode to rubbish well before its checksum fails; name the real cause.
                content.skipUpTo(BlockSlots.BLOCK_MEMORY);
                throw e;
            }
            content.drain();
            return result;
        }
    }

    private BulkStream open(Compression compression, Cursor source) throws IOException {
        ExpansionGuard guard = new ExpansionGuard(source, limits);
        // For a small stream, loading a native library and starting threads costs more than it saves.
        int small = (int) Math.min(limits.of(Limit.PARALLEL_FROM), Chunks.SIZE);
        if (source.peek(small).limit() < small) {
            return guard.watch(JavaDecoder.open(compression, source, limits));
        }
        if (compression == Compression.XZ) {
            return guard.watch(new ParallelXz(source, limits, slots, useSystemLibraries && Liblzma.isAvailable()));
        }
        ChunkPipe pipe = new ChunkPipe(READ_AHEAD_CHUNKS);
        if (compression == Compression.GZIP && useSystemLibraries && Isal.isAvailable()) {
            pipe.startWriter(() -> Isal.gunzip(source, pipe));
        } else {
            pipe.startWriter(() -> {
                try (InputStream decoder = JavaDecoder.open(compression, source, limits)) {
                    pipe.copyFrom(decoder);
                }
            });
        }
        return guard.watch(pipe);
    }

    /** Loads liblzma now, for a caller that has a core to spare. */
    public static void preload() {
        Liblzma.isAvailable();
    }

    /** Decodes on the calling thread, and only as far as it is read. */
    public BulkStream onDemand(Compression compression, Cursor source) throws IOException {
        return new ExpansionGuard(source, limits).watch(JavaDecoder.open(compression, source, limits));
    }
}
