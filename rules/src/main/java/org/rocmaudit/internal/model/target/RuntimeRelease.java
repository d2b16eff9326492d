package org.rocmaudit.internal.model.target;

import java.util.EnumMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BooleanSupplier;

/** What one release of HIP or ROCr can load. The settings are described in runtimes.txt. */
public final class RuntimeRelease {
    /** A release without any setting, and so without any limit. */
    public static final RuntimeRelease UNLIMITED = new RuntimeRelease(new EnumMap<>(Setting.class));

    private final Map<Setting, Set<String>> settings;

    /** The keys of a runtime line. */
    enum Setting {
        FILE,
        GPUS,
        BUNDLES,
        CODE_OBJECTS,
        GENERIC,
        GENERIC_SKIPS,
        SPIRV,
        SIBLINGS,
        TABLE_LIMIT,
        OWN_PARSER,
        OLD_LABELS_FAIL,
        ENTRY_IDS,
        FORCE_SPIRV,
        NEEDS_COMGR
    }

    private RuntimeRelease(Map<Setting, Set<String>> settings) {
        this.settings = settings;
    }

    RuntimeRelease with(Setting setting, Set<String> values) {
        Map<Setting, Set<String>> changed = new EnumMap<>(Setting.class);
        changed.putAll(settings);
        changed.put(setting, values);
        return new RuntimeRelease(changed);
    }

    /** Empty if it accepts any. */
    Set<String> listedGpus() {
        return settings.getOrDefault(Setting.GPUS, Set.of());
    }

    RuntimeRelease alsoAccepting(Set<String> gpus) {
        Set<String> both = new HashSet<>(listedGpus());
        both.addAll(gpus);
        return settings.containsKey(Setting.GPUS) ? with(Setting.GPUS, both) : this;
    }

    Optional<Set<String>> get(Setting setting) {
        return Optional.ofNullable(settings.get(setting));
    }

    private boolean lists(Setting setting, String value) {
        Set<String> values = settings.get(setting);
        return values != null && values.contains(value);
    }

    /** A setting that is left out allows everything. */
    private boolean allows(Setting setting, String value) {
        return !settings.containsKey(setting) || lists(setting, value);
    }

    private int number(Setting setting) {
        Set<String> values = settings.get(setting);
        return values == null
                ? Integer.MAX_VALUE
                : Integer.parseInt(values.iterator().next());
    }

    boolean hasFileVersion(String version) {
        return lists(Setting.FILE, version);
    }

    public boolean accepts(String gpu) {
        return allows(Setting.GPUS, gpu);
    }

    public boolean reads(String bundleFormat) {
        return allows(Setting.BUNDLES, bundleFormat);
    }

    public int newestCodeObject() {
        return number(Setting.CODE_OBJECTS);
    }

    /** The offset in a plain bundle by which its entry table must end. */
    public int tableLimit() {
        return number(Setting.TABLE_LIMIT);
    }

    public boolean picksGenericFor(String gpu) {
        return allows(Setting.GENERIC, "yes") && !lists(Setting.GENERIC_SKIPS, gpu);
    }

    public boolean compilesSpirv() {
        return allows(Setting.SPIRV, "yes");
    }

    /** Whether HIP reads a plain bundle with its own parser, and not through comgr. */
    public boolean parsesItself(BooleanSupplier bundleHasGeneric) {
        return lists(Setting.OWN_PARSER, "always")
                || (lists(Setting.OWN_PARSER, "with-generic") && bundleHasGeneric.getAsBoolean());
    }

    /** Whether HIP finds a bundle entry whatever comes before the target in its id. */
    public boolean findsAnyId() {
        return allows(Setting.ENTRY_IDS, "any");
    }

    /** Whether HIP also finds the entries of a plain bundle whose id begins with "hip-". */
    public boolean findsOldKindsOfId() {
        return lists(Setting.ENTRY_IDS, "old");
    }

    /** Whether HIP_FORCE_SPIRV_CODEOBJECT hides the native code of such a bundle. */
    public boolean obeysForcedSpirv(boolean plainBundle) {
        return lists(Setting.FORCE_SPIRV, "always") || (plainBundle && lists(Setting.FORCE_SPIRV, "plain"));
    }

    public boolean needsComgr() {
        return lists(Setting.NEEDS_COMGR, "yes");
    }

    /** Whether HIP's own parser overlooks this processor's entry if its id begins with "hip-" and not "hipv4-". */
    public boolean missesOldLabel(String processor) {
        return lists(Setting.OLD_LABELS_FAIL, processor);
    }

    public boolean hasSiblings() {
        return settings.containsKey(Setting.SIBLINGS);
    }

    /** Whether this release runs code for one processor on a related GPU, as Debian's patched builds do. */
    public boolean runsSibling(String code, String gpu) {
        return hasSiblings() && lists(Setting.SIBLINGS, sibling(code, gpu));
    }

    static String sibling(String code, String gpu) {
        return code + ">" + gpu;
    }
}
