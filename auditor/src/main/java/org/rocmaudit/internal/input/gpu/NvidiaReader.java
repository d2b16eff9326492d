package org.rocmaudit.internal.input.gpu;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.rocmaudit.internal.input.elf.Elf64;
import org.rocmaudit.internal.input.elf.ElfMachine;
import org.rocmaudit.internal.model.facts.CodeForm;
import org.rocmaudit.internal.model.facts.DeviceCode;
import org.rocmaudit.internal.model.target.GpuTarget;
import org.rocmaudit.internal.support.BadInputException;
import org.rocmaudit.internal.support.Limit;
import org.rocmaudit.internal.support.Limits;
import org.rocmaudit.internal.support.bytes.Binary;
import org.rocmaudit.internal.support.bytes.Cursor;

/** Lists the targets of NVIDIA's fatbins and cubins. Their payloads may be compressed, but their headers are not. */
public final class NvidiaReader {
    static final String MAGIC = "P\355U\272";

    private static final int HEADER = 16;
    private static final int ENTRY_HEADER = 48;

    private static final int ARCHITECTURE_SPECIFIC = 0x100000;
    private static final int FAMILY_SPECIFIC = 0x200000;

    private NvidiaReader() {}

    static long length(Cursor at) throws IOException {
        ByteBuffer header = at.peekExactly(HEADER, "the fatbin header");
        if (Binary.u16(header, 4) != 1 || Binary.u16(header, 6) != HEADER) {
            throw BadInputException.unknown("fatbin version " + Binary.u16(header, 4));
        }
        long size = header.getLong(8);
        // The size is checked alone first, since the sum could overflow.
        at.require(size, "the fatbin");
        at.require(HEADER + size, "the fatbin");
        return HEADER + size;
    }

    static List<DeviceCode> read(Cursor fatbin, Limits limits) throws IOException {
        List<DeviceCode> code = new ArrayList<>();
        fatbin.advance(HEADER, "the fatbin header");
        while (fatbin.remaining() > 0) {
            limits.check(Limit.BUNDLE_ENTRIES, code.size(), "the number of fatbin entries");
            ByteBuffer entry = fatbin.peekExactly(ENTRY_HEADER, "a fatbin entry");
            long headerSize = Binary.u32(entry, 4);
            long size = Binary.u32(entry, 8);
            if (headerSize < ENTRY_HEADER) {
                throw new BadInputException("a fatbin entry states a header of " + headerSize + " bytes");
            }
            int flags = entry.getInt(40);
            String number = Binary.u32(entry, 28)
                    + ((flags & ARCHITECTURE_SPECIFIC) != 0 ? "a" : "")
                    + ((flags & FAMILY_SPECIFIC) != 0 ? "f" : "");
            code.add(
                    switch (Binary.u16(entry, 0)) {
                        case 1 -> DeviceCode.opaque(GpuTarget.of("compute_" + number), CodeForm.PTX, size);
                        case 8 -> DeviceCode.opaque(GpuTarget.of("lto_" + number), CodeForm.BITCODE, size);
                        default -> DeviceCode.opaque(GpuTarget.of("sm_" + number), CodeForm.NATIVE, size);
                    });
            fatbin.advance(headerSize + size, "a fatbin entry");
        }
        return code;
    }

    /** Empty if the ELF file is no cubin. ABI version 8, which CUDA 13 writes, moved the SM number up one byte. */
    public static Optional<DeviceCode> cubin(ByteBuffer head, long size) {
        if (head.limit() < 52
                || head.get(Elf64.EI_CLASS) != Elf64.CLASS
                || Binary.u16(head, Elf64.E_MACHINE) != ElfMachine.CUDA) {
            return Optional.empty();
        }
        int number = Binary.u8(head, head.get(Elf64.EI_ABIVERSION) >= 8 ? Elf64.E_FLAGS + 1 : Elf64.E_FLAGS);
        return Optional.of(DeviceCode.opaque(GpuTarget.of("sm_" + number), CodeForm.NATIVE, size));
    }
}
