package org.rocmaudit.internal.input.scan;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.List;
import org.rocmaudit.internal.input.gpu.CodeObjectReader;
import org.rocmaudit.internal.input.gpu.NvidiaReader;
import org.rocmaudit.internal.model.facts.CodeGroup;
import org.rocmaudit.internal.model.facts.DeviceCode;
import org.rocmaudit.internal.model.facts.FileFacts;
import org.rocmaudit.internal.model.facts.Packing;
import org.rocmaudit.internal.support.bytes.Cursor;

/** Reads an ELF file as an AMD code object, an NVIDIA cubin or a host binary. */
final class ElfFormat {
    private ElfFormat() {}

    static FileFacts read(FileFormat.Input file) throws IOException {
        Cursor content = file.content();
        ByteBuffer head = content.peek(FileFormats.HEAD);
        if (CodeObjectReader.isAmdgpu(head)) {
            return CodeObjectReader.isHsa(head)
                    ? loose(CodeObjectReader.read(content, file.context()))
                    : FileFacts.NONE;
        }
        DeviceCode cubin = NvidiaReader.cubin(head, content.length()).orElse(null);
        return cubin != null ? loose(cubin) : HostElfScanner.scan(content, file.context());
    }

    private static FileFacts loose(DeviceCode code) {
        return FileFacts.ofCode(List.of(new CodeGroup(Packing.CODE_OBJECT, List.of(code))));
    }
}
