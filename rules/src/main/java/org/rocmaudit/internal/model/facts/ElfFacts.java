package org.rocmaudit.internal.model.facts;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import org.rocmaudit.internal.model.text.Words;

/**
 * A host ELF file.
 *
 * @param mentions names in its strings that show run-time compilation, the files that it opens, or how it was built
 * @param opens the libraries that its .note.dlopen declares, and the ROCm libraries that it names without linking them
 */
public record ElfFacts(
        ElfKind kind,
        Abi abi,
        int osAbi,
        @Nullable String interpreter,
        @Nullable Linkage dynamic,
        List<String> mentions,
        List<RunTimeNeed> opens) {

    public static final String COMGR_CALL = "amd_comgr_do_action";
    public static final String ROCRAND_HEADER = "rocrand/rocrand_xorwow.h";
    public static final String MIOPEN_PLUGIN = "MIOpenCKGroupedConv_";
    public static final String GO_BUILD = " Go buildinf:";
    public static final String TENSILE_INDEX = "TensileLibrary";

    public static final String KERNEL_IMAGES = "aotriton.images";
    public static final String NO_SPIRV = "DCOMGR_DISABLE_SPIRV";
    /** The name of Debian's source package, in the paths of its build. */
    public static final String DEBIAN_HIP = "/rocm-hipamd-";

    public Linkage linkage() {
        return dynamic == null ? Linkage.NONE : dynamic;
    }

    /** The same file once an installer has rewritten the paths in its dynamic tags. */
    public ElfFacts withPaths(UnaryOperator<String> rewrite) {
        return new ElfFacts(
                kind, abi, osAbi, interpreter, dynamic == null ? null : dynamic.withPaths(rewrite), mentions, opens);
    }

    public boolean isLoadable() {
        return dynamic != null && (kind == ElfKind.PROGRAM || kind == ElfKind.LIBRARY);
    }

    /** Whether its OS ABI is System V's or GNU's. */
    public boolean isForLinux() {
        return osAbi == 0 || osAbi == 3;
    }

    /** Firmware and boot modules are ELF files too. They name no interpreter of Linux, and no library that is a .so. */
    public boolean looksMadeForLdSo() {
        List<String> needed = linkage().needed();
        boolean linksShared = needed.stream().anyMatch(name -> name.contains(".so"));
        return isForLinux()
                && (kind == ElfKind.PROGRAM
                        ? linksShared || String.valueOf(interpreter).contains(".so")
                        : linksShared || needed.isEmpty());
    }

    public boolean isMusl() {
        return (interpreter != null && interpreter.contains("ld-musl-"))
                || linkage().needed().stream()
                        .anyMatch(name -> name.startsWith("libc.musl-") || name.equals("libc.so"));
    }

    /** The names under which it may open the library with this stem. */
    public List<String> namesFor(String stem) {
        return opens.stream()
                .flatMap(need -> need.places().stream())
                .filter(name -> LibraryRole.stem(name).equals(stem))
                .toList();
    }

    /** Whether something outside the input starts it: a program, or an extension module that Python imports. */
    public boolean mayHost(String fileName) {
        byte[] start = ("PyInit_" + Words.fields(fileName, '.').get(0)).getBytes(UTF_8);
        return kind == ElfKind.PROGRAM
                || linkage().symbols().defines(new Symbols.Reference("", null, Symbols.hash(start, 0, start.length)));
    }
}
