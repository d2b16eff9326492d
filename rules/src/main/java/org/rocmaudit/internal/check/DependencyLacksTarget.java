package org.rocmaudit.internal.check;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedSet;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.rocmaudit.internal.facts.CodeGroup;
import org.rocmaudit.internal.facts.Node;
import org.rocmaudit.internal.isa.GpuTarget;
import org.rocmaudit.internal.judge.Audit;
import org.rocmaudit.internal.judge.GpuFile;
import org.rocmaudit.internal.judge.KernelSource;
import org.rocmaudit.internal.judge.OwnSupport;
import org.rocmaudit.internal.text.Words;

/** A precompiled library in the closure that cannot serve a target of the binary that loads it. */
final class DependencyLacksTarget extends Rule {
    private static final String FIX = "build both for the same targets; on these GPUs, calls into the library fail";

    DependencyLacksTarget() {
        super("dependency-lacks-target", Severity.WARNING);
    }

    @Override
    void check(Audit audit, Consumer<Finding> report) {
        Map<Node, Map<GpuTarget, Boolean>> served = new HashMap<>();
        for (Node binary : audit.binaries()) {
            List<GpuTarget> targets = targetsOf(binary, audit);
            for (GpuFile library :
                    targets.isEmpty() ? List.<GpuFile>of() : audit.system().precompiledDependencies(binary)) {
                Map<GpuTarget, Boolean> known = served.computeIfAbsent(library.node(), key -> new HashMap<>());
                List<String> lacking = targets.stream()
                        .filter(target -> !known.computeIfAbsent(target, key -> serves(library, target, audit)))
                        .map(GpuTarget::id)
                        .toList();
                if (!lacking.isEmpty()) {
                    report.accept(finding(
                                    binary,
                                    "loads " + library.node().name() + ", which cannot serve " + Words.spaced(lacking))
                            .fix(FIX));
                }
            }
        }
    }

    /** A wrapper has no targets of its own, so it answers for the declared and expected ones. */
    private static List<GpuTarget> targetsOf(Node binary, Audit audit) {
        List<CodeGroup> own =
                audit.system().gpuFile(binary).map(GpuFile::kernelGroups).orElse(List.of());
        SortedSet<GpuTarget> targets = GpuFile.targets(GpuFile.entries(own.stream()));
        if (own.isEmpty() && audit.kernelSource() != KernelSource.OWN) {
            targets.addAll(audit.declared());
            targets.addAll(audit.policy().expected());
        }
        return targets.stream()
                .filter(target -> target.isAmd() && !target.isAmdSpirv())
                .toList();
    }

    /** A generic target is a range of GPUs, of which the library need only share one. */
    private static boolean serves(GpuFile library, GpuTarget target, Audit audit) {
        Stream<GpuTarget> devices = Stream.concat(
                Stream.of(target),
                audit.table().members(target.processor()).stream().map(target::withProcessor));
        return devices.anyMatch(device -> OwnSupport.ofBinary(library, device.inDefaultMode(), audit)
                .verdict()
                .runs());
    }
}
