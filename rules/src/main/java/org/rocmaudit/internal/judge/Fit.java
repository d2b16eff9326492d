package org.rocmaudit.internal.judge;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.rocmaudit.internal.facts.CodeGroup;
import org.rocmaudit.internal.facts.DeviceCode;
import org.rocmaudit.internal.isa.GpuTarget;
import org.rocmaudit.internal.isa.TargetTable;

/**
 * What one file's own code has for a target. This is "built for"; whether it runs is the {@link Verdict}.
 *
 * @param chosen the least direct of the entries that are picked; null where no bundle has one
 * @param lacking the bundles that have none
 */
public record Fit(@Nullable DeviceCode chosen, List<String> lacking, int bundles, boolean damaged) {
    /** A host binary needs an entry in every bundle. */
    public static Fit ofBundles(List<CodeGroup> groups, GpuTarget target, TargetTable table) {
        List<String> lacking = new ArrayList<>();
        DeviceCode worst = null;
        boolean damaged = false;
        for (int i = 0; i < groups.size(); i++) {
            CodeGroup group = groups.get(i);
            DeviceCode chosen =
                    Selection.standIn(group.entries(), target, table).orElse(null);
            if (chosen == null) {
                lacking.add(group.member().isEmpty() ? "#" + (i + 1) : group.member());
                continue;
            }
            damaged |= isDamaged(chosen);
            if (worst == null || Outcome.of(chosen).isWorseThan(Outcome.of(worst))) {
                worst = chosen;
            }
        }
        return new Fit(worst, lacking, groups.size(), damaged);
    }

    /** Of objects that are loaded on demand one must fit, and any that fits may be the one that is needed. */
    static Fit ofAlternatives(List<DeviceCode> code, GpuTarget target, TargetTable table) {
        DeviceCode chosen = Selection.standIn(code, target, table).orElse(null);
        boolean damaged = chosen != null
                && code.stream().anyMatch(each -> isDamaged(each) && Selection.serves(List.of(each), target, table));
        return new Fit(chosen, List.of(), 1, damaged);
    }

    /** HIP goes by the label, so it never finds code under another one. */
    private static boolean isDamaged(DeviceCode code) {
        return code.damage() != null || code.wrongLabel() != null;
    }

    public boolean isAbsent() {
        return chosen == null;
    }
}
