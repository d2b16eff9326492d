package org.rocmaudit.internal.slim.thin;

import com.github.luben.zstd.ZstdOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.security.DigestOutputStream;
import java.security.MessageDigest;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.zip.DeflaterOutputStream;
import org.apache.commons.io.IOUtils;
import org.apache.commons.io.output.CloseShieldOutputStream;
import org.rocmaudit.internal.input.gpu.BundleReader;
import org.rocmaudit.internal.input.gpu.CompressedBundleReader;
import org.rocmaudit.internal.input.gpu.ReadContext;
import org.rocmaudit.internal.model.target.GpuTarget;
import org.rocmaudit.internal.support.BadInputException;
import org.rocmaudit.internal.support.Names;
import org.rocmaudit.internal.support.bytes.Binary;
import org.rocmaudit.internal.support.bytes.BulkStream;
import org.rocmaudit.internal.support.bytes.Bytes;
import org.rocmaudit.internal.support.bytes.Cursor;
import org.rocmaudit.internal.support.bytes.Digest;
import org.rocmaudit.internal.support.bytes.Spool;
import org.rocmaudit.internal.support.compress.Compression;

/**
 * Rewrites offload bundles without the entries of unwanted targets, or without the DWARF in their code objects.
 *
 * @param scratch holds the recompressed bundles until the output file is written
 */
record BundleThinner(Predicate<GpuTarget> wanted, boolean strip, ReadContext context, FileChannel scratch) {
    private static final long PAGE = 4096;

    private static final int HASH_BYTES = 8;
    private static final int ZSTD_LEVEL = 6;
    private static final int BLOCK = 1 << 18;

    /** The rewritten bundles, and the new place of each by its old offset. */
    record Packed(Pieces content, NavigableMap<Long, Place> places) {}

    record Place(long offset, long size) {}

    /** Rewrites a section or file that holds nothing but bundles and the zeros between them. */
    Packed thinAll(Bytes all) throws IOException {
        Packed packed = new Packed(new Pieces(), new TreeMap<>());
        for (Cursor at = Cursor.over(all); at.skipZeros(); ) {
            long offset = at.position();
            boolean compressed = Binary.has(at.peek(BundleReader.MAGIC.length()), 0, CompressedBundleReader.MAGIC);
            if (!compressed && !Binary.has(at.peek(BundleReader.MAGIC.length()), 0, BundleReader.MAGIC)) {
                throw new BadInputException("something other than a bundle lies among its bundles");
            }
            long length = compressed
                    ? CompressedBundleReader.header(at, context.limits()).total()
                    : BundleReader.contents(at, context.limits()).length();
            Bytes thinned = compressed ? thinCompressed(all.part(offset, length)) : thinPlain(all.part(offset, length));
            packed.content.padTo(Pieces.aligned(packed.content.size(), alignmentOf(offset)));
            packed.places.put(offset, new Place(packed.content.size(), thinned.size()));
            packed.content.add(thinned);
            at.advance(length, "a bundle");
        }
        return packed;
    }

    /** The alignment that an offset has, up to a page. With a larger one, content could move to a later offset. */
    private static long alignmentOf(long offset) {
        return Long.lowestOneBit(offset | PAGE);
    }

    private Bytes thinPlain(Bytes bundle) throws IOException {
        BundleReader.Contents contents = BundleReader.contents(Cursor.over(bundle), context.limits());
        List<Range> described = new ArrayList<>(List.of(new Range(0, tableSize(contents.rows()))));
        contents.rows().forEach(row -> described.add(Range.sized(row.offset(), row.size())));
        StrayBytes.requireNone(bundle, described);
        List<BundleReader.Item> kept = kept(contents);
        ByteBuffer table = Pieces.buffer(tableSize(kept));
        table.put(Names.encode(BundleReader.MAGIC)).putLong(kept.size());
        Pieces out = new Pieces().add(table);
        List<Bytes> payloads = new ArrayList<>();
        for (BundleReader.Item row : kept) {
            Bytes payload = bundle.part(row.offset(), row.size());
            if (strip) {
                payload = DwarfStripper.strip(payload, context.limits());
            }
            payloads.add(payload);
            out.padTo(Pieces.aligned(out.size(), alignmentOf(row.offset())));
            byte[] id = Names.encode(row.id());
            table.putLong(out.size()).putLong(payload.size()).putLong(id.length).put(id);
            out.add(payload);
        }
        requirePayloads(out, payloads);
        return out.size() < bundle.size() ? out : bundle;
    }

    private static int tableSize(List<BundleReader.Item> rows) {
        return BundleReader.HEADER
                + rows.stream()
                        .mapToInt(row -> BundleReader.ENTRY_HEADER + Names.encode(row.id()).length)
                        .sum();
    }

    /**
     * The rows to keep. A bundle with no wanted target keeps its smallest AMD entry, so that an audit of the result
     * still sees that it lacks the wanted ones.
     */
    private List<BundleReader.Item> kept(BundleReader.Contents contents) throws BadInputException {
        List<BundleReader.Item> dropped = new ArrayList<>();
        boolean keepsAmdCode = false;
        for (BundleReader.Item item : contents.items()) {
            GpuTarget target = item.target().filter(GpuTarget::isAmd).orElse(null);
            if (target != null && !wanted.test(target)) {
                dropped.add(item);
            } else if (target != null) {
                keepsAmdCode = true;
            }
        }
        if (!keepsAmdCode) {
            dropped.stream()
                    .min(Comparator.comparingLong(BundleReader.Item::size))
                    .ifPresent(dropped::remove);
        }
        return contents.rows().stream().filter(row -> !dropped.contains(row)).toList();
    }

    /** Checks that the new bundle's table leads to exactly these payloads. */
    private void requirePayloads(Bytes bundle, List<Bytes> payloads) throws IOException {
        List<BundleReader.Item> rows =
                BundleReader.contents(Cursor.over(bundle), context.limits()).rows();
        for (int i = 0; i < payloads.size(); i++) {
            if (!IOUtils.contentEquals(
                    Cursor.over(bundle.part(rows.get(i).offset(), rows.get(i).size())), Cursor.over(payloads.get(i)))) {
                throw new IllegalStateException("the entry " + rows.get(i).id() + " changed");
            }
        }
    }

    private Bytes thinCompressed(Bytes bundle) throws IOException {
        CompressedBundleReader.Header header = CompressedBundleReader.header(Cursor.over(bundle), context.limits());
        Cursor data = Cursor.over(bundle.part(header.size(), bundle.size() - header.size()));
        try (BulkStream inflated = context.decompressor().onDemand(header.compression(), data)) {
            return Spool.withRandomAccess(Cursor.over(inflated), context.limits(), plain -> {
                Bytes thinned = thinPlain(plain);
                Bytes packed = thinned.size() < plain.size() ? compress(thinned, header) : bundle;
                return packed.size() < bundle.size() ? packed : bundle;
            });
        }
    }

    private Bytes compress(Bytes plain, CompressedBundleReader.Header original) throws IOException {
        long start = scratch.position();
        MessageDigest md5 = Digest.engine("md5");
        OutputStream file = CloseShieldOutputStream.wrap(Channels.newOutputStream(scratch));
        boolean zstd = original.compression() == Compression.ZSTD;
        try (OutputStream packer = zstd ? new ZstdOutputStream(file, ZSTD_LEVEL) : new DeflaterOutputStream(file)) {
            IOUtils.copy(Cursor.over(plain), new DigestOutputStream(packer, md5), BLOCK);
        }
        long length = scratch.position() - start;
        ByteBuffer header = Pieces.buffer(original.size())
                .put(Names.encode(CompressedBundleReader.MAGIC))
                .putShort((short) original.version())
                .putShort((short) (zstd ? 1 : 0));
        switch (original.version()) {
            case 1 -> header.putInt((int) plain.size());
            case 2 -> header.putInt((int) (original.size() + length)).putInt((int) plain.size());
            default -> header.putLong(original.size() + length).putLong(plain.size());
        }
        return new Pieces()
                .add(header.put(md5.digest(), 0, HASH_BYTES))
                .add(Bytes.of(scratch, any -> {}).part(start, length));
    }
}
