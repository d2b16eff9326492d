package org.rocmaudit.internal.judge.load.loader;

import static java.util.Objects.requireNonNullElse;

import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import org.rocmaudit.internal.facts.ElfFacts;
import org.rocmaudit.internal.facts.LibraryRole;
import org.rocmaudit.internal.facts.Symbols;
import org.rocmaudit.internal.text.Words;

/** Libraries that are known to be opened with dlopen, which no dynamic tag shows. */
public final class RunTimeLibraries {
    private static final Comparator<String> SONAME_FIRST = Comparator.comparingInt(
                    (String name) -> Math.abs(Words.fields(name, '.').size() - 3))
            .thenComparing(Comparator.reverseOrder());

    /** Functions that open a library, of glibc and of the usual wrappers around it. */
    private static final Set<String> OPENING = Set.of(
            "dlopen", "dlmopen", "lt_dlopen", "lt_dlopenext", "lt_dlopenadvise", "g_module_open", "g_module_open_full");

    private static final Set<String> COMPILING =
            Set.of("hiprtcCreateProgram", "hiprtcCompileProgram", ElfFacts.COMGR_CALL);

    private RunTimeLibraries() {}

    public static boolean opensLibraries(ElfFacts elf) {
        return elf.linkage().symbols().importsAny(OPENING);
    }

    /** It imports the compiler's functions, or opens its library. comgr also disassembles, so there the call must be named too. */
    public static boolean compilesKernels(ElfFacts elf) {
        Symbols symbols = elf.linkage().symbols();
        boolean namesCompiler = elf.mentions().contains(ElfFacts.HIPRTC_LIBRARY)
                || (elf.mentions().contains(ElfFacts.COMGR_CALL)
                        && elf.mentions().stream().anyMatch(RunTimeLibraries::isComgr));
        // Where its symbols were not read, the link is all that there is to go by.
        boolean linksUnread = symbols.equals(Symbols.NONE)
                && elf.linkage().needed().stream().anyMatch(LibraryRole.COMPILER::includes);
        boolean isComgr = isComgr(requireNonNullElse(elf.linkage().soname(), ""))
                && elf.mentions().contains(ElfFacts.COMGR_CALL);
        return isComgr || symbols.importsAny(COMPILING) || (namesCompiler && opensLibraries(elf)) || linksUnread;
    }

    /** HIP opens comgr under the name in its strings; where they hold no versioned name, any comgr will do. */
    static List<String> openedBy(ElfFacts elf, Set<String> namesInSystem) {
        String stem = LibraryRole.stem(requireNonNullElse(elf.linkage().soname(), ""));
        boolean namesComgr = elf.mentions().stream().anyMatch(RunTimeLibraries::isComgr);
        boolean opens = stem.equals("libamdhip64") || (stem.equals("libhiprtc") && namesComgr);
        if (!opens || elf.linkage().needed().stream().anyMatch(RunTimeLibraries::isComgr)) {
            return List.of();
        }
        return List.of(
                versioned(elf.mentions()).or(() -> versioned(namesInSystem)).orElse(ElfFacts.COMGR_LIBRARY));
    }

    private static boolean isComgr(String name) {
        return name.startsWith(ElfFacts.COMGR_LIBRARY);
    }

    private static Optional<String> versioned(Collection<String> names) {
        return names.stream()
                .filter(name -> isComgr(name) && Character.isDigit(name.charAt(name.length() - 1)))
                .min(SONAME_FIRST);
    }
}
