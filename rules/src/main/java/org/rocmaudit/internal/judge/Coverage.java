package org.rocmaudit.internal.judge;

import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import org.rocmaudit.internal.facts.CodeGroup;
import org.rocmaudit.internal.facts.DeviceCode;
import org.rocmaudit.internal.isa.GpuTarget;
import org.rocmaudit.internal.isa.TargetTable;

/** One cell of the package-by-target matrix: how a subject's own code stands to a target. */
public enum Coverage {
    NATIVE,
    GENERIC,
    SPIRV,
    RUN_TIME,
    INHERITED,
    EMBEDDED,
    PARTIAL,
    /** Declared, and nothing serves it. */
    MISSING,
    UNDECLARED,
    /** Only the index was read. */
    DECLARED;

    public boolean runs() {
        return this != MISSING && this != DECLARED && this != EMBEDDED;
    }

    /** Processor name to cell, for each known processor and each name that the subject itself uses. */
    public static SortedMap<String, Coverage> of(Audit audit) {
        SortedMap<String, Coverage> row = new TreeMap<>(GpuTarget.NAME_ORDER);
        if (audit.code().isEmpty() && audit.declared().isEmpty()) {
            return row;
        }
        Set<String> names = new HashSet<>(audit.builtProcessors());
        audit.declared().forEach(target -> names.add(target.processor()));
        audit.table().processors().stream().filter(each -> !each.isGeneric()).forEach(each -> names.add(each.name()));
        List<List<CodeGroup>> hosts = audit.gpuFiles().stream()
                .filter(GpuFile::isHostBinary)
                .map(GpuFile::kernelGroups)
                .toList();
        names.forEach(name -> cell(audit, hosts, GpuTarget.of(name)).ifPresent(cell -> row.put(name, cell)));
        return row;
    }

    /** The row of a package of which only the control data is known. */
    public static SortedMap<String, Coverage> ofIndex(Audit audit) {
        SortedMap<String, Coverage> row = new TreeMap<>(GpuTarget.NAME_ORDER);
        for (GpuTarget target : audit.declared()) {
            row.put(target.processor(), DECLARED);
            audit.table().members(target.processor()).forEach(member -> row.put(member, DECLARED));
        }
        return row;
    }

    private static Optional<Coverage> cell(Audit audit, List<List<CodeGroup>> hosts, GpuTarget target) {
        boolean declared = audit.declared().stream().anyMatch(target::matches);
        DeviceCode chosen =
                Selection.choose(audit.builtCode(), target, audit.table()).orElse(null);
        KernelSource source = audit.kernelSource();
        if (!source.isComparable()) {
            if (!declared && chosen == null) {
                return Optional.empty();
            }
            if (source == KernelSource.NONE) {
                return audit.isDevelopmentPackage() ? Optional.empty() : Optional.of(MISSING);
            }
            return Optional.of(source == KernelSource.RUN_TIME ? RUN_TIME : INHERITED);
        }
        if (chosen == null) {
            if (audit.code().stream().anyMatch(code -> code.target().matches(target))) {
                return Optional.of(EMBEDDED);
            }
            return declared ? Optional.of(MISSING) : Optional.empty();
        }
        if (hosts.stream().anyMatch(groups -> servesPartly(groups, target, audit.table()))) {
            return Optional.of(PARTIAL);
        }
        if (!chosen.target().matches(target)) {
            return Optional.of(chosen.target().isAmdSpirv() ? SPIRV : GENERIC);
        }
        return Optional.of(declared || audit.declared().isEmpty() ? NATIVE : UNDECLARED);
    }

    private static boolean servesPartly(List<CodeGroup> groups, GpuTarget target, TargetTable table) {
        long serving = groups.stream()
                .filter(group -> Selection.serves(group.entries(), target, table))
                .count();
        return serving > 0 && serving < groups.size();
    }
}
