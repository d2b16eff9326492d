package org.rocmaudit.internal.input.gpu;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.rocmaudit.internal.input.elf.Elf64;
import org.rocmaudit.internal.model.facts.CodeForm;
import org.rocmaudit.internal.model.facts.CodeGroup;
import org.rocmaudit.internal.model.facts.DeviceCode;
import org.rocmaudit.internal.model.facts.Packing;
import org.rocmaudit.internal.model.target.GpuTarget;
import org.rocmaudit.internal.support.BadInputException;
import org.rocmaudit.internal.support.Limit;
import org.rocmaudit.internal.support.bytes.Binary;
import org.rocmaudit.internal.support.bytes.BulkStream;
import org.rocmaudit.internal.support.bytes.Cursor;
import org.rocmaudit.internal.support.compress.Compression;
import org.rocmaudit.internal.support.compress.FrameSizes;

/** Reads a kpack archive. Its table of contents comes last, so the code objects are read first and joined to it. */
public final class KpackReader {
    public static final String MAGIC = "KPAK";

    private static final int HEADER = 64;

    private final ReadContext context;
    /** The code object in each zstd frame, by ordinal; empty for a frame that holds something else. */
    private final List<Optional<DeviceCode>> frames = new ArrayList<>();

    private final Map<Long, DeviceCode> byOffset = new HashMap<>();

    private KpackReader(ReadContext context) {
        this.context = context;
    }

    public static List<CodeGroup> read(Cursor archive, ReadContext context) throws IOException {
        return new KpackReader(context).readArchive(archive);
    }

    private List<CodeGroup> readArchive(Cursor archive) throws IOException {
        ByteBuffer header = archive.take(HEADER, "the kpack header");
        if (header.getInt(4) != 1) {
            throw BadInputException.unknown("kpack version " + Binary.u32(header, 4));
        }
        Cursor blobs = archive.slice(header.getLong(8) - HEADER, "the data before the table of contents");
        // Compressed blobs start with a count and the first frame's length, four bytes each.
        boolean compressed = Binary.has(blobs.peek(12), 8, CompressedBundleReader.ZSTD_MAGIC);
        if (compressed) {
            readFrames(blobs);
        } else {
            readPlain(blobs);
        }
        blobs.finish();
        context.limits().table(archive.remaining(), "the table of contents");
        KpackContents contents = Msgpack.read(archive, "the table of contents", KpackContents::read);
        Map<String, List<DeviceCode>> byKey = new TreeMap<>();
        for (KpackContents.Item item : contents.items()) {
            byKey.computeIfAbsent(item.key(), key -> new ArrayList<>()).add(code(item, contents, header.getLong(8)));
        }
        List<CodeGroup> groups = new ArrayList<>();
        byKey.forEach((key, entries) -> groups.add(new CodeGroup(Packing.KPACK, key, entries)));
        return groups;
    }

    private void readFrames(Cursor blobs) throws IOException {
        long count = Binary.u32(blobs.take(4, "the frame count"), 0);
        context.limits().check(Limit.CODE_OBJECTS, count, "the number of kpack frames");
        for (int ordinal = 0; ordinal < count; ordinal++) {
            Cursor frame = blobs.slice(Binary.u32(blobs.take(4, "a frame's length"), 0), "frame " + ordinal);
            long size = FrameSizes.zstdContentSize(frame.peek(32));
            try (BulkStream decoder = context.decompressor().onDemand(Compression.ZSTD, frame)) {
                Cursor content = Cursor.over(decoder);
                ByteBuffer head = content.peek(Elf64.HEADER);
                long length = size >= 0 ? size : Math.max(CodeObjectReader.impliedLength(head), head.limit());
                frames.add(
                        CodeObjectReader.isAmdgpu(head)
                                ? Optional.of(CodeObjectReader.read(content.slice(length, "a code object"), context))
                                : Optional.empty());
                content.drain();
            } catch (BadInputException e) {
                throw e.within("frame " + ordinal);
            }
            frame.finish();
        }
    }

    private void readPlain(Cursor blobs) throws IOException {
        Carver carver = new Carver(context);
        carver.scan(blobs, HEADER, null);
        for (Map.Entry<Long, Carver.Carving> carving : carver.carvings().entrySet()) {
            carving.getValue().groupOrThrow().entries().forEach(code -> byOffset.put(carving.getKey(), code));
        }
    }

    private DeviceCode code(KpackContents.Item item, KpackContents contents, long blobsEnd) throws BadInputException {
        GpuTarget label = EntryLabel.amdTarget(item.target());
        int count =
                contents.compressed() ? frames.size() : contents.blobOffsets().size();
        if (item.ordinal() < 0
                || item.ordinal() >= count
                || (!contents.compressed() && contents.blobOffsets().get(item.ordinal()) >= blobsEnd)) {
            throw new BadInputException(
                    item.key() + " for " + item.target() + " is blob " + item.ordinal() + ", which the archive lacks");
        }
        Optional<DeviceCode> code = contents.compressed()
                ? frames.get(item.ordinal())
                : Optional.ofNullable(byOffset.get(contents.blobOffsets().get(item.ordinal())));
        if (code.isPresent()) {
            return Payload.checkedAgainst(new EntryLabel(label), code.get(), context.table());
        }
        return label.isAmdSpirv()
                ? DeviceCode.opaque(label, CodeForm.SPIRV, item.size())
                : DeviceCode.opaque(label, CodeForm.NATIVE, item.size()).damaged("is not a whole AMDGPU ELF file");
    }
}
