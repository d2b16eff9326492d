package org.rocmaudit.internal.model.result;

import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.rocmaudit.internal.judge.verdict.UnitFacts;
import org.rocmaudit.internal.model.facts.DeviceCode;
import org.rocmaudit.internal.model.facts.LibraryRole;
import org.rocmaudit.internal.model.facts.Node;

/** Where the kernels of a unit or a subject come from. That decides what a field can be held against. */
public enum KernelSource {
    /** Precompiled, in its own files. */
    OWN,
    /** In kpack archives or a directory that were not supplied. */
    SPLIT_OFF,
    RUN_TIME,
    /** In a library that it links. A mere runtime has none to give. */
    INHERITED,
    /** It has GPU code, but without kernels or only embedded. */
    INCIDENTAL,
    NONE;

    public static KernelSource of(
            List<Node> files, List<DeviceCode> code, List<DeviceCode> builtCode, List<UnitFacts> units) {

        if (builtCode.stream().anyMatch(DeviceCode::isForKernels)) {
            return OWN;
        }
        if (files.stream().anyMatch(file -> file.facts().kpack() != null)) {
            return SPLIT_OFF;
        }
        Set<Node> own = new HashSet<>(files);
        KernelSource ofUnits = units.stream()
                .filter(each -> own.contains(each.place()))
                .map(each -> each.source().compareTo(RUN_TIME) < 0 ? INHERITED : each.source())
                .min(Comparator.naturalOrder())
                .orElse(NONE);
        if (ofUnits == RUN_TIME) {
            return RUN_TIME;
        }
        if (ofUnits == INHERITED || linked(files, LibraryRole.COMPUTE).findAny().isPresent()) {
            return INHERITED;
        }
        return code.isEmpty() ? NONE : INCIDENTAL;
    }

    public static Stream<String> linked(List<Node> files, LibraryRole role) {
        return files.stream()
                .flatMap(file -> file.elf().stream())
                .flatMap(elf -> elf.linkage().needed().stream())
                .filter(role::includes);
    }

    /** Whether the field should name exactly what is in the subject's files. */
    public boolean isComparable() {
        return this == OWN || this == INCIDENTAL;
    }
}
