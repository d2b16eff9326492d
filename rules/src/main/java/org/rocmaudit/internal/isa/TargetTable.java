package org.rocmaudit.internal.isa;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import org.rocmaudit.internal.text.Resources;
import org.rocmaudit.internal.text.Spelling;

/** Processors, their e_flags values, generic membership and TheRock's families. */
public final class TargetTable {
    private final SortedMap<String, Processor> processors = new TreeMap<>(GpuTarget.NAME_ORDER);
    private final Map<String, Processor> byName = new HashMap<>();
    private final Map<Integer, Processor> byMach = new HashMap<>();
    private final SortedMap<String, List<String>> families = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

    private TargetTable() {}

    public static TargetTable bundled() {
        return withAdditions(Map.of());
    }

    /** The bundled table, extended by the users' tables (file name to text) in their order. */
    public static TargetTable withAdditions(Map<String, String> additions) {
        TargetTable table = new TargetTable();
        TableParser.parse("targets.txt", Resources.text("targets.txt"), table);
        additions.forEach((name, text) -> TableParser.parse(name, text, table));
        return table;
    }

    void add(Processor processor) {
        processors.put(processor.name(), processor);
        byName.put(processor.name(), processor);
        byMach.put(processor.mach(), processor);
    }

    void addFamily(String name, List<String> members) {
        families.put(name, members);
    }

    public Collection<Processor> processors() {
        return Collections.unmodifiableCollection(processors.values());
    }

    public SortedMap<String, List<String>> families() {
        return Collections.unmodifiableSortedMap(families);
    }

    public Optional<Processor> named(String name) {
        return Optional.ofNullable(byName.get(name));
    }

    public Optional<Processor> withMach(int mach) {
        return Optional.ofNullable(byMach.get(mach));
    }

    public boolean knows(GpuTarget target) {
        return !target.isAmd() || target.isAmdSpirv() || byName.containsKey(target.processor());
    }

    public boolean isMember(String processor, String generic) {
        Processor row = byName.get(processor);
        return row != null && generic.equals(row.generic());
    }

    public List<String> members(String generic) {
        return processors.keySet().stream()
                .filter(name -> isMember(name, generic))
                .toList();
    }

    /** The targets that a name or family stands for; a generic target stands for itself. */
    public List<GpuTarget> select(String selector) {
        List<String> family = families.get(selector);
        if (family != null) {
            return family.stream().map(GpuTarget::of).toList();
        }
        Optional<GpuTarget> target =
                GpuTarget.parse(selector.toLowerCase(Locale.ROOT)).filter(this::knows);
        if (target.isEmpty()) {
            List<String> names = new ArrayList<>(processors.keySet());
            names.addAll(families.keySet());
            throw Spelling.unknown("target", selector, names);
        }
        return List.of(target.get());
    }

    /** Like {@link #select}, but a generic target stands for its members. */
    public List<GpuTarget> selectProcessors(String selector) {
        return select(selector).stream()
                .flatMap(target -> gpusOf(target).stream())
                .toList();
    }

    /** The members of a generic target, where any are known; otherwise the target itself. */
    public List<GpuTarget> gpusOf(GpuTarget target) {
        List<String> members = target.isGeneric() ? members(target.processor()) : List.of();
        return members.isEmpty()
                ? List.of(target)
                : members.stream().map(target::withProcessor).toList();
    }

    /** Every processor that is a real GPU. */
    public List<GpuTarget> gpus() {
        return processors.keySet().stream()
                .map(GpuTarget::of)
                .filter(target -> !target.isGeneric())
                .toList();
    }
}
