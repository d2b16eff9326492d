package org.rocmaudit.internal.model.finding;

/** The ids of the rules that other code has to name. */
public final class RuleIds {
    public static final String UNREADABLE_FILE = "unreadable-file";
    public static final String EXPECTED_TARGET_MISSING = "expected-target-missing";
    public static final String EXPECTED_TARGET_UNPROVED = "expected-target-unproved";
    public static final String BINARY_NOT_CHECKED = "binary-not-checked";
    public static final String DECLARED_TARGET_MISSING = "declared-target-missing";
    public static final String FILE_LACKS_TARGET = "file-lacks-target";
    public static final String FIELD_MISSING = "field-missing";
    public static final String NO_LONGER_BUILT = "no-longer-built";
    public static final String DANGLING_SYMLINK = "dangling-symlink";
    public static final String DEPENDENCY_UNINSTALLABLE = "dependency-uninstallable";
    public static final String KERNEL_MISSING = "kernel-missing";
    public static final String OWN_KERNELS_MISSING = "own-kernels-missing";
    public static final String DEPENDENCY_LACKS_TARGET = "dependency-lacks-target";
    public static final String GPU_DEBUG_INFO = "gpu-debug-info";
    public static final String LIBRARY_NOT_FOUND = "library-not-found";
    public static final String RPATH_DEAD_ENTRY = "rpath-dead-entry";
    public static final String SIZE_OVER_BUDGET = "size-over-budget";

    private RuleIds() {}

    /** Whether this rule's findings say that something is not known. That is exit 1, and no override or baseline accepts it. */
    public static boolean meansUnproved(String id) {
        return id.equals(UNREADABLE_FILE) || id.equals(BINARY_NOT_CHECKED) || id.equals(EXPECTED_TARGET_UNPROVED);
    }
}
