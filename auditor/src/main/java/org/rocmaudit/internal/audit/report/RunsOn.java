package org.rocmaudit.internal.audit.report;

import java.util.List;
import org.jspecify.annotations.Nullable;
import org.rocmaudit.internal.model.result.Answer;
import org.rocmaudit.internal.model.result.AnswerChange;

/**
 * The answer for a subject's or binary's own code, on every GPU of the target table. It fails on those that neither list has.
 *
 * @param gpus those on which it runs
 * @param unknown those for which the inputs cannot tell
 * @param unchecked the libraries that the answers rest on, and that the audit did not have
 * @param why if it runs on none, one of the reasons
 */
public record RunsOn(
        List<String> gpus,
        List<String> unknown,
        List<String> unchecked,
        @Nullable String why) {
    public static final RunsOn NOWHERE = new RunsOn(List.of(), List.of(), List.of(), null);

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
