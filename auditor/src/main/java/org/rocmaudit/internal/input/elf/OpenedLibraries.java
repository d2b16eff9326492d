package org.rocmaudit.internal.input.elf;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.rocmaudit.internal.model.facts.LibraryRole;
import org.rocmaudit.internal.model.facts.Linkage;
import org.rocmaudit.internal.model.facts.OpensFile;
import org.rocmaudit.internal.model.facts.RunTimeNeed;
import org.rocmaudit.internal.support.BadInputException;
import org.rocmaudit.internal.support.Json;
import org.rocmaudit.internal.support.Limits;
import org.rocmaudit.internal.support.bytes.Binary;

/** Finds the libraries that a binary may dlopen, from its .note.dlopen and from the ROCm names among its strings. */
final class OpenedLibraries {
    private static final String SECTION = ".note.dlopen";
    private static final int LARGEST_FOR_STRINGS = 1 << 20;
    private static final int NOTE_HEADER = 12;
    private static final int NT_FDO_DLOPEN_METADATA = 0x407c0c0a;

    private OpenedLibraries() {}

    /** One entry of a note, as the UAPI group's "dlopen() Metadata for ELF Files" defines it. */
    private record Feature(List<String> soname, String priority) {}

    static boolean isLibraryName(String mention) {
        return mention.contains(".so");
    }

    static List<RunTimeNeed> of(ElfLayout elf, Linkage linkage, Collection<String> mentions, Limits limits)
            throws IOException {
        List<RunTimeNeed> needs = new ArrayList<>(0);
        Section notes = elf.sectionWithContent(SECTION);
        if (notes != null) {
            try {
                addNotes(elf.read(notes, limits), needs);
            } catch (BadInputException e) {
                throw e.within(SECTION);
            }
        }
        Map<String, List<String>> byStem = new TreeMap<>();
        for (String name : mentions) {
            if (isLibraryName(name)) {
                byStem.computeIfAbsent(LibraryRole.stem(name), stem -> new ArrayList<>())
                        .add(name);
            }
        }
        if (byStem.isEmpty()) {
            return List.copyOf(needs);
        }
        // The names of its linked libraries, its own name and those of its notes are among its strings anyway.
        List<String> known = new ArrayList<>(linkage.needed());
        known.add(String.valueOf(linkage.soname()));
        needs.forEach(need -> known.addAll(need.places()));
        known.forEach(name -> byStem.remove(LibraryRole.stem(name)));
        byStem.values().forEach(names -> needs.add(new RunTimeNeed(names.get(0), RunTimeNeed.Strength.NAMED, names)));
        return List.copyOf(needs);
    }

    /** Code counts too, since a compiler turns the copy of a short string into moves of constants. */
    static List<String> stringsOf(ElfLayout elf, Linkage linkage, Limits limits) throws IOException {
        if (!OpensFile.needsStringsOf(String.valueOf(linkage.soname()))) {
            return List.of();
        }
        List<String> strings = new ArrayList<>();
        for (String name : List.of(".rodata", ".text")) {
            Section section = elf.sectionWithContent(name);
            if (section != null && section.size() <= LARGEST_FOR_STRINGS) {
                Pattern.compile("[ -~]{4,}")
                        .matcher(ISO_8859_1.decode(elf.read(section, limits)))
                        .results()
                        .forEach(run -> strings.add(run.group()));
            }
        }
        return List.copyOf(strings);
    }

    private static void addNotes(ByteBuffer notes, List<RunTimeNeed> needs) throws IOException {
        for (int at = 0; at + NOTE_HEADER <= notes.limit(); ) {
            long content = at + NOTE_HEADER + aligned(Binary.u32(notes, at));
            long size = Binary.u32(notes, at + 4);
            if (content + size > notes.limit()) {
                throw new BadInputException("a note ends past its section");
            }
            if (notes.getInt(at + 8) == NT_FDO_DLOPEN_METADATA && Binary.has(notes, at + NOTE_HEADER, "FDO\0")) {
                String json = Binary.text(notes, (int) content, (int) size).replace("\0", "");
                for (Feature feature : Json.read(json.getBytes(UTF_8), Feature[].class)) {
                    if (feature == null || feature.soname().isEmpty()) {
                        throw new BadInputException("an entry has no soname");
                    }
                    boolean required = feature.priority().equals("required");
                    needs.add(new RunTimeNeed(
                            feature.soname().get(0),
                            required ? RunTimeNeed.Strength.NEEDED : RunTimeNeed.Strength.OPTIONAL,
                            feature.soname()));
                }
            }
            at = (int) (content + aligned(size));
        }
    }

    private static long aligned(long size) {
        return (size + 3) & ~3L;
    }
}
