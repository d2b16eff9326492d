package org.rocmaudit.internal.slim.size;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.rocmaudit.internal.judge.kernels.GpuFile;
import org.rocmaudit.internal.judge.kernels.SystemView;
import org.rocmaudit.internal.model.facts.DeviceCode;
import org.rocmaudit.internal.model.facts.Entry;
import org.rocmaudit.internal.model.facts.Node;
import org.rocmaudit.internal.model.facts.Packing;
import org.rocmaudit.internal.model.target.GpuTarget;
import org.rocmaudit.internal.model.text.ShellWords;
import org.rocmaudit.internal.slim.needs.NeededFiles;
import org.rocmaudit.internal.slim.needs.TargetFiles;
import org.rocmaudit.internal.slim.size.SizeReport.Part;
import org.rocmaudit.internal.slim.thin.Thinning;

/**
 * Works out what {@code extract} would save, without writing anything.
 *
 * @param files the input's own files, with hard links listed once
 * @param kept the paths that --keep matches
 * @param command the arguments for {@code extract}, without --target and --to
 */
record Savings(SystemView system, List<Node> files, List<String> kept, List<String> command) {

    NeededFiles needed(List<GpuTarget> gpus) {
        NeededFiles needed = new NeededFiles(system, gpus).addEntries();
        kept.forEach(needed::add);
        return needed;
    }

    SizeReport.Pruning of(List<GpuTarget> gpus) {
        NeededFiles needed = needed(gpus);
        Set<Entry> reached = NeededFiles.entriesOf(needed.nodes());
        Set<Node> otherNames =
                system.hasEntryPoints() ? needed.forOtherTargets() : NeededFiles.forOtherTargets(system, gpus);
        Set<Entry> others = NeededFiles.entriesOf(otherNames);
        others.removeAll(reached);
        if (!system.hasEntryPoints()) {
            // A file that keeps another hard link frees no space.
            system.tree().root().descendants().stream()
                    .filter(node -> !otherNames.contains(node))
                    .forEach(node -> others.remove(node.entry()));
        }
        List<Node> dropped =
                files.stream().filter(file -> others.contains(file.entry())).toList();
        List<Node> staying = files.stream()
                .filter(file -> !file.facts().code().isEmpty()
                        && !others.contains(file.entry())
                        && (!system.hasEntryPoints() || reached.contains(file.entry())))
                .toList();
        TargetFiles wanted = new TargetFiles(system, gpus);
        List<DeviceCode> otherCode =
                new ArrayList<>(GpuFile.entries(staying.stream().flatMap(file -> file.facts().code().stream())));
        otherCode.removeIf(code -> wanted.serves(code.target()));
        List<Part> shrunk = new ArrayList<>();
        long thin = 0;
        long strip = 0;
        for (Node file : staying.stream().filter(Thinning::mayRewrite).toList()) {
            long thinned = wanted.savedByThinning(file);
            long stripped = wanted.savedByStripping(file, true);
            if (thinned + stripped > 0) {
                shrunk.add(new Part(file.shippedPath(), thinned + stripped));
            }
            thin += thinned;
            strip += stripped;
        }
        List<String> names = gpus.stream().map(GpuTarget::toString).toList();
        List<String> words = new ArrayList<>(command);
        words.addAll(List.of("--target", String.join(",", names)));
        String rewriting = (thin > 0 ? " --thin" : "") + (strip > 0 ? " --strip" : "");
        return new SizeReport.Pruning(
                names,
                gpus.stream()
                        .filter(gpu -> !hasCodeFor(gpu, staying))
                        .map(GpuTarget::toString)
                        .toList(),
                dropped.size(),
                NeededFiles.bytesOf(dropped),
                otherCode.stream().mapToLong(DeviceCode::stored).sum(),
                otherCode.stream().mapToLong(DeviceCode::size).sum(),
                thin,
                strip,
                SizeBuilder.largest(SizeBuilder.partsOf(dropped)),
                shrunk.size(),
                SizeBuilder.largest(shrunk),
                "rocm-audit extract " + ShellWords.join(words) + rewriting + " --to DEST");
    }

    private boolean hasCodeFor(GpuTarget gpu, List<Node> staying) {
        TargetFiles wanted = new TargetFiles(system, List.of(gpu));
        return staying.stream()
                .flatMap(file -> TargetFiles.codeOf(file.facts(), Packing::countsAsBuilt))
                .anyMatch(code -> wanted.serves(code.target()));
    }
}
