package org.rocmaudit.internal.model.facts;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import org.rocmaudit.internal.model.text.Words;

/**
 * What was read from a host (CPU) ELF file.
 *
 * @param dynamic the content of its dynamic segment; null if it has none
 * @param mentions which of the searched-for strings it contains: the constants below, Tensile's file names, and the
 *     strings of opens.txt
 * @param opens the libraries that its .note.dlopen declares, and the ROCm libraries that it names without linking them
 * @param strings the printable runs in its code and constants, if opens.txt asks for them
 */
public record ElfFacts(
        ElfKind kind,
        Abi abi,
        int osAbi,
        @Nullable String interpreter,
        @Nullable Linkage dynamic,
        List<String> mentions,
        List<RunTimeNeed> opens,
        List<String> strings) {

    public static final String COMGR_CALL = "amd_comgr_do_action";

    public static final String GO_BUILD = " Go buildinf:";
    public static final String TENSILE_INDEX = "TensileLibrary";
    public static final String KERNEL_IMAGES = "aotriton.images";
    /** The compiler option that a comgr contains if it was built without SPIR-V support. */
    public static final String NO_SPIRV = "DCOMGR_DISABLE_SPIRV";
    /** The name of Debian's HIP source package, which its build paths leave in the library. */
    public static final String DEBIAN_HIP = "/rocm-hipamd-";

    public Linkage linkage() {
        return dynamic == null ? Linkage.NONE : dynamic;
    }

    /** A copy with its library paths rewritten, as an installer such as conda does. */
    public ElfFacts withPaths(UnaryOperator<String> rewrite) {
        return new ElfFacts(
                kind,
                abi,
                osAbi,
                interpreter,
                dynamic == null ? null : dynamic.withPaths(rewrite),
                mentions,
                opens,
                strings);
    }

    public boolean isLoadable() {
        return dynamic != null && (kind == ElfKind.PROGRAM || kind == ElfKind.LIBRARY);
    }

    public boolean isLoadableLibrary() {
        return isLoadable() && kind == ElfKind.LIBRARY;
    }

    /** Whether it is a program, static or not, or a library that can be loaded. */
    public boolean isBinary() {
        return isLoadable() || kind == ElfKind.PROGRAM;
    }

    /** Whether its OS ABI is System V's or GNU's. */
    public boolean isForLinux() {
        return osAbi == 0 || osAbi == 3;
    }

    /** False for firmware and boot modules, which are ELF files too but name no .so as library or interpreter. */
    public boolean looksMadeForLdSo() {
        List<String> needed = linkage().needed();
        boolean linksShared = needed.stream().anyMatch(name -> name.contains(".so"));
        if (kind == ElfKind.PROGRAM) {
            return isForLinux() && (linksShared || String.valueOf(interpreter).contains(".so"));
        }
        return isForLinux() && (linksShared || needed.isEmpty());
    }

    public boolean isMusl() {
        return (interpreter != null && interpreter.contains("ld-musl-"))
                || linkage().needed().stream()
                        .anyMatch(name -> name.startsWith("libc.musl-") || name.equals("libc.so"));
    }

    /** The names under which this file may dlopen a library: libhiprtc.so.7 for the stem libhiprtc, for example. */
    public List<String> namesFor(String stem) {
        return opens.stream()
                .flatMap(need -> need.places().stream())
                .filter(name -> LibraryRole.stem(name).equals(stem))
                .toList();
    }

    /** Whether other libraries can be loaded on its behalf: it is a program, or an extension module for Python. */
    public boolean canHostPlugins(String fileName) {
        byte[] initFunction = ("PyInit_" + Words.fields(fileName, '.').get(0)).getBytes(UTF_8);
        return kind == ElfKind.PROGRAM
                || linkage()
                        .symbols()
                        .defines(new Symbols.Reference("", null, Symbols.hash(initFunction, 0, initFunction.length)));
    }
}
