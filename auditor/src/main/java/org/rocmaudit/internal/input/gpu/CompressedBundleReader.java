package org.rocmaudit.internal.input.gpu;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.HexFormat;
import org.rocmaudit.internal.model.facts.CodeGroup;
import org.rocmaudit.internal.model.facts.Packing;
import org.rocmaudit.internal.model.text.Words;
import org.rocmaudit.internal.support.BadInputException;
import org.rocmaudit.internal.support.Limit;
import org.rocmaudit.internal.support.Limits;
import org.rocmaudit.internal.support.bytes.Binary;
import org.rocmaudit.internal.support.bytes.BulkStream;
import org.rocmaudit.internal.support.bytes.Cursor;
import org.rocmaudit.internal.support.bytes.DigestingStream;
import org.rocmaudit.internal.support.compress.Compression;
import org.rocmaudit.internal.support.compress.FrameSizes;

/** Reads a compressed offload bundle (CCOB), and checks its hash. */
public final class CompressedBundleReader {
    public static final String MAGIC = "CCOB";
    static final String ZSTD_MAGIC = "(\265/\375";

    private CompressedBundleReader() {}

    /**
     * The header of a compressed bundle.
     *
     * @param size the bytes of the header alone
     * @param total the bytes of the header and the compressed data
     */
    public record Header(int version, int size, Compression compression, long total, long inflatedSize) {}

    /** Reads and checks the header, without moving the cursor. Version 1 states no total, so its data is measured. */
    public static Header header(Cursor at, Limits limits) throws IOException {
        ByteBuffer head = at.peekExactly(8, "the compressed bundle's header");
        int version = Binary.u16(head, 4);
        int method = Binary.u16(head, 6);
        if (version < 1 || version > 3 || method > 1) {
            throw BadInputException.unknown("compressed bundle version " + version + " with method " + method);
        }
        Compression compression = method == 0 ? Compression.ZLIB : Compression.ZSTD;
        int size = version == 3 ? 32 : 16 + 4 * version;
        head = at.peekExactly(size + 4, "the compressed bundle's header");
        boolean dataMatchesMethod = method == 0 ? (head.get(size) & 0xf) == 8 : Binary.has(head, size, ZSTD_MAGIC);
        if (!dataMatchesMethod) {
            throw new BadInputException("the compressed bundle does not hold " + Words.label(compression) + " data");
        }
        long inflatedSize = version == 3 ? head.getLong(16) : Binary.u32(head, 4 + 4 * version);
        long total =
                switch (version) {
                    case 1 -> size + FrameSizes.length(compression, at, size, limits);
                    case 2 -> Binary.u32(head, 8);
                    default -> head.getLong(8);
                };
        at.require(total, "the compressed bundle");
        if (total <= size) {
            throw new BadInputException("the compressed bundle states a total size of " + total + " bytes");
        }
        return new Header(version, size, compression, total, inflatedSize);
    }

    static CodeGroup read(Cursor at, ReadContext context) throws IOException {
        Header header = header(at, context.limits());
        context.limits().check(Limit.FILE_SIZE, header.inflatedSize(), "the size of the inflated bundle");
        long hash = at.take(header.size(), "the compressed bundle's header").getLong(header.size() - Long.BYTES);
        Cursor data = at.slice(header.total() - header.size(), "the compressed bundle");
        // A writer that computes no hash leaves zero.
        if (hash == 0) {
            context.limits().check(Limit.BUNDLE_TAIL, header.inflatedSize(), "the size of a bundle without a hash");
        }
        return context.decompressor()
                .bundles()
                .withWindowFor(header.inflatedSize(), () -> inflate(data, header, hash, context));
    }

    private static CodeGroup inflate(Cursor data, Header header, long hash, ReadContext context) throws IOException {
        try (BulkStream decoder = context.decompressor().onDemand(header.compression(), data)) {
            DigestingStream hashed = hash == 0 ? null : new DigestingStream(decoder, "md5", Long.MAX_VALUE);
            Cursor inflated = Cursor.over(hashed == null ? decoder : hashed);
            Cursor bundle = inflated.slice(header.inflatedSize(), "the inflated bundle");
            if (!Binary.has(bundle.peek(BundleReader.MAGIC.length()), 0, BundleReader.MAGIC)) {
                throw new BadInputException("it does not hold a bundle");
            }
            CodeGroup plain = BundleReader.read(bundle, context);
            bundle.finish();
            if (!inflated.atEnd()) {
                throw new BadInputException("it holds more than the stated " + header.inflatedSize() + " bytes");
            }
            // LLVM keeps the first eight bytes of the MD5 sum.
            if (hashed != null
                    && HexFormat.fromHexDigitsToLong(hashed.finish().hex(), 0, 16) != Long.reverseBytes(hash)) {
                throw new BadInputException("its decompressed bytes do not match its hash");
            }
            String format = "v" + header.version() + "-" + Words.label(header.compression());
            return new CodeGroup(
                            Packing.COMPRESSED_BUNDLE,
                            "",
                            plain.entries(),
                            requireNonNull(plain.layout()).compressedAs(format))
                    .scaledTo((double) header.total() / Math.max(1, header.inflatedSize()));
        } catch (BadInputException e) {
            throw e.within("compressed bundle");
        }
    }
}
