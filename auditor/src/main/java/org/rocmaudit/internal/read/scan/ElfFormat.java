package org.rocmaudit.internal.read.scan;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.List;
import org.rocmaudit.internal.facts.CodeGroup;
import org.rocmaudit.internal.facts.DeviceCode;
import org.rocmaudit.internal.facts.FileFacts;
import org.rocmaudit.internal.facts.Packing;
import org.rocmaudit.internal.facts.PosixPath;
import org.rocmaudit.internal.io.Binary;
import org.rocmaudit.internal.io.Cursor;
import org.rocmaudit.internal.read.elf.ElfLayout;
import org.rocmaudit.internal.read.gpu.CodeObjectReader;
import org.rocmaudit.internal.read.gpu.NvidiaReader;

/** An ELF file: a host binary, or one GPU's code. */
final class ElfFormat {
    private ElfFormat() {}

    static FileFacts read(FileFormat.Input file) throws IOException {
        Cursor content = file.content();
        ByteBuffer head = content.peek(512);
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

    /** Too little is left to tell it by content, but its name promises code. */
    static boolean isRemnant(ByteBuffer head, String path) {
        return head.limit() < ElfLayout.MAGIC.length()
                && ElfLayout.MAGIC.startsWith(Binary.text(head, 0, head.limit()))
                && PosixPath.name(path).matches("[^.].*\\.(so(\\.[0-9]+)*|hsaco|co|kpack|aks2)");
    }

    static FileFacts readRemnant(FileFormat.Input file) {
        return FileFacts.unreadable(file.content().length() > 0 ? "truncated in the ELF header" : "the file is empty");
    }
}
