package org.rocmaudit.internal.model.result;

import java.util.Comparator;
import java.util.List;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * The verdicts of a whole subject for one GPU.
 *
 * @param verdicts those that decide the answer
 * @param setAside those of optional units and alternatives that have no code for this GPU
 * @param mayHaveKernels where it calls HIP and has no kernels, the unknown libraries that were not supplied
 */
public record SubjectVerdict(
        List<Verdict> verdicts, List<Verdict> setAside, boolean allWasRead, List<String> mayHaveKernels) {
    /** Whether the whole will run. */
    public Answer answer() {
        return worst(Verdict::answer);
    }

    /** Whether its own code will. It is no exactly where {@link #answer} is. */
    public Answer ownAnswer() {
        return worst(Verdict::ownAnswer);
    }

    /** What has nothing to run does not run. */
    private Answer worst(Function<Verdict, Answer> view) {
        Answer worst = verdicts.stream()
                .map(view)
                .max(Comparator.naturalOrder())
                .orElse(mayHaveKernels.isEmpty() ? Answer.NO : Answer.UNKNOWN);
        return allWasRead || (worst.fails() && !verdicts.isEmpty()) ? worst : Answer.UNKNOWN;
    }

    /** What the answer rests on and did not have. */
    public List<String> notSupplied() {
        return Stream.concat(
                        mayHaveKernels.stream(),
                        verdicts.stream().flatMap(verdict -> verdict.unit().notSupplied().stream()))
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
