package org.rocmaudit.internal.input.scan;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;
import org.rocmaudit.internal.input.elf.DynamicReader;
import org.rocmaudit.internal.input.elf.ElfLayout;
import org.rocmaudit.internal.input.elf.Section;
import org.rocmaudit.internal.input.gpu.BundleWrappers;
import org.rocmaudit.internal.input.gpu.Carver;
import org.rocmaudit.internal.input.gpu.KpackContents;
import org.rocmaudit.internal.input.gpu.PackedCode;
import org.rocmaudit.internal.input.gpu.ReadContext;
import org.rocmaudit.internal.model.facts.CodeGroup;
import org.rocmaudit.internal.model.facts.DeviceCode;
import org.rocmaudit.internal.model.facts.ElfFacts;
import org.rocmaudit.internal.model.facts.FileFacts;
import org.rocmaudit.internal.model.facts.KpackReference;
import org.rocmaudit.internal.model.facts.Packing;
import org.rocmaudit.internal.support.BadInputException;
import org.rocmaudit.internal.support.bytes.Bytes;
import org.rocmaudit.internal.support.bytes.Cursor;
import org.rocmaudit.internal.support.bytes.Spool;

/**
 * Reads a host ELF file and the GPU code in it. A file on disk is read by seeking to its sections. A streamed file has
 * its section table last, so the {@link Carver} first reads all GPU code as it passes and copies the other bytes to a
 * {@link Spool}. The sections then decide what each container counts as.
 */
final class HostElfScanner {
    private static final Set<String> CODE_SECTIONS =
            Set.of(".hip_fatbin", ".llvm.offloading", ".nv_fatbin", "__nv_relfatbin");

    private final ElfLayout elf;
    private final ReadContext context;
    private final Carver carver;
    private final @Nullable Spool spool;
    private final List<CodeGroup> groups = new ArrayList<>();
    private final SortedSet<String> mentions = new TreeSet<>();

    private HostElfScanner(Bytes bytes, Carver carver, @Nullable Spool spool, ReadContext context) throws IOException {
        this.elf = ElfLayout.read(bytes, context.limits());
        this.context = context;
        this.carver = carver;
        this.spool = spool;
    }

    static FileFacts scan(Cursor file, ReadContext context) throws IOException {
        Carver carver = new Carver(context);
        Bytes seekable = file.randomAccess().orElse(null);
        if (seekable != null) {
            return new HostElfScanner(seekable, carver, null, context).facts();
        }
        try (Spool spool = new Spool(file.length(), context.limits())) {
            carver.scan(file, 0, spool);
            return new HostElfScanner(spool, carver, spool, context).facts();
        }
    }

    private FileFacts facts() throws IOException {
        KpackReference kpack = null;
        if (elf.sections().isEmpty()) {
            readSegments();
        } else if (!elf.isDebugFile()) {
            kpack = kpackReference();
            readSections(kpack != null);
        }
        ElfFacts facts = DynamicReader.read(elf, List.copyOf(mentions), context.limits());
        Bytes data = spool == null ? elf.bytes() : spool.zeroFilled();
        return FileFacts.ofBinary(
                facts,
                RegisteredKernels.compare(elf, data, facts, PackedCode.joinOffloadBinaries(groups), context.limits()),
                kpack);
    }

    /** Without section headers nothing tells .hip_fatbin from other data, so a whole bundle counts wherever it is. */
    private void readSegments() throws IOException {
        for (CodeGroup group : scanData(0, elf.requireLoadedContent())) {
            groups.add(group.packing() == Packing.CODE_OBJECT ? embedded(group) : group);
        }
    }

    private void readSections(boolean isSplitByKpack) throws IOException {
        List<DeviceCode> rdcCode = new ArrayList<>();
        long bytesRead = 0;
        for (Section section : elf.sections()) {
            String name = section.name();
            // A small section keeps its stale bundle when kpack splits the library.
            if (!section.hasContent() || section.size() == 0 || (isSplitByKpack && name.equals(".hip_fatbin"))) {
                continue;
            }
            try {
                if (CODE_SECTIONS.contains(name)) {
                    int before = groups.size();
                    readCodeSection(section);
                    if (name.equals(".hip_fatbin")) {
                        BundleWrappers.requireBundles(
                                elf,
                                groups.size() - before,
                                offset -> spool != null && spool.keptFrom(offset) == 0,
                                context.limits());
                    }
                } else if (PackedCode.isNamedSection(name)) {
                    rdcCode.addAll(readRdcSection(section));
                } else if (section.isPlainData()) {
                    for (CodeGroup group : scanData(section.offset(), section.size())) {
                        groups.add(embedded(group));
                    }
                } else {
                    continue;
                }
            } catch (BadInputException e) {
                throw e.within(name);
            }
            bytesRead += section.size();
            if (bytesRead > 2 * elf.bytes().size()) {
                throw new BadInputException("its sections overlap");
            }
        }
        groups.add(new CodeGroup(Packing.RDC_SECTIONS, rdcCode));
    }

    /** Every byte of a code section must be padding or part of a container. */
    private void readCodeSection(Section section) throws IOException {
        long end = section.offset() + section.size();
        long at = section.offset();
        if (spool == null) {
            groups.addAll(PackedCode.readAll(cursor(at, section.size()), context));
            return;
        }
        while (at < end) {
            long inSection = at - section.offset();
            Carver.Carving carving = carver.carvings().get(at);
            long spooled = Math.min(spool.keptFrom(at), end - at);
            try {
                if (carving != null && carving.length() <= end - at) {
                    groups.add(carving.groupOrThrow());
                    at += carving.length();
                } else if (spooled == 0) {
                    throw new BadInputException(
                            "a container here ends past the " + section.size() + " bytes of its section");
                } else {
                    Cursor gap = cursor(at, spooled);
                    if (gap.skipZeros()) {
                        inSection += gap.position();
                        groups.addAll(PackedCode.readAll(gap.rest(), context));
                    }
                    at += spooled;
                }
            } catch (BadInputException e) {
                throw inSection == 0 ? e : e.within("byte " + inSection);
            }
        }
    }

    private List<DeviceCode> readRdcSection(Section section) throws IOException {
        Carver.Carving carving = carver.carvings().get(section.offset());
        if (carving != null) {
            return carving.groupOrThrow().entries();
        }
        return PackedCode.readNamedSection(section.name(), cursor(section.offset(), section.size()), context).stream()
                .toList();
    }

    /** Notes the mentions in a range of plain data, and returns the containers that lie wholly within it. */
    private List<CodeGroup> scanData(long offset, long size) throws IOException {
        if (spool == null) {
            carver.scan(cursor(offset, size), offset, null);
        }
        mentions.addAll(carver.mentions().subMap(offset, offset + size).values());
        List<CodeGroup> containers = new ArrayList<>(0);
        for (Map.Entry<Long, Carver.Carving> found :
                carver.carvings().subMap(offset, offset + size).entrySet()) {
            if (found.getKey() + found.getValue().length() <= offset + size) {
                containers.add(found.getValue().groupOrThrow());
            }
        }
        return containers;
    }

    private static CodeGroup embedded(CodeGroup group) {
        return new CodeGroup(Packing.EMBEDDED, group.entries());
    }

    private @Nullable KpackReference kpackReference() throws IOException {
        Section reference = elf.sectionWithContent(".rocm_kpack_ref");
        if (reference == null) {
            return null;
        }
        Section wrappers = elf.sectionWithContent(BundleWrappers.SECTION);
        return KpackContents.reference(
                cursor(reference.offset(), context.limits().table(reference.size(), reference.name())),
                wrappers == null ? ByteBuffer.allocate(0) : elf.read(wrappers, context.limits()));
    }

    private Cursor cursor(long offset, long size) {
        return Cursor.over(elf.bytes().part(offset, size));
    }
}
