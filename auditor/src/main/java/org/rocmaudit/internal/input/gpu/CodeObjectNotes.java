package org.rocmaudit.internal.input.gpu;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.msgpack.core.MessageUnpacker;
import org.rocmaudit.internal.model.facts.DeviceCode;
import org.rocmaudit.internal.model.facts.Kernel;
import org.rocmaudit.internal.model.target.GpuTarget;
import org.rocmaudit.internal.model.text.Glob;
import org.rocmaudit.internal.support.BadInputException;
import org.rocmaudit.internal.support.Names;
import org.rocmaudit.internal.support.bytes.Binary;
import org.rocmaudit.internal.support.bytes.Cursor;

/**
 * Collects the kernels' metadata and the target from a code object's ELF notes, of which there may be several. Code
 * object version 2 has YAML in notes owned by "AMD"; later versions have MessagePack in notes owned by "AMDGPU".
 */
final class CodeObjectNotes {
    private static final int NT_AMD_ISA_VERSION = 3;
    private static final int NT_AMD_METADATA = 10;
    private static final int NT_AMDGPU_METADATA = 32;
    private static final Pattern YAML_KERNEL = Pattern.compile("^ {2}- Name:", Pattern.MULTILINE);

    private final List<Glob> listedKernels;
    private final List<Kernel> listed = new ArrayList<>();
    private int kernels = DeviceCode.UNKNOWN;
    private long bytes;
    private boolean allLookUnoptimised = true;
    private boolean scratchIsUsed;
    private boolean someMakeNoCalls;
    private @Nullable GpuTarget target;

    CodeObjectNotes(List<Glob> listedKernels) {
        this.listedKernels = listedKernels;
    }

    long bytes() {
        return bytes;
    }

    List<Kernel> listed() {
        return listed;
    }

    /** Whether the metadata is that of -O0. Calls through pointers give the same picture; see CodeObjectInspector. */
    boolean lookUnoptimised() {
        return allLookUnoptimised && scratchIsUsed;
    }

    boolean hasKernelWithoutCalls() {
        return someMakeNoCalls;
    }

    int kernels() {
        return kernels;
    }

    Optional<GpuTarget> target() {
        return Optional.ofNullable(target);
    }

    void read(Cursor notes, boolean needsTarget) throws IOException {
        bytes += notes.remaining();
        while (notes.remaining() >= 12) {
            ByteBuffer header = notes.take(12, "a note header");
            long nameSize = Binary.u32(header, 0);
            long size = Binary.u32(header, 4);
            boolean ownerIsAmdgpu = nameSize == 7 && Binary.has(notes.peek(7), 0, "AMDGPU");
            boolean ownerIsAmd = nameSize == 4 && Binary.has(notes.peek(4), 0, "AMD");
            notes.advance((nameSize + 3) & ~3L, "a note's owner");
            Cursor content = notes.slice(size, "a note");
            int type = header.getInt(8);
            if (ownerIsAmdgpu && type == NT_AMDGPU_METADATA) {
                addKernels(Msgpack.read(content, "the kernel metadata", data -> readMetadata(data, needsTarget)));
            } else if (ownerIsAmd && type == NT_AMD_ISA_VERSION) {
                target = versionTwoTarget(content.take(16, "the ISA note"));
            } else if (ownerIsAmd && type == NT_AMD_METADATA) {
                addKernels((int) YAML_KERNEL
                        .matcher(Names.decode(content.readNBytes(1 << 24)))
                        .results()
                        .count());
            }
            // Do not skip to the end of the last note, as that may mean inflating it.
            long toNext = content.remaining() + (-size & 3);
            if (notes.remaining() - toNext < 12) {
                return;
            }
            notes.advance(toNext, "a note");
        }
    }

    private void addKernels(int count) {
        kernels = (int) Math.min(Integer.MAX_VALUE, (long) Math.max(kernels, 0) + count);
    }

    /** Returns the number of kernels. The target follows their long list, so it is read only if e_flags gave none. */
    private int readMetadata(MessageUnpacker data, boolean needsTarget) throws IOException {
        int count = 0;
        for (int left = data.unpackMapHeader(); left > 0; left--) {
            String key = data.unpackString();
            if (key.equals("amdhsa.kernels")) {
                count = data.unpackArrayHeader();
                int unread = readKernels(data, count);
                if (!needsTarget) {
                    break;
                }
                data.skipValue(unread);
            } else if (key.equals("amdhsa.target")) {
                String id = data.unpackString();
                target = GpuTarget.parse(id.substring(Math.max(0, id.indexOf("gfx"))))
                        .filter(GpuTarget::isAmd)
                        .orElse(null);
            } else {
                data.skipValue();
            }
        }
        return count;
    }

    /** Returns how many kernels are left unread. Unless the user lists kernels, the first optimised one is enough. */
    private int readKernels(MessageUnpacker data, int count) throws IOException {
        int left = count;
        for (; left > 0 && (allLookUnoptimised || !listedKernels.isEmpty()); left--) {
            KernelMetadata metadata = new KernelMetadata(data);
            allLookUnoptimised &= metadata.looksUnoptimised();
            scratchIsUsed |= metadata.usesScratch();
            someMakeNoCalls |= !metadata.mayCall();
            if (Glob.anyMatches(listedKernels, metadata.name())) {
                listed.add(metadata.kernel());
            }
        }
        return left;
    }

    private static GpuTarget versionTwoTarget(ByteBuffer note) throws BadInputException {
        int major = note.getInt(4);
        int minor = note.getInt(8);
        int stepping = note.getInt(12);
        // Early releases numbered some processors differently, and gave xnack+ the odd steppings.
        boolean xnack = major == 9 && minor == 0 && stepping < 8 && stepping % 2 == 1;
        if (xnack) {
            stepping--;
        } else if (major == 8 && minor == 0 && (stepping == 0 || stepping == 4)) {
            stepping = stepping == 0 ? 2 : 3;
        }
        return EntryLabel.amdTarget(
                "gfx" + major + Integer.toHexString(minor) + Integer.toHexString(stepping) + (xnack ? ":xnack+" : ""));
    }
}
