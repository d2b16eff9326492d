package org.rocmaudit.internal.input.gpu;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.zip.ZipEntry;
import java.util.zip.ZipException;
import java.util.zip.ZipInputStream;
import org.rocmaudit.internal.input.elf.Elf64;
import org.rocmaudit.internal.model.facts.CodeGroup;
import org.rocmaudit.internal.model.facts.Packing;
import org.rocmaudit.internal.support.BadInputException;
import org.rocmaudit.internal.support.bytes.Binary;
import org.rocmaudit.internal.support.bytes.BulkStream;
import org.rocmaudit.internal.support.bytes.Cursor;
import org.rocmaudit.internal.support.compress.Compression;

/** Reads aotriton's AKS2 kernel packs: a header, then one xz stream that holds a directory and the code objects. */
public final class AotritonReader {
    public static final String MAGIC = "AKS2";

    private static final int RECORD = 20;

    private AotritonReader() {}

    public static List<CodeGroup> read(Cursor pack, ReadContext context) throws IOException {
        CodeTally tally = new CodeTally();
        readPack(pack, tally, context);
        return tally.asGroups(Packing.AKS2);
    }

    /** Newer releases of aotriton gather their packs in uncompressed zip files. */
    public static boolean isZipOfPacks(ByteBuffer head, String path) {
        if (!Binary.has(head, 0, "PK\3\4") || head.limit() < 30) {
            return false;
        }
        // The first member follows a 30-byte header, its name and its extra field.
        int firstMember = 30 + Binary.u16(head, 26) + Binary.u16(head, 28);
        return Binary.has(head, firstMember, MAGIC) || path.contains("/aotriton.images/");
    }

    public static List<CodeGroup> readZip(Cursor zip, ReadContext context) throws IOException {
        CodeTally tally = new CodeTally();
        try (ZipInputStream members = new ZipInputStream(zip, ISO_8859_1)) {
            for (ZipEntry member = members.getNextEntry(); member != null; member = members.getNextEntry()) {
                Cursor content = Cursor.over(members);
                try {
                    if (Binary.has(content.peek(4), 0, MAGIC)) {
                        readPack(content, tally, context);
                    }
                } catch (BadInputException e) {
                    throw e.within(member.getName());
                }
            }
        } catch (ZipException | EOFException | IllegalArgumentException e) {
            throw new BadInputException("the zip file is damaged: " + e.getMessage());
        }
        return tally.asGroups(Packing.AKS2);
    }

    private static void readPack(Cursor pack, CodeTally tally, ReadContext context) throws IOException {
        ByteBuffer header = pack.take(16, "the AKS2 header");
        try (BulkStream decoder = context.decompressor().onDemand(Compression.XZ, pack)) {
            Cursor content = Cursor.over(decoder);
            Cursor directory = content.slice(
                    context.limits().table(Binary.u32(header, 12), "the AKS2 directory"), "the AKS2 directory");
            SortedMap<Long, Long> sizeByOffset = new TreeMap<>();
            for (long left = Binary.u32(header, 8); left > 0; left--) {
                ByteBuffer image = directory.take(RECORD, "an AKS2 record");
                directory.advance(Binary.u32(image, 16), "an image name");
                // A size of zero marks a failed compile.
                long size = Binary.u32(image, 12);
                if (size != 0) {
                    sizeByOffset.put(Binary.u32(image, 8), size);
                }
            }
            directory.finish();
            Cursor images = content.rest();
            for (Map.Entry<Long, Long> image : sizeByOffset.entrySet()) {
                images.moveTo(image.getKey(), "an AKS2 image");
                Cursor object = images.slice(image.getValue(), "an AKS2 image");
                if (!CodeObjectReader.isAmdgpu(object.peek(Elf64.HEADER))) {
                    throw new BadInputException("the AKS2 image at byte " + image.getKey() + " is not a code object");
                }
                tally.add(CodeObjectReader.read(object, context));
            }
            content.drain();
        }
    }
}
