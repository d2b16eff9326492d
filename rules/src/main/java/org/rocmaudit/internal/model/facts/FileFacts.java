package org.rocmaudit.internal.model.facts;

import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.rocmaudit.internal.model.text.Words;

/**
 * What the readers found in one regular file. Apart from this, the file's content is not kept.
 *
 * @param elf set for an ELF file for the CPU
 * @param code the GPU code in the file
 * @param text the content of the few configuration files that matter, such as dpkg's status; all of a short shell
 *     script, and the #! line of any other; or the magic of a Windows binary
 * @param loaderCache the entries of an ld.so.cache
 * @param problem why the file could not be read
 */
public record FileFacts(
        @Nullable ElfFacts elf,
        List<CodeGroup> code,
        @Nullable KpackReference kpack,
        @Nullable String text,
        List<CachedLibrary> loaderCache,
        @Nullable TensileIndex tensileIndex,
        @Nullable Unopened unopened,
        @Nullable String problem) {
    /** The directory in which a package ships its overrides, in a file named after the package. */
    public static final String SHIPPED_OVERRIDES = "/usr/share/rocm-audit/overrides/";

    /** The script by which a Python package of TheRock's layout loads ROCm from other wheels. */
    public static final String ROCM_INIT = "_rocm_init.py";

    /** The directory of the .icd files that every OpenCL loader reads. */
    public static final String OPENCL_VENDORS = "/etc/OpenCL/vendors";

    public static final String LOADER_CACHE = "/etc/ld.so.cache";

    private static final String WINDOWS_MAGIC = "MZ";

    /** Of a longer shell script, only the #! line is kept. */
    public static final int LONGEST_SHELL_SCRIPT = 32_768;

    public static final FileFacts NONE = ofCode(List.of());

    /** Whether this is the path of an .icd file, which names a driver for OpenCL's loader to open. */
    public static boolean isIcdFile(String path) {
        return path.endsWith(".icd") && PosixPath.parent(path).endsWith(OPENCL_VENDORS);
    }

    boolean isEmpty() {
        return elf == null
                && code.isEmpty()
                && kpack == null
                && text == null
                && loaderCache.isEmpty()
                && tensileIndex == null
                && unopened == null
                && problem == null;
    }

    /** Scales the stored sizes of the code down to fit the file, for a file that is compressed as a whole. */
    public FileFacts storedIn(long fileSize) {
        long stored = 0;
        for (CodeGroup group : code) {
            stored += group.storedBytes();
        }
        if (stored <= fileSize) {
            return this;
        }
        double ratio = (double) fileSize / stored;
        return new FileFacts(
                elf,
                code.stream().map(group -> group.scaledTo(ratio)).toList(),
                kpack,
                text,
                loaderCache,
                tensileIndex,
                unopened,
                problem);
    }

    /** The interpreter that a script names, and its arguments; empty for any other file. */
    public List<String> interpreterLine() {
        return text != null && text.startsWith("#!")
                ? Words.split(text.lines().findFirst().orElseThrow().substring(2))
                : List.of();
    }

    public boolean isForWindows() {
        return WINDOWS_MAGIC.equals(text);
    }

    /** The text of a shell script, if more than its #! line was kept. */
    public Optional<String> shellScript() {
        return Optional.ofNullable(text).filter(kept -> kept.startsWith("#!") && kept.contains("\n"));
    }

    /** Whether it is a file that rules have something to say about. */
    public boolean isAuditable() {
        return elf != null || !code.isEmpty() || tensileIndex != null || problem != null;
    }

    public static FileFacts unopened(Unopened why) {
        return new FileFacts(null, List.of(), null, null, List.of(), null, why, null);
    }

    public static FileFacts ofBinary(ElfFacts elf, List<CodeGroup> code, @Nullable KpackReference kpack) {
        return new FileFacts(elf, code, kpack, null, List.of(), null, null, null);
    }

    public static FileFacts ofCode(List<CodeGroup> code) {
        return new FileFacts(null, code, null, null, List.of(), null, null, null);
    }

    public static FileFacts ofText(String text) {
        return new FileFacts(null, List.of(), null, text, List.of(), null, null, null);
    }

    public static FileFacts ofLoaderCache(List<CachedLibrary> libraries) {
        return new FileFacts(null, List.of(), null, null, libraries, null, null, null);
    }

    public static FileFacts ofTensileIndex(TensileIndex index) {
        return new FileFacts(null, List.of(), null, null, List.of(), index, null, null);
    }

    /** GPU code for Windows is not read, so that no answer is complete beside it. */
    public static FileFacts ofWindowsBinary(boolean hasGpuCode) {
        String problem = hasGpuCode ? "a Windows binary with GPU code, which is not checked" : null;
        return new FileFacts(null, List.of(), null, WINDOWS_MAGIC, List.of(), null, null, problem);
    }

    public static FileFacts unreadable(String problem) {
        return new FileFacts(null, List.of(), null, null, List.of(), null, null, problem);
    }
}
