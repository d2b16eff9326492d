package org.rocmaudit.internal.input.gpu;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Optional;
import org.rocmaudit.internal.input.elf.Elf64;
import org.rocmaudit.internal.model.facts.CodeForm;
import org.rocmaudit.internal.model.facts.DeviceCode;
import org.rocmaudit.internal.model.target.GpuTarget;
import org.rocmaudit.internal.model.target.TargetTable;
import org.rocmaudit.internal.model.target.XnackMode;
import org.rocmaudit.internal.support.BadInputException;
import org.rocmaudit.internal.support.bytes.Binary;
import org.rocmaudit.internal.support.bytes.Cursor;

/** Reads the content of one container entry, and checks it against the target that the entry's label claims. */
final class Payload {
    private static final int FIRST_VERSION_WITH_TARGET_IDS = 4;

    private Payload() {}

    /** Empty for an entry that holds nothing, and for a compiler's device library, which names no processor. */
    static Optional<DeviceCode> read(Cursor content, EntryLabel label, ReadContext context) throws IOException {
        return read(content, label, context, new KernelComparison());
    }

    static Optional<DeviceCode> read(Cursor content, EntryLabel label, ReadContext context, KernelComparison comparison)
            throws IOException {
        GpuTarget claimed = label.target();
        long size = content.length();
        ByteBuffer head = content.peek(Elf64.HEADER);
        if (CodeObjectReader.isAmdgpu(head)) {
            return Optional.of(
                    checkedAgainst(label, CodeObjectReader.read(content, context, comparison), context.table()));
        }
        if (size == 0 || claimed == null) {
            return Optional.empty();
        }
        // LLVM bitcode, bare or in its wrapper.
        if (Binary.has(head, 0, "BC\300\336") || Binary.has(head, 0, "\336\300\027\013")) {
            return Optional.of(DeviceCode.opaque(claimed, CodeForm.BITCODE, size));
        }
        // SPIR-V, in either byte order.
        if (Binary.has(head, 0, "\003\002\043\007") || Binary.has(head, 0, "\007\043\002\003")) {
            boolean wronglyLabelled = claimed.isAmd() && !claimed.isAmdSpirv();
            DeviceCode code = DeviceCode.opaque(
                    wronglyLabelled ? GpuTarget.of(GpuTarget.AMD_SPIRV) : claimed, CodeForm.SPIRV, size);
            return Optional.of(wronglyLabelled ? code.mislabelled(claimed.id()) : code);
        }
        if (!claimed.isAmd()) {
            return Optional.of(DeviceCode.opaque(claimed, CodeForm.NATIVE, size));
        }
        throw BadInputException.unknown("the format of its GPU code");
    }

    /** Marks the code as mislabelled if it was compiled for another target than the label says. */
    static DeviceCode checkedAgainst(EntryLabel label, DeviceCode code, TargetTable table) {
        GpuTarget claimed = label.target();
        if (claimed == null) {
            return code;
        }
        GpuTarget actual = code.target();
        if (actual.processor().startsWith(CodeObjectReader.UNNAMED_PREFIX) && !claimed.isAmdSpirv()) {
            return code;
        }
        boolean agrees = code.codeObjectVersion() < FIRST_VERSION_WITH_TARGET_IDS
                ? claimed.processor().equals(actual.processor())
                : effectiveId(claimed, table).equals(effectiveId(actual, table));
        return agrees ? code : code.mislabelled(claimed.id());
    }

    /** Where xnack is always on, some compilers write that into e_flags and not into the label. */
    private static String effectiveId(GpuTarget target, TargetTable table) {
        boolean alwaysOn = table.xnackOf(target.processor()) == XnackMode.ALWAYS;
        return alwaysOn ? target.withXnack(table.inDefaultMode(target).xnack()).id() : target.id();
    }
}
