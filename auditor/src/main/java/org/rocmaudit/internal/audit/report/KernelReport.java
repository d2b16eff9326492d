package org.rocmaudit.internal.audit.report;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.rocmaudit.internal.model.facts.DeviceCode;
import org.rocmaudit.internal.model.facts.Kernel;
import org.rocmaudit.internal.model.text.Glob;

/**
 * One kernel of a file, by its mangled name.
 *
 * @param absentOn the targets that should have it and do not
 */
public record KernelReport(String name, List<OnTarget> targets, List<String> absentOn) {
    /** The figures are those of {@link Kernel}. */
    public record OnTarget(
            String target, long bytes, int vgprs, int sgprs, long lds, long scratch, int vgprSpills, int sgprSpills) {}

    public static List<KernelReport> of(List<DeviceCode> code, List<Glob> wanted) {
        Map<String, KernelReport> byName = new TreeMap<>();
        for (DeviceCode each :
                code.stream().sorted(Comparator.comparing(DeviceCode::target)).toList()) {
            String target = each.target().id();
            for (Kernel kernel : each.summary().listed()) {
                addOnce(
                        named(kernel.name(), byName).targets,
                        new OnTarget(
                                target,
                                kernel.bytes(),
                                kernel.vgprs(),
                                kernel.sgprs(),
                                kernel.lds(),
                                kernel.scratch(),
                                kernel.vgprSpills(),
                                kernel.sgprSpills()));
            }
            each.summary().absent().stream()
                    .filter(name -> Glob.anyMatches(wanted, name))
                    .forEach(name -> addOnce(named(name, byName).absentOn, target));
        }
        return List.copyOf(byName.values());
    }

    private static KernelReport named(String name, Map<String, KernelReport> byName) {
        return byName.computeIfAbsent(name, key -> new KernelReport(name, new ArrayList<>(), new ArrayList<>()));
    }

    /** A template's kernel is in every bundle that uses it. */
    private static <T> void addOnce(List<T> list, T item) {
        if (!list.contains(item)) {
            list.add(item);
        }
    }
}
