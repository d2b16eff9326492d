package org.rocmaudit.internal.model.facts;

import java.util.List;
import org.jspecify.annotations.Nullable;
import org.rocmaudit.internal.model.text.Words;

/**
 * All that is kept of one regular file.
 *
 * @param text the content of the few configuration files that matter, such as dpkg's status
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
    /** Where a package ships its overrides, under its own name. */
    public static final String SHIPPED_OVERRIDES = "/usr/share/rocm-audit/overrides/";

    public static final FileFacts NONE = ofCode(List.of());

    /** Whether OpenCL's loader would open the library that this file names. */
    public static boolean isOpenClDriverList(String path) {
        return path.endsWith(".icd") && PosixPath.parent(path).endsWith("/etc/OpenCL/vendors");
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

    /** Where a whole file is compressed, as a kpack archive is, its code shares the file's size. */
    public FileFacts storedIn(long fileSize) {
        long stored = 0;
        for (CodeGroup group : code) {
            stored += group.storedBytes();
        }
        if (stored <= fileSize) {
            return this;
        }
        double share = (double) fileSize / stored;
        return new FileFacts(
                elf,
                code.stream().map(group -> group.scaledTo(share)).toList(),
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

    public static FileFacts unreadable(String problem) {
        return new FileFacts(null, List.of(), null, null, List.of(), null, null, problem);
    }
}
