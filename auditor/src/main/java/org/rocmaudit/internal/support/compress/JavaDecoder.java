package org.rocmaudit.internal.support.compress;

import com.github.luben.zstd.RecyclingBufferPool;
import com.github.luben.zstd.ZstdInputStreamNoFinalizer;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.zip.InflaterInputStream;
import org.apache.commons.compress.compressors.bzip2.BZip2CompressorInputStream;
import org.jspecify.annotations.Nullable;
import org.rocmaudit.internal.support.BadInputException;
import org.rocmaudit.internal.support.Limit;
import org.rocmaudit.internal.support.Limits;
import org.rocmaudit.internal.support.bytes.BulkStream;
import org.rocmaudit.internal.support.files.NativeCode;
import org.tukaani.xz.BasicArrayCache;
import org.tukaani.xz.LZMAInputStream;
import org.tukaani.xz.MemoryLimitException;
import org.tukaani.xz.XZInputStream;

/** Decodes with the libraries in the jar, and reduces their many exceptions to "truncated" or "corrupt". */
final class JavaDecoder extends BulkStream {
    private final Compression compression;
    private final Limits limits;
    private final WatchedSource source;
    private @Nullable InputStream decoder;

    JavaDecoder(Compression compression, InputStream source, Limits limits) throws IOException {
        if (compression == Compression.ZSTD) {
            NativeCode.loadZstd();
        }
        this.compression = compression;
        this.limits = limits;
        this.source = new WatchedSource(source);
    }

    static void decode(Compression compression, InputStream source, ChunkPipe output, Limits limits)
            throws IOException {
        try (InputStream decoder = new JavaDecoder(compression, source, limits)) {
            output.copyFrom(decoder);
        }
    }

    private InputStream newDecoder() throws IOException {
        long window = limits.of(Limit.DECODER_WINDOW);
        int windowKib = (int) Math.min(Integer.MAX_VALUE, (window >> 10) + 1024);
        int windowLog = Math.max(10, Math.min(31, 63 - Long.numberOfLeadingZeros(window)));
        return switch (compression) {
            case NONE -> source;
            case GZIP -> new GzipMembers(source);
            case XZ -> new XZInputStream(source, windowKib, BasicArrayCache.getInstance());
            case ZSTD -> new ZstdInputStreamNoFinalizer(source, RecyclingBufferPool.INSTANCE).setLongMax(windowLog);
            case BZIP2 -> new BZip2CompressorInputStream(new BufferedInputStream(source), true);
            case LZMA -> new LZMAInputStream(new BufferedInputStream(source), windowKib);
            case ZLIB -> new InflaterInputStream(source);
        };
    }

    @Override
    protected int readSome(byte[] into, int offset, int length) throws IOException {
        try {
            if (decoder == null) {
                decoder = newDecoder();
            }
            return decoder.read(into, offset, length);
        } catch (IOException | RuntimeException e) {
            if (source.failure != null) {
                throw source.failure;
            }
            // XZ for Java has an exception for too large a window; zstd-jni has only a message.
            if (e instanceof MemoryLimitException
                    || String.valueOf(e.getMessage()).contains("too much memory")) {
                throw windowTooLarge(limits);
            }
            if (e instanceof BadInputException described) {
                throw described;
            }
            throw source.ended ? compression.truncated() : compression.corrupt();
        }
    }

    static BadInputException windowTooLarge(Limits limits) {
        return limits.exceeded(Limit.DECODER_WINDOW, "the decoder would need too large a window");
    }

    @Override
    public void close() throws IOException {
        if (decoder != null) {
            decoder.close();
        }
    }

    /** Records whether the source ended or failed, to tell truncation from corruption. Never closes the source. */
    private static final class WatchedSource extends BulkStream {
        private final InputStream in;
        private boolean ended;
        private @Nullable IOException failure;

        WatchedSource(InputStream in) {
            this.in = in;
        }

        @Override
        protected int readSome(byte[] into, int offset, int length) throws IOException {
            try {
                int count = in.read(into, offset, length);
                ended = count < 0;
                return count;
            } catch (IOException e) {
                failure = e;
                throw e;
            }
        }
    }
}
