package org.rocmaudit.internal.audit.describe;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;
import org.rocmaudit.internal.audit.report.BinaryReport;
import org.rocmaudit.internal.audit.report.GpuAnswer;
import org.rocmaudit.internal.audit.report.RunsOn;
import org.rocmaudit.internal.audit.report.SubjectReport;
import org.rocmaudit.internal.model.facts.ElfFacts;
import org.rocmaudit.internal.model.facts.ElfKind;
import org.rocmaudit.internal.model.facts.Node;
import org.rocmaudit.internal.model.result.Answer;
import org.rocmaudit.internal.model.result.Cause;
import org.rocmaudit.internal.model.result.KernelRoute;
import org.rocmaudit.internal.model.result.Obstacle;
import org.rocmaudit.internal.model.result.Result;
import org.rocmaudit.internal.model.result.Unit;
import org.rocmaudit.internal.model.result.Verdict;
import org.rocmaudit.internal.model.subject.Subject;
import org.rocmaudit.internal.model.target.GpuTarget;

/** Sums up a {@link Result} for a report: for the whole subject, and for each of its binaries. */
public final class RunsOnSummary {
    private RunsOnSummary() {}

    /** Collects the answers of the subject, or of one binary, GPU by GPU. */
    private static final class Tally {
        private static final Comparator<List<Verdict>> BY_DISTANCE = Comparator.<List<Verdict>>comparingLong(failing ->
                        failing.stream().filter(Tally::isForOtherGpus).count())
                .thenComparingInt(failing -> failing.stream()
                        .mapToInt(verdict -> verdict.obstacles().size())
                        .sum());

        private final List<String> running = new ArrayList<>();
        private final List<String> unknown = new ArrayList<>();
        private final Set<String> notSupplied = new TreeSet<>();

        /** The failures on the GPU on which it comes nearest to running. They best explain why it runs on none. */
        private List<Verdict> nearest = List.of();

        void add(GpuTarget gpu, Answer answer, List<Verdict> verdicts) {
            if (!answer.fails()) {
                (answer == Answer.YES ? running : unknown).add(gpu.processor());
                return;
            }
            if (running.isEmpty()) {
                List<Verdict> failing = verdicts.stream()
                        .filter(verdict -> verdict.answer().fails())
                        .toList();
                if (nearest.isEmpty() || (!failing.isEmpty() && BY_DISTANCE.compare(failing, nearest) < 0)) {
                    nearest = failing;
                }
            }
        }

        /** Nearly everything lacks code or support for some GPU, so that is the least telling reason. */
        private static boolean isForOtherGpus(Verdict verdict) {
            for (Obstacle obstacle : verdict.obstacles()) {
                Cause cause = obstacle.cause();
                // Beside code for the GPU in the library itself, a gap in its Tensile directory is telling.
                boolean isTelling = cause.scope() == Cause.Scope.TARGET_IN_TENSILE && verdict.chosen() != null;
                if ((cause.isMissingTarget() && cause.answer() == Answer.NO && !isTelling)
                        || cause.scope() == Cause.Scope.UNSUPPORTED_GPU) {
                    return true;
                }
            }
            return false;
        }

        RunsOn report() {
            String why = nearest.stream()
                    .filter(any -> running.isEmpty() && unknown.isEmpty())
                    .min(Comparator.comparing(Tally::isForOtherGpus))
                    .map(verdict -> (verdict.hasOwn(Cause.CANNOT_START::equals)
                                    ? ""
                                    : verdict.place().shippedPath() + ": ")
                            + Reasons.of(verdict))
                    .orElse(null);
            return new RunsOn(running, unknown, List.copyOf(notSupplied), why);
        }
    }

    static SubjectReport.Verdicts of(Result result, Subject subject) {
        return new SubjectReport.Verdicts(
                result.units().isEmpty() ? null : ofWhole(result), binaries(result, subject), answers(result));
    }

    public static RunsOn ofWhole(Result result) {
        Tally tally = new Tally();
        result.units().forEach(unit -> tally.notSupplied.addAll(unit.notSupplied()));
        for (Result.OnGpu on : result.gpus()) {
            tally.add(on.gpu(), on.verdict().ownAnswer(), on.verdict().verdicts());
        }
        return tally.report();
    }

    private static List<BinaryReport> binaries(Result result, Subject subject) {
        Map<Node, Tally> tallies = new HashMap<>();
        for (Unit unit : result.units()) {
            tallies.computeIfAbsent(unit.place(), place -> new Tally())
                    .notSupplied
                    .addAll(unit.notSupplied());
        }
        for (Result.OnGpu on : result.gpus()) {
            for (Verdict verdict : on.verdict().all()) {
                // A wrapper has no code of its own, so its dependencies cannot be taken on trust.
                Answer answer = verdict.via() == KernelRoute.INHERITED ? verdict.answer() : verdict.ownAnswer();
                requireNonNull(tallies.get(verdict.place())).add(on.gpu(), answer, List.of(verdict));
            }
        }
        List<BinaryReport> binaries = new ArrayList<>();
        for (Node file : subject.files()) {
            ElfFacts elf = file.facts().elf();
            Tally tally = tallies.get(file);
            if (tally != null || (elf != null && elf.isBinary())) {
                String library = elf != null && elf.kind() == ElfKind.LIBRARY ? file.sonameOrName() : null;
                binaries.add(new BinaryReport(file.shippedPath(), library, tally == null ? null : tally.report()));
            }
        }
        return binaries;
    }

    /** The GPUs on which the subject fares alike share one answer. */
    private static List<GpuAnswer> answers(Result result) {
        record Alike(
                Answer answer,
                String path,
                String reason,
                @Nullable String override) {}
        Map<Alike, GpuAnswer> answers = new LinkedHashMap<>();
        for (Result.OnGpu on : result.gpus()) {
            Verdict deciding = on.verdict().deciding().orElse(null);
            if (deciding != null) {
                GpuAnswer answer = answerWithoutGpus(on, deciding);
                answers.computeIfAbsent(
                                new Alike(answer.answer(), answer.path(), answer.reason(), answer.override()),
                                key -> answer)
                        .gpus()
                        .add(on.gpu().processor());
            }
        }
        return List.copyOf(answers.values());
    }

    private static GpuAnswer answerWithoutGpus(Result.OnGpu on, Verdict deciding) {
        String reason = Reasons.of(deciding);
        // Without code for the GPU, the reason lists other targets, which have to keep their names.
        if (!deciding.hasOwn(Cause.NO_CODE::equals)) {
            reason = GpuAnswer.forAnyGpu(reason, on.gpu().processor());
        }
        // A process that gets to no GPU is broken itself, even where the file at fault is its HIP.
        List<Cause> causes = deciding.obstacles().stream()
                .filter(obstacle -> deciding.isOwn(obstacle) || obstacle.cause().scope() == Cause.Scope.GPU_ACCESS)
                .map(Obstacle::cause)
                .distinct()
                .toList();
        return new GpuAnswer(
                new ArrayList<>(),
                on.verdict().answer(),
                deciding.place().shippedPath(),
                Reasons.word(deciding),
                reason,
                causes,
                deciding.limitedBy(),
                deciding.unit().callsRuntime()
                        ? List.of(deciding.unit().runtime().toString())
                        : List.of(),
                Objects.toString(on.workingOverride(), null));
    }
}
