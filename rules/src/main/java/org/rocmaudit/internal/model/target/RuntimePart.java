package org.rocmaudit.internal.model.target;

/** The three ROCm libraries that load a program's kernels onto the GPU. */
public enum RuntimePart {
    HIP("HIP", "libamdhip64"),
    ROCR("ROCr", "libhsa-runtime64"),
    COMGR("comgr", "libamd_comgr");

    private final String title;
    private final String library;

    RuntimePart(String title, String library) {
        this.title = title;
        this.library = library;
    }

    public String title() {
        return title;
    }

    /** The library's file name before ".so". */
    public String library() {
        return library;
    }
}
