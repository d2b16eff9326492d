package org.rocmaudit.internal.audit.describe;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;
import org.rocmaudit.internal.audit.report.BinaryReport;
import org.rocmaudit.internal.audit.report.RunsOn;
import org.rocmaudit.internal.judge.Audit;
import org.rocmaudit.internal.judge.verdict.UnitFacts;
import org.rocmaudit.internal.model.facts.ElfKind;
import org.rocmaudit.internal.model.facts.Node;
import org.rocmaudit.internal.model.result.Answer;
import org.rocmaudit.internal.model.result.KernelRoute;
import org.rocmaudit.internal.model.result.Obstacle;
import org.rocmaudit.internal.model.result.SubjectVerdict;
import org.rocmaudit.internal.model.result.Verdict;
import org.rocmaudit.internal.model.target.GpuTarget;

/** Sums up a subject's verdicts over all GPUs, for the whole and for each binary. */
final class RunsOnSummary {
    private final Audit audit;
    private final Tally whole = new Tally();
    private final Map<Node, Tally> byPlace = new HashMap<>();

    private static final class Tally {
        private final List<String> gpus = new ArrayList<>();
        private final List<String> unknown = new ArrayList<>();
        private final Set<String> unchecked = new TreeSet<>();
        private @Nullable Verdict telling;

        void add(GpuTarget gpu, Answer answer, List<Verdict> verdicts) {
            if (answer.fails()) {
                verdicts.stream().filter(verdict -> verdict.answer().fails()).forEach(this::consider);
            } else {
                (answer == Answer.YES ? gpus : unknown).add(gpu.processor());
            }
        }

        /** That it was not built for some GPU says least about why it runs on none. */
        private void consider(Verdict verdict) {
            if (telling == null || (isMereGap(telling) && !isMereGap(verdict))) {
                telling = verdict;
            }
        }

        private static boolean isMereGap(Verdict verdict) {
            return verdict.obstacles().stream()
                    .anyMatch(obstacle -> obstacle.cause() == Obstacle.Cause.NO_CODE
                            || (obstacle.cause() == Obstacle.Cause.SIDECAR_LACKS && verdict.chosen() == null));
        }

        RunsOn report() {
            String why = telling == null || !gpus.isEmpty() || !unknown.isEmpty()
                    ? null
                    : telling.place().shippedPath() + ": " + telling.reason();
            return new RunsOn(gpus, unknown, List.copyOf(unchecked), why);
        }
    }

    RunsOnSummary(Audit audit) {
        this.audit = audit;
        for (UnitFacts unit : audit.units().all()) {
            byPlace.computeIfAbsent(unit.place(), place -> new Tally())
                    .unchecked
                    .addAll(unit.notSupplied());
            whole.unchecked.addAll(unit.notSupplied());
        }
        for (GpuTarget gpu : byPlace.isEmpty() ? List.<GpuTarget>of() : audit.gpus()) {
            SubjectVerdict ruling = audit.on(gpu);
            whole.add(gpu, ruling.ownAnswer(), ruling.verdicts());
            // A wrapper has no code of its own to go by.
            ruling.all()
                    .forEach(verdict -> requireNonNull(byPlace.get(verdict.place()))
                            .add(
                                    gpu,
                                    verdict.via() == KernelRoute.INHERITED ? verdict.answer() : verdict.ownAnswer(),
                                    List.of(verdict)));
        }
    }

    @Nullable
    RunsOn ofSubject() {
        return byPlace.isEmpty() ? null : whole.report();
    }

    List<BinaryReport> binaries() {
        return audit.subject().files().stream()
                .filter(file -> file.elf()
                                .filter(elf -> elf.isLoadable() || elf.kind() == ElfKind.PROGRAM)
                                .isPresent()
                        || byPlace.containsKey(file))
                .map(file -> new BinaryReport(
                        file.shippedPath(),
                        file.elf()
                                .filter(elf -> elf.kind() == ElfKind.LIBRARY)
                                .map(elf -> requireNonNullElse(elf.linkage().soname(), file.name()))
                                .orElse(null),
                        Optional.ofNullable(byPlace.get(file))
                                .map(Tally::report)
                                .orElse(null)))
                .toList();
    }
}
