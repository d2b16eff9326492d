package org.rocmaudit.internal.judge.kernels;

import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.rocmaudit.internal.model.facts.BundleLayout;
import org.rocmaudit.internal.model.facts.CodeGroup;
import org.rocmaudit.internal.model.facts.DeviceCode;
import org.rocmaudit.internal.model.facts.Node;
import org.rocmaudit.internal.model.facts.Packing;
import org.rocmaudit.internal.model.target.GpuTarget;

/** A file with GPU code. A split library has the code of its kpack archives. */
public record GpuFile(Node node, List<CodeGroup> groups) {
    public String path() {
        return node.path();
    }

    /** Whether a runtime must find its target in every group, as opposed to loading the file on demand. */
    public boolean isHostBinary() {
        return node.elf().isPresent() || groups.stream().anyMatch(GpuFile::isArchiveMember);
    }

    private static boolean isArchiveMember(CodeGroup group) {
        return !group.member().isEmpty() && group.packing() != Packing.KPACK;
    }

    public List<DeviceCode> code() {
        return entries(groups.stream());
    }

    public List<DeviceCode> builtCode() {
        return entries(groups.stream().filter(group -> group.packing().countsAsBuilt()));
    }

    public List<DeviceCode> codeIn(Packing packing) {
        return entries(groups.stream().filter(group -> group.packing() == packing));
    }

    /** The groups that hold precompiled AMD kernels. A kpack key that no archive has is taken to. */
    public List<CodeGroup> kernelGroups() {
        return groups.stream()
                .filter(group -> group.packing().countsAsBuilt()
                        && (group.hasAmdKernels()
                                || (group.packing() == Packing.KPACK
                                        && group.entries().isEmpty())))
                .toList();
    }

    /** An entry that has none of its bundle's kernels is no code for its target. */
    public static List<DeviceCode> withoutHollow(List<DeviceCode> code) {
        return code.stream().filter(each -> !each.summary().hollow()).toList();
    }

    public static List<DeviceCode> entries(Stream<CodeGroup> groups) {
        return groups.flatMap(group -> group.entries().stream()).toList();
    }

    public static SortedSet<GpuTarget> targets(Collection<DeviceCode> code) {
        return new TreeSet<>(code.stream().map(DeviceCode::target).collect(Collectors.toSet()));
    }

    /** One of each kind that a choice can tell apart: a directory has thousands of objects and few kinds. */
    public static List<DeviceCode> distinct(List<DeviceCode> code) {
        Set<List<Object>> seen = new HashSet<>();
        return code.stream().filter(each -> seen.add(kind(each))).toList();
    }

    static List<CodeGroup> distinctGroups(List<CodeGroup> groups) {
        Set<List<Object>> seen = new HashSet<>();
        return groups.stream()
                .filter(group -> {
                    BundleLayout layout = group.layout();
                    List<Object> key = new ArrayList<>(List.of(group.packing()));
                    key.addAll(
                            layout == null
                                    ? List.of()
                                    : List.of(layout.format(), layout.tableEnd(), layout.unusualIds()));
                    group.entries().forEach(code -> key.add(kind(code)));
                    return seen.add(key);
                })
                .toList();
    }

    private static List<Object> kind(DeviceCode code) {
        return List.of(
                code.target(),
                code.form(),
                code.codeObjectVersion(),
                code.kernels() == 0,
                code.summary().hollow(),
                SelectedCode.isDamaged(code));
    }

    /** Its groups that hold anything for an AMD GPU. */
    public List<CodeGroup> amdGroups() {
        return groups.stream()
                .filter(group ->
                        group.entries().stream().anyMatch(code -> code.target().isAmd()))
                .toList();
    }

    public static List<String> processors(Collection<DeviceCode> code) {
        return targets(code).stream().map(GpuTarget::processor).distinct().toList();
    }
}
