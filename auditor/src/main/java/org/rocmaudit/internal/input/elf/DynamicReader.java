package org.rocmaudit.internal.input.elf;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import org.rocmaudit.internal.model.facts.ElfFacts;
import org.rocmaudit.internal.model.facts.ElfKind;
import org.rocmaudit.internal.model.facts.Linkage;
import org.rocmaudit.internal.support.Limits;
import org.rocmaudit.internal.support.bytes.Binary;

/** Reads what ld.so reads: the program headers and the dynamic segment, never the sections. */
public final class DynamicReader {
    private static final long DF_1_NODEFLIB = 0x800;
    private static final long DF_1_PIE = 0x8000000;

    private final ElfLayout elf;
    private final Limits limits;

    private DynamicReader(ElfLayout elf, Limits limits) {
        this.elf = elf;
        this.limits = limits;
    }

    public static ElfFacts read(ElfLayout elf, List<String> names, Limits limits) throws IOException {
        List<String> mentions = names.stream()
                .filter(name -> !OpenedLibraries.isLibraryName(name))
                .toList();
        if (elf.isDebugFile() || (elf.type() != ElfLayout.ET_EXEC && elf.type() != ElfLayout.ET_DYN)) {
            ElfKind other = elf.type() == ElfLayout.ET_REL ? ElfKind.OBJECT : ElfKind.OTHER;
            return new ElfFacts(
                    elf.isDebugFile() ? ElfKind.DEBUG : other, elf.abi(), elf.osAbi(), null, null, mentions, List.of());
        }
        for (Segment segment : elf.segments()) {
            if (segment.type() == Segment.LOAD && segment.fileSize() != 0) {
                elf.bytes().require(segment.offset(), segment.fileSize(), "a loadable segment");
            }
        }
        return new DynamicReader(elf, limits).readLoadable(mentions, names);
    }

    private ElfFacts readLoadable(List<String> mentions, List<String> names) throws IOException {
        Segment interpreterPath = elf.segment(Segment.INTERPRETER).orElse(null);
        String interpreter = interpreterPath == null
                ? null
                : Binary.cString(
                        content(interpreterPath.offset(), interpreterPath, "PT_INTERP"), 0, limits, "the interpreter");
        Segment dynamic = elf.segment(Segment.DYNAMIC).orElse(null);
        // ld.so goes by the address. Where that leads nowhere, the offset still tells what the file was meant to be.
        DynamicTags tags = new DynamicTags(
                elf,
                dynamic == null
                        ? ByteBuffer.allocate(0)
                        : content(elf.findOffset(dynamic.address()).orElse(dynamic.offset()), dynamic, "PT_DYNAMIC"),
                limits);
        // Linkers older than DF_1_PIE mark a program only by these three signs.
        boolean program = elf.type() == ElfLayout.ET_EXEC
                || (tags.value(DynamicTags.FLAGS_1) & DF_1_PIE) != 0
                || (interpreter != null && tags.has(DynamicTags.DEBUG) && !tags.has(DynamicTags.SONAME));
        Linkage linkage = dynamic == null ? Linkage.NONE : linkage(tags, program);
        return new ElfFacts(
                program ? ElfKind.PROGRAM : ElfKind.LIBRARY,
                elf.abi(),
                elf.osAbi(),
                interpreter,
                dynamic == null ? null : linkage,
                mentions,
                OpenedLibraries.of(elf, linkage, names, limits));
    }

    private ByteBuffer content(long offset, Segment segment, String what) throws IOException {
        return elf.read(offset, limits.table(segment.fileSize(), what), what);
    }

    private Linkage linkage(DynamicTags tags, boolean program) throws IOException {
        List<String> needed = new ArrayList<>();
        List<String> optional = new ArrayList<>();
        for (DynamicTags.Tag tag : tags.all()) {
            if (tag.kind() == DynamicTags.NEEDED || tag.kind() == DynamicTags.FILTER) {
                needed.add(tags.string(tag.value()));
            } else if (tag.kind() == DynamicTags.AUXILIARY) {
                optional.add(tags.string(tag.value()));
            }
        }
        VersionTables versions = new VersionTables(elf, tags);
        return new Linkage(
                tags.text(DynamicTags.SONAME),
                needed,
                optional,
                tags.text(DynamicTags.RPATH),
                tags.text(DynamicTags.RUNPATH),
                (tags.value(DynamicTags.FLAGS_1) & DF_1_NODEFLIB) != 0,
                versions.needed(),
                versions.defined(),
                SymbolReader.read(elf, tags, versions, limits),
                new HeaderDefects(elf, program).mapping(tags, versions));
    }
}
