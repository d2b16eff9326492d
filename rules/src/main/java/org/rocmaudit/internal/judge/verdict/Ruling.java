package org.rocmaudit.internal.judge.verdict;

import java.util.Comparator;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.rocmaudit.internal.judge.kernels.Answer;
import org.rocmaudit.internal.judge.kernels.Obstacle;

/**
 * Whether a whole subject runs on one GPU.
 *
 * @param verdicts those that decide the answer
 * @param setAside those that fail, of files that are not meant for this GPU or this machine
 * @param emptyPromise whether it declares targets and has nothing to judge, so that no other subject may answer for it
 */
public record Ruling(List<Verdict> verdicts, List<Verdict> setAside, boolean allWasRead, boolean emptyPromise) {

    public Answer answer() {
        Answer worst = verdicts.stream()
                .map(Verdict::answer)
                .max(Comparator.naturalOrder())
                .orElse(Answer.UNKNOWN);
        return worst == Answer.YES && (!allWasRead || emptyPromise) ? Answer.UNKNOWN : worst;
    }

    /** What a yes rests on and did not have. */
    public List<String> notSupplied() {
        return verdicts.stream()
                .flatMap(verdict -> verdict.unit().notSupplied().stream())
                .distinct()
                .sorted()
                .toList();
    }

    /** Whether some file of the subject has such an obstacle of its own. */
    public boolean hasOwn(Predicate<Obstacle.Cause> cause) {
        return verdicts.stream().anyMatch(verdict -> verdict.hasOwn(cause));
    }

    public Stream<Verdict> all() {
        return Stream.concat(verdicts.stream(), setAside.stream());
    }
}
