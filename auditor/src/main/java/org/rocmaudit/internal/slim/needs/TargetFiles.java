package org.rocmaudit.internal.slim.needs;

import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.rocmaudit.internal.judge.kernels.GpuFile;
import org.rocmaudit.internal.judge.kernels.SystemView;
import org.rocmaudit.internal.judge.kernels.runtime.GpuRuntime;
import org.rocmaudit.internal.model.facts.DeviceCode;
import org.rocmaudit.internal.model.facts.FileFacts;
import org.rocmaudit.internal.model.facts.Node;
import org.rocmaudit.internal.model.facts.Packing;
import org.rocmaudit.internal.model.facts.TensileIndex;
import org.rocmaudit.internal.model.subject.Device;
import org.rocmaudit.internal.model.target.GpuTarget;
import org.rocmaudit.internal.model.target.TargetNames;

/** Decides which kernel files and bundle entries the GPUs of --target need, and what dropping the rest saves. */
public final class TargetFiles {
    private final SystemView system;
    private final List<GpuTarget> wanted;
    private final boolean wantsAll;

    /** With no target, every file is wanted. */
    public TargetFiles(SystemView system, List<GpuTarget> gpus) {
        this(system, gpus, gpus.isEmpty());
    }

    /** Wants no GPU, and so tells which files depend on the choice of one. */
    public static TargetFiles ofNoGpu(SystemView system) {
        return new TargetFiles(system, List.of(), /* wantsAll= */ false);
    }

    private TargetFiles(SystemView system, List<GpuTarget> gpus, boolean wantsAll) {
        this.system = system;
        this.wantsAll = wantsAll;
        this.wanted = gpus.stream()
                .flatMap(gpu -> Stream.of(
                        gpu,
                        system.environment().effectiveGpu(Device.named(gpu)).seen()))
                .distinct()
                .toList();
    }

    /** Whether a runtime might pick this code for a wanted GPU. */
    public boolean serves(GpuTarget code) {
        GpuRuntime runtime = system.runtimes().ofSystem();
        return wantsAll
                || code.isAmdSpirv()
                || wanted.stream()
                        .map(GpuTarget::processor)
                        .anyMatch(gpu -> code.processor().equals(gpu)
                                || system.table().isMember(gpu, code.processor())
                                || runtime.runsSibling(code.processor(), gpu));
    }

    /** Decides by the file's GPU code or, if it has none, by the targets in its name and its directory's name. */
    boolean isWanted(Node entry) {
        Node file = system.tree().find(entry.path()).orElse(entry);
        if (!file.facts().code().isEmpty()) {
            return file.elf().isPresent() || hasWantedCode(file);
        }
        List<TargetNames.Mention> named = TargetNames.in(entry.parent().name() + "/" + entry.name());
        return named.isEmpty() || named.stream().anyMatch(this::mayBeWanted);
    }

    /** A family, or a target that the table does not know, may stand for a wanted GPU. */
    private boolean mayBeWanted(TargetNames.Mention mention) {
        GpuTarget target = GpuTarget.of(mention.stem());
        return mention.hasWildcard() || !system.table().knows(target) || serves(target);
    }

    boolean hasWantedCode(Node file) {
        List<DeviceCode> code = GpuFile.entries(file.facts().code().stream());
        return code.isEmpty() || code.stream().map(DeviceCode::target).anyMatch(this::serves);
    }

    /** The stored bytes of other GPUs' bundle entries. A file with no entry for a wanted GPU is not thinned. */
    public long savedByThinning(Node file) {
        List<DeviceCode> code = codeOf(file.facts(), Packing::isBundle)
                .filter(each -> each.target().isAmd())
                .toList();
        if (code.stream().noneMatch(each -> serves(each.target()))) {
            return 0;
        }
        return code.stream()
                .filter(each -> !serves(each.target()))
                .mapToLong(DeviceCode::stored)
                .sum();
    }

    /** An estimate for compressed code, whose DWARF is assumed to compress as well as the rest. */
    public long savedByStripping(Node file, boolean afterThinning) {
        boolean thinned = afterThinning && savedByThinning(file) > 0;
        // Code in plain data is never touched, as nothing tells what points into it.
        return codeOf(file.facts(), packing -> packing.isBundle() || packing == Packing.CODE_OBJECT)
                .filter(code -> !thinned || serves(code.target()))
                .mapToLong(code -> (long)
                        Math.ceil((double) code.summary().debugBytes() * code.stored() / Math.max(1, code.size())))
                .sum();
    }

    public static Stream<DeviceCode> codeOf(FileFacts facts, Predicate<Packing> packing) {
        return facts.code().stream()
                .filter(group -> packing.test(group.packing()))
                .flatMap(group -> group.entries().stream());
    }

    /** Other GPUs' files, and the shared files that only other GPUs' Tensile indexes name. */
    Set<Node> unwantedIn(List<Node> entries) {
        Set<Node> unwanted = new HashSet<>();
        if (wantsAll) {
            return unwanted;
        }
        Set<String> wantedParts = new HashSet<>();
        Set<String> otherParts = new HashSet<>();
        for (Node entry : entries) {
            boolean keep = isWanted(entry);
            if (!keep) {
                unwanted.add(entry);
            }
            if (TensileIndex.processorOf(entry.name()).isPresent()) {
                system.tree()
                        .find(entry.path())
                        .map(file -> file.facts().tensileIndex())
                        .ifPresent(index -> (keep ? wantedParts : otherParts).addAll(index.parts()));
            }
        }
        otherParts.removeAll(wantedParts);
        entries.stream()
                .filter(entry -> otherParts.contains(entry.name().replaceFirst("\\.dat(\\.zlib)?$", "")))
                .forEach(unwanted::add);
        return unwanted;
    }
}
