package org.rocmaudit.internal.input.elf;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.rocmaudit.internal.model.facts.ElfFacts;
import org.rocmaudit.internal.model.facts.ElfKind;
import org.rocmaudit.internal.model.facts.Linkage;
import org.rocmaudit.internal.support.Limits;
import org.rocmaudit.internal.support.bytes.Binary;

/** Makes the {@link ElfFacts} of a host binary. Like ld.so, it goes by the program headers and the dynamic segment. */
public final class DynamicReader {
    private static final long DF_1_NOOPEN = 0x40;
    private static final long DF_1_NODEFLIB = 0x800;
    private static final long DF_1_PIE = 0x8000000;

    private final ElfLayout elf;
    private final Limits limits;

    private DynamicReader(ElfLayout elf, Limits limits) {
        this.elf = elf;
        this.limits = limits;
    }

    /** {@code foundStrings} are the mentions and ROCm library names that the scan found in the file's data. */
    public static ElfFacts read(ElfLayout elf, List<String> foundStrings, Limits limits) throws IOException {
        List<String> mentions = foundStrings.stream()
                .filter(name -> !OpenedLibraries.isLibraryName(name))
                .toList();
        ElfKind kind = elf.type() == ElfLayout.ET_REL ? ElfKind.OBJECT : ElfKind.OTHER;
        if (elf.isDebugFile()) {
            kind = ElfKind.DEBUG;
        } else if (elf.type() == ElfLayout.ET_EXEC || elf.type() == ElfLayout.ET_DYN) {
            elf.requireLoadedContent();
            return new DynamicReader(elf, limits).readLoadable(mentions, foundStrings);
        }
        return new ElfFacts(kind, elf.abi(), elf.osAbi(), null, null, mentions, List.of(), List.of());
    }

    private ElfFacts readLoadable(List<String> mentions, List<String> foundStrings) throws IOException {
        String interpreter = interpreter();
        Segment dynamic = elf.segment(Segment.DYNAMIC).orElse(null);
        DynamicTags tags = tagsIn(dynamic);
        // Linkers older than DF_1_PIE mark a position-independent program only by these three signs.
        boolean isOldPie = interpreter != null && tags.has(DynamicTags.DEBUG) && !tags.has(DynamicTags.SONAME);
        boolean isProgram =
                elf.type() == ElfLayout.ET_EXEC || (tags.value(DynamicTags.FLAGS_1) & DF_1_PIE) != 0 || isOldPie;
        Linkage linkage = dynamic == null ? Linkage.NONE : linkage(tags, isProgram);
        return new ElfFacts(
                isProgram ? ElfKind.PROGRAM : ElfKind.LIBRARY,
                elf.abi(),
                elf.osAbi(),
                interpreter,
                dynamic == null ? null : linkage,
                mentions,
                OpenedLibraries.of(elf, linkage, foundStrings, limits),
                OpenedLibraries.stringsOf(elf, linkage, limits));
    }

    /** Reads no symbols and no GPU code. */
    public static Optional<String> soname(ElfLayout elf, Limits limits) throws IOException {
        DynamicTags tags = new DynamicReader(elf, limits)
                .tagsIn(elf.segment(Segment.DYNAMIC).orElse(null));
        return Optional.ofNullable(tags.stringOf(DynamicTags.SONAME));
    }

    private DynamicTags tagsIn(@Nullable Segment dynamic) throws IOException {
        // ld.so goes by the address. If no segment maps it, the offset still shows what the file was meant to be.
        ByteBuffer table = dynamic == null
                ? ByteBuffer.allocate(0)
                : content(elf.findOffset(dynamic.address()).orElse(dynamic.offset()), dynamic, "PT_DYNAMIC");
        return new DynamicTags(elf, table, limits);
    }

    private @Nullable String interpreter() throws IOException {
        Segment path = elf.segment(Segment.INTERPRETER).orElse(null);
        return path == null
                ? null
                : Binary.cString(content(path.offset(), path, "PT_INTERP"), 0, limits, "the interpreter");
    }

    private ByteBuffer content(long offset, Segment segment, String what) throws IOException {
        return elf.read(offset, limits.table(segment.fileSize(), what), what);
    }

    private Linkage linkage(DynamicTags tags, boolean isProgram) throws IOException {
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
                tags.stringOf(DynamicTags.SONAME),
                needed,
                optional,
                tags.stringOf(DynamicTags.RPATH),
                tags.stringOf(DynamicTags.RUNPATH),
                (tags.value(DynamicTags.FLAGS_1) & DF_1_NODEFLIB) != 0,
                (tags.value(DynamicTags.FLAGS_1) & DF_1_NOOPEN) != 0,
                versions.needed(),
                versions.defined(),
                SymbolReader.read(elf, tags, versions, limits),
                new HeaderDefects(elf, isProgram).mapping(tags, versions));
    }
}
