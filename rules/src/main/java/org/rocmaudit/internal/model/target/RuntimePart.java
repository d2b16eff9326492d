package org.rocmaudit.internal.model.target;

/** The libraries that load a program's kernels. */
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

    /** Its file's name before ".so". */
    public String library() {
        return library;
    }
}
