package org.rocmaudit.internal.input.scan;

import java.io.IOException;
import java.nio.ByteBuffer;
import org.rocmaudit.internal.input.elf.ElfLayout;
import org.rocmaudit.internal.input.gpu.NvidiaReader;
import org.rocmaudit.internal.input.gpu.PackedCode;
import org.rocmaudit.internal.input.gpu.ReadContext;
import org.rocmaudit.internal.model.facts.FileFacts;
import org.rocmaudit.internal.support.BadInputException;
import org.rocmaudit.internal.support.bytes.Binary;
import org.rocmaudit.internal.support.bytes.BulkStream;
import org.rocmaudit.internal.support.bytes.Cursor;
import org.rocmaudit.internal.support.bytes.Spool;
import org.rocmaudit.internal.support.compress.Compression;

/** Reads a compressed file of GPU code, such as Blender's kernel_gfx1100.fatbin.zst, as the code that it holds. */
final class CompressedCode {
    private CompressedCode() {}

    /** Goes by the file's name if the data is too damaged to decode. */
    static boolean recognises(String path, Cursor content, ReadContext context) throws IOException {
        ByteBuffer head = ArchiveFormats.decodedHead(content, context).orElse(null);
        if (head == null) {
            return path.matches(".*\\.(fatbin|hipfb|hsaco|co)\\.[a-z0-9]+");
        }
        return PackedCode.kindOf(head).isPresent()
                || (Binary.has(head, 0, ElfLayout.MAGIC)
                        && NvidiaReader.cubin(head, 0).isPresent());
    }

    static FileFacts read(Cursor content, ReadContext context) throws IOException {
        try (BulkStream decoded = context.decompressor().onDemand(Compression.of(content.peek(16)), content)) {
            return Spool.withRandomAccess(Cursor.over(decoded), context.limits(), bytes -> {
                Cursor code = Cursor.over(bytes);
                return FileFormats.of("", code)
                        .orElseThrow(() -> new BadInputException("it holds no GPU code"))
                        .reader()
                        .read(new FileFormat.Input("", code, context, 0));
            });
        }
    }
}
