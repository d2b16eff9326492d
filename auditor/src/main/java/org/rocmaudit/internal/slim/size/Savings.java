package org.rocmaudit.internal.slim.size;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.rocmaudit.internal.judge.Judge;
import org.rocmaudit.internal.model.facts.DeviceCode;
import org.rocmaudit.internal.model.facts.Entry;
import org.rocmaudit.internal.model.facts.Node;
import org.rocmaudit.internal.model.facts.Packing;
import org.rocmaudit.internal.model.target.GpuTarget;
import org.rocmaudit.internal.model.text.ShellWords;
import org.rocmaudit.internal.slim.needs.NeededFiles;
import org.rocmaudit.internal.slim.needs.TargetFiles;

/**
 * Previews an extract.
 *
 * @param files the input's own, each inode once
 * @param kept the paths that --keep matches
 * @param command the extract's command line, but for its GPUs and its destination
 */
record Savings(Judge judge, List<Node> files, List<String> kept, List<String> command) {
    private static final int MOST_FILES = 10;

    NeededFiles needed(List<GpuTarget> gpus) {
        NeededFiles needed = new NeededFiles(judge.system(), gpus).addEntries();
        kept.forEach(needed::add);
        return needed;
    }

    SizeReport.Pruning of(List<GpuTarget> gpus) {
        NeededFiles needed = needed(gpus);
        Set<Entry> reached = entriesOf(needed.nodes());
        Set<Entry> others = entriesOf(
                judge.system().hasEntryPoints()
                        ? needed.forOtherTargets()
                        : NeededFiles.forOtherTargets(judge.system(), gpus));
        others.removeAll(reached);
        List<Node> whole =
                files.stream().filter(file -> others.contains(file.entry())).toList();
        List<Node> staying = files.stream()
                .filter(file -> !file.facts().code().isEmpty()
                        && !others.contains(file.entry())
                        && (!judge.system().hasEntryPoints() || reached.contains(file.entry())))
                .toList();
        TargetFiles wanted = new TargetFiles(judge.system(), gpus);
        List<DeviceCode> inside = code(staying, any -> true)
                .filter(code -> !wanted.serves(code.target()))
                .toList();
        long thin = staying.stream().mapToLong(wanted::savedByThinning).sum();
        long strip = staying.stream()
                .mapToLong(file -> wanted.savedByStripping(file, true))
                .sum();
        Stream<SizeReport.Part> givers = Stream.concat(
                whole.stream()
                        .map(file -> new SizeReport.Part(
                                file.shippedPath(), file.entry().size())),
                staying.stream()
                        .map(file -> new SizeReport.Part(
                                file.shippedPath() + " (from inside)",
                                wanted.savedByThinning(file) + wanted.savedByStripping(file, true))));
        return new SizeReport.Pruning(
                gpus.stream().map(GpuTarget::toString).toList(),
                gpus.stream()
                        .filter(gpu -> !hasCodeFor(gpu, staying))
                        .map(GpuTarget::toString)
                        .toList(),
                whole.size(),
                NeededFiles.bytesOf(whole),
                inside.stream().mapToLong(DeviceCode::stored).sum(),
                inside.stream().mapToLong(DeviceCode::size).sum(),
                thin,
                strip,
                SizeBuilder.largest(givers).stream().limit(MOST_FILES).toList(),
                commandFor(gpus, thin > 0, strip > 0));
    }

    private boolean hasCodeFor(GpuTarget gpu, List<Node> staying) {
        TargetFiles wanted = new TargetFiles(judge.system(), List.of(gpu));
        return code(staying, Packing::countsAsBuilt).anyMatch(code -> wanted.serves(code.target()));
    }

    private static Stream<DeviceCode> code(List<Node> holders, Predicate<Packing> packing) {
        return holders.stream()
                .flatMap(file -> file.facts().code().stream())
                .filter(group -> packing.test(group.packing()))
                .flatMap(group -> group.entries().stream());
    }

    private String commandFor(List<GpuTarget> gpus, boolean thin, boolean strip) {
        List<String> words = new ArrayList<>(command);
        words.addAll(List.of("--target", gpus.stream().map(GpuTarget::toString).collect(Collectors.joining(","))));
        words.addAll(thin ? List.of("--thin") : List.of());
        words.addAll(strip ? List.of("--strip") : List.of());
        return "rocm-audit extract " + ShellWords.join(words) + " --to DEST";
    }

    static Set<Entry> entriesOf(Collection<Node> nodes) {
        Set<Entry> entries = Collections.newSetFromMap(new IdentityHashMap<>());
        nodes.forEach(node -> entries.add(node.entry()));
        return entries;
    }
}
