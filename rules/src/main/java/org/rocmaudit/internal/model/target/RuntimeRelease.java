package org.rocmaudit.internal.model.target;

import java.util.EnumMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.BooleanSupplier;

/** What one release of HIP or ROCr can load. The settings are described in runtimes.txt. */
public final class RuntimeRelease {
    /** Loads whatever fits. */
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

    Optional<Set<String>> get(Setting setting) {
        return Optional.ofNullable(settings.get(setting));
    }

    private boolean lists(Setting setting, String value) {
        Set<String> values = settings.get(setting);
        return values != null && values.contains(value);
    }

    private boolean allows(Setting setting, String value) {
        return !settings.containsKey(setting) || lists(setting, value);
    }

    private int number(Setting setting) {
        Set<String> values = settings.get(setting);
        return values == null
                ? Integer.MAX_VALUE
                : Integer.parseInt(values.iterator().next());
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

    public int tableLimit() {
        return number(Setting.TABLE_LIMIT);
    }

    public boolean picksGenericFor(String gpu) {
        return allows(Setting.GENERIC, "yes") && !lists(Setting.GENERIC_SKIPS, gpu);
    }

    public boolean compilesSpirv() {
        return allows(Setting.SPIRV, "yes");
    }

    public boolean parsesItself(BooleanSupplier bundleHasGeneric) {
        return lists(Setting.OWN_PARSER, "always")
                || (lists(Setting.OWN_PARSER, "with-generic") && bundleHasGeneric.getAsBoolean());
    }

    public boolean findsAnyId() {
        return allows(Setting.ENTRY_IDS, "any");
    }

    public boolean findsOldKindsOfId() {
        return lists(Setting.ENTRY_IDS, "old");
    }

    public boolean obeysForcedSpirv(boolean plainBundle) {
        return lists(Setting.FORCE_SPIRV, "always") || (plainBundle && lists(Setting.FORCE_SPIRV, "plain"));
    }

    public boolean needsComgr() {
        return lists(Setting.NEEDS_COMGR, "yes");
    }

    public boolean missesOldLabel(String processor) {
        return lists(Setting.OLD_LABELS_FAIL, processor);
    }

    public boolean hasSiblings() {
        return settings.containsKey(Setting.SIBLINGS);
    }

    public boolean runsSibling(String code, String gpu) {
        return hasSiblings() && lists(Setting.SIBLINGS, sibling(code, gpu));
    }

    static String sibling(String code, String gpu) {
        return code + ">" + gpu;
    }
}
