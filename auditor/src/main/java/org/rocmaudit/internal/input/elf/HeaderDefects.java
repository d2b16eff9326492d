package org.rocmaudit.internal.input.elf;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.rocmaudit.internal.model.facts.Mapping;
import org.rocmaudit.internal.support.bytes.Binary;

/** Finds what makes Linux or glibc's ld.so refuse a file, or crash on it, before any of its code runs. */
final class HeaderDefects {
    /** The smallest page of any architecture, so what fails with it fails everywhere. */
    private static final long PAGE = 4096;

    private static final int OSABI_GNU = 3;
    private static final int GNU_ABI_VERSIONS = 4;

    private final ElfLayout elf;
    private final boolean isProgram;
    private final List<Segment> loads;

    HeaderDefects(ElfLayout elf, boolean isProgram) {
        this.elf = elf;
        this.isProgram = isProgram;
        this.loads = elf.segments().stream()
                .filter(segment -> segment.type() == Segment.LOAD)
                .toList();
    }

    Mapping mapping(DynamicTags tags, VersionTables versions) throws IOException {
        Mapping.Stack stack = Mapping.Stack.UNSAID;
        for (Segment segment : elf.segments()) {
            if (segment.type() == Segment.STACK) {
                stack = segment.executable() ? Mapping.Stack.EXECUTABLE : Mapping.Stack.PLAIN;
            }
        }
        String defect = isProgram ? null : identificationDefect();
        defect = defect != null ? defect : loadDefect();
        defect = defect != null ? defect : otherSegmentDefect();
        return new Mapping(defect != null ? defect : dynamicTableDefect(tags, versions), stack);
    }

    /** For libraries only: Linux, which maps programs, checks none of this. */
    private @Nullable String identificationDefect() throws IOException {
        ByteBuffer header = elf.read(0, 24, "the ELF header");
        if (header.getInt(20) != 1) {
            return "its ELF version is not 1";
        }
        int abiVersion = Binary.u8(header, Elf64.EI_ABIVERSION);
        if (abiVersion >= (elf.osAbi() == OSABI_GNU ? GNU_ABI_VERSIONS : 1)
                && elf.abi().machine() != ElfMachine.MIPS) {
            return "its ELF ABI version, " + abiVersion + ", is not known";
        }
        return (header.getInt(9) | header.getInt(12)) != 0 ? "the padding in its ELF header is not zero" : null;
    }

    private @Nullable String loadDefect() {
        if (loads.isEmpty()) {
            return "it has no loadable segment";
        }
        Segment first = loads.get(0);
        Segment last = loads.get(loads.size() - 1);
        for (Segment load : loads) {
            // Linux maps nothing from the file for a segment that has no content.
            if ((load.address() - load.offset()) % PAGE != 0 && (!isProgram || load.fileSize() != 0)) {
                return "a segment's address " + hex(load.address()) + " and file offset " + hex(load.offset())
                        + " are not aligned alike";
            }
            if (isProgram && load.fileSize() > load.memorySize()) {
                return "the segment at " + hex(load.address()) + " is larger in the file than in memory";
            }
            // ld.so reserves room from the first segment to the last, and maps the others wherever they say.
            if (!isProgram
                    && (pageStart(load.address()) < pageStart(first.address())
                            || pageEnd(load.end()) > pageEnd(last.end()))) {
                return "its loadable segments are not in the order of their addresses";
            }
        }
        return null;
    }

    private @Nullable String otherSegmentDefect() {
        for (Segment segment : elf.segments()) {
            String name =
                    switch (segment.type()) {
                        case Segment.HEADERS -> "PT_PHDR";
                        case Segment.DYNAMIC -> "PT_DYNAMIC";
                        case Segment.THREAD_LOCAL -> segment.fileSize() == 0 ? null : "PT_TLS";
                        default -> null;
                    };
            if (name != null && !isMapped(segment.address())) {
                return name + " is at " + hex(segment.address()) + ", outside every loadable segment";
            }
            if (segment.type() == Segment.HEADERS && isProgram && !mapsItsOffset(segment)) {
                return "PT_PHDR is at " + hex(segment.address()) + ", where the program headers are not";
            }
            if (segment.type() == Segment.RELRO
                    && pageStart(segment.end()) > pageStart(segment.address())
                    && loads.stream().allMatch(load -> pageStart(segment.end()) > pageEnd(load.end()))) {
                return "PT_GNU_RELRO ends at " + hex(segment.end()) + ", past every loadable segment";
            }
        }
        return null;
    }

    private @Nullable String dynamicTableDefect(DynamicTags tags, VersionTables versions) {
        if (!versions.hasKnownFormat()) {
            return "its table of needed versions has an unknown format";
        }
        List<Long> calledTags = new ArrayList<>(List.of(DynamicTags.INIT, DynamicTags.FINI));
        if (tags.value(DynamicTags.INIT_ARRAYSZ) != 0) {
            calledTags.add(DynamicTags.INIT_ARRAY);
        }
        if (tags.value(DynamicTags.FINI_ARRAYSZ) != 0) {
            calledTags.add(DynamicTags.FINI_ARRAY);
        }
        for (long tag : calledTags) {
            if (tags.has(tag) && !isMapped(tags.value(tag))) {
                return "its constructors or destructors are at " + hex(tags.value(tag))
                        + ", outside every loadable segment";
            }
        }
        boolean wrongSize = tags.has(DynamicTags.RELA) && tags.value(DynamicTags.RELAENT) != 3L * elf.wordSize();
        long kind = tags.value(DynamicTags.PLTREL);
        if (wrongSize || (tags.has(DynamicTags.PLTREL) && kind != DynamicTags.REL && kind != DynamicTags.RELA)) {
            return "DT_RELAENT or DT_PLTREL describes its relocations wrongly";
        }
        List<String> libcVersions = versions.needed().get("libc.so.6");
        boolean unannounced = tags.has(DynamicTags.RELR)
                && libcVersions != null
                && versions.all().stream().noneMatch(version -> version.name().equals("GLIBC_ABI_DT_RELR"));
        return unannounced ? "it has DT_RELR relocations, but does not need the version GLIBC_ABI_DT_RELR" : null;
    }

    private boolean isMapped(long address) {
        for (Segment load : loads) {
            long start = pageStart(load.address());
            if (Long.compareUnsigned(address - start, pageEnd(load.end()) - start) < 0) {
                return true;
            }
        }
        return false;
    }

    /** ld.so works out a program's base address from PT_PHDR. */
    private boolean mapsItsOffset(Segment headers) {
        return loads.stream().anyMatch(load -> load.address() - load.offset() == headers.address() - headers.offset());
    }

    private static long pageStart(long address) {
        return address & -PAGE;
    }

    private static long pageEnd(long address) {
        return pageStart(address + PAGE - 1);
    }

    private static String hex(long value) {
        return "0x" + Long.toHexString(value);
    }
}
