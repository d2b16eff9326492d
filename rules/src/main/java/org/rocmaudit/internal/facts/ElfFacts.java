package org.rocmaudit.internal.facts;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A host ELF file.
 *
 * @param mentions names in its strings that show run-time compilation, dlopen, or how it was built
 */
public record ElfFacts(
        ElfKind kind,
        Abi abi,
        int osAbi,
        @Nullable String interpreter,
        @Nullable Linkage dynamic,
        List<String> mentions) {

    public static final String HIPRTC_LIBRARY = "libhiprtc.so";
    public static final String COMGR_CALL = "amd_comgr_do_action";
    public static final String COMGR_LIBRARY = "libamd_comgr.so";
    public static final String TENSILE_INDEX = "TensileLibrary";

    public static final String KERNEL_IMAGES = "aotriton.images";
    public static final String NO_SPIRV = "DCOMGR_DISABLE_SPIRV";
    /** The name of Debian's source package, in the paths of its build. */
    public static final String DEBIAN_HIP = "/rocm-hipamd-";

    public Linkage linkage() {
        return dynamic == null ? Linkage.NONE : dynamic;
    }

    public boolean isLoadable() {
        return dynamic != null && (kind == ElfKind.PROGRAM || kind == ElfKind.LIBRARY);
    }

    /** Whether its OS ABI is System V's or GNU's. */
    public boolean isForLinux() {
        return osAbi == 0 || osAbi == 3;
    }

    public boolean isMusl() {
        return (interpreter != null && interpreter.contains("ld-musl-"))
                || linkage().needed().stream()
                        .anyMatch(name -> name.startsWith("libc.musl-") || name.equals("libc.so"));
    }
}
