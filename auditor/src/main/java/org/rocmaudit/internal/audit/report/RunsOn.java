package org.rocmaudit.internal.audit.report;

import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;
import org.rocmaudit.internal.model.result.Answer;
import org.rocmaudit.internal.model.result.AnswerChange;
import org.rocmaudit.internal.model.target.GpuTarget;

/**
 * On which GPUs of the target table a subject's or binary's own code runs. It fails on the GPUs in neither list.
 *
 * @param gpus the GPUs on which it runs
 * @param unknown the GPUs for which the inputs cannot tell
 * @param unchecked the libraries that the answers rest on, and that the audit did not have
 * @param why if it runs on none, one of the reasons
 */
public record RunsOn(
        List<String> gpus,
        List<String> unknown,
        List<String> unchecked,
        @Nullable String why) {
    public static final RunsOn NOWHERE = new RunsOn(List.of(), List.of(), List.of(), null);

    /** The GPUs on which all of the parts run. */
    static RunsOn together(List<RunsOn> parts) {
        List<String> gpus = new ArrayList<>();
        List<String> unknown = new ArrayList<>();
        Set<String> candidates = new TreeSet<>(GpuTarget.NAME_ORDER);
        Set<String> unchecked = new TreeSet<>();
        for (RunsOn part : parts) {
            candidates.addAll(part.gpus);
            candidates.addAll(part.unknown);
            unchecked.addAll(part.unchecked);
        }
        for (String gpu : candidates) {
            if (parts.stream().allMatch(part -> part.gpus.contains(gpu))) {
                gpus.add(gpu);
            } else if (parts.stream().noneMatch(part -> part.failsOn(gpu))) {
                unknown.add(gpu);
            }
        }
        return new RunsOn(gpus, unknown, List.copyOf(unchecked), null);
    }

    /** Leaves out the GPUs that the suite's runtimes do not support, unless none would remain. */
    public RunsOn limitedTo(Predicate<String> supported) {
        List<String> remaining = gpus.stream().filter(supported).toList();
        return remaining.isEmpty() ? this : new RunsOn(remaining, unknown, unchecked, why);
    }

    private Answer answerOn(String gpu) {
        if (gpus.contains(gpu)) {
            return Answer.YES;
        }
        return unknown.contains(gpu) ? Answer.UNKNOWN : Answer.NO;
    }

    public boolean failsOn(String gpu) {
        return answerOn(gpu).fails();
    }

    public List<String> lostSince(RunsOn before) {
        return changed(before.gpus, before, AnswerChange.STOPS_RUNNING);
    }

    public List<String> gainedSince(RunsOn before) {
        return changed(gpus, before, AnswerChange.STARTS_RUNNING);
    }

    private List<String> changed(List<String> candidates, RunsOn before, AnswerChange change) {
        return candidates.stream()
                .filter(gpu -> AnswerChange.between(before.answerOn(gpu), answerOn(gpu)) == change)
                .toList();
    }
}
