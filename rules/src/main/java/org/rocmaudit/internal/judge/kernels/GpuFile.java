package org.rocmaudit.internal.judge.kernels;

import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.rocmaudit.internal.model.facts.BundleLayout;
import org.rocmaudit.internal.model.facts.CodeGroup;
import org.rocmaudit.internal.model.facts.DeviceCode;
import org.rocmaudit.internal.model.facts.Node;
import org.rocmaudit.internal.model.facts.Packing;
import org.rocmaudit.internal.model.target.GpuTarget;
import org.rocmaudit.internal.model.target.TargetNames;

/** A file with GPU code. A split library has the code of its kpack archives. */
public record GpuFile(Node node, List<CodeGroup> groups) {
    public String path() {
        return node.path();
    }

    /** Whether a runtime must find its target in every group, as opposed to loading the file on demand. */
    public boolean isHostBinary() {
        // A group with a member's name is from a static library, unless it is from a kpack archive.
        return node.elf().isPresent()
                || groups.stream().anyMatch(group -> !group.member().isEmpty() && group.packing() != Packing.KPACK);
    }

    /** Whether a link is named as a kernel file. Other things end in .co too, so that needs a second sign. */
    public static boolean isLinkToKernels(Node link) {
        if (!link.isSymlink() || !link.name().endsWith(".co")) {
            return link.isSymlink() && link.name().endsWith(".hsaco");
        }
        return !TargetNames.in(link.shippedPath()).isEmpty()
                || link.parent().children().stream()
                        .anyMatch(other -> !other.facts().code().isEmpty());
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

    /** The groups that hold precompiled AMD kernels. A kpack key that no archive has is assumed to hold some. */
    public List<CodeGroup> kernelGroups() {
        return groups.stream()
                .filter(group -> group.packing().countsAsBuilt()
                        && (group.hasAmdKernels()
                                || (group.packing() == Packing.KPACK
                                        && group.entries().isEmpty())))
                .toList();
    }

    /** Drops the hollow entries, which have none of their bundle's kernels and so do not serve their target. */
    public static List<DeviceCode> withoutHollow(List<DeviceCode> code) {
        return code.stream().filter(each -> !each.summary().hollow()).toList();
    }

    public static List<DeviceCode> entries(Stream<CodeGroup> groups) {
        return groups.flatMap(group -> group.entries().stream()).toList();
    }

    public static SortedSet<GpuTarget> targets(Collection<DeviceCode> code) {
        return new TreeSet<>(code.stream().map(DeviceCode::target).collect(Collectors.toSet()));
    }

    /** Keeps one of the entries that a runtime treats alike: a directory has thousands of objects and few kinds. */
    public static List<DeviceCode> distinct(List<DeviceCode> code) {
        return firstOfEachKind(code, GpuFile::kindOfEntry);
    }

    static List<CodeGroup> distinctGroups(List<CodeGroup> groups) {
        return firstOfEachKind(groups, GpuFile::kindOfGroup);
    }

    private static <T> List<T> firstOfEachKind(List<T> items, Function<T, List<Object>> kind) {
        Map<List<Object>, T> first = new LinkedHashMap<>();
        items.forEach(item -> first.putIfAbsent(kind.apply(item), item));
        return List.copyOf(first.values());
    }

    private static List<Object> kindOfGroup(CodeGroup group) {
        List<Object> kind = new ArrayList<>(List.of(group.packing()));
        BundleLayout layout = group.layout();
        if (layout != null) {
            kind.addAll(List.of(layout.format(), layout.tableEnd(), layout.unusualIds()));
        }
        group.entries().forEach(code -> kind.add(kindOfEntry(code)));
        return kind;
    }

    private static List<Object> kindOfEntry(DeviceCode code) {
        return List.of(
                code.target(),
                code.form(),
                code.codeObjectVersion(),
                code.kernels() == 0,
                code.summary().hollow(),
                SelectedCode.isDamaged(code));
    }

    /** The entries in the file itself, without those of kpack archives that it refers to. */
    public static List<DeviceCode> entriesIn(Node file) {
        return entries(file.facts().code().stream());
    }

    /** The groups that hold anything for an AMD GPU. */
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
