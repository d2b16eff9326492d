package org.rocmaudit.internal.model.result;

import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * The verdicts of all of a subject's units for one GPU.
 *
 * @param verdicts those that decide the answer
 * @param setAside those of optional units and alternatives that are not meant for this GPU
 * @param mayHaveKernels if the subject calls HIP and has no kernels, the unknown libraries that were not supplied
 */
public record SubjectVerdict(
        List<Verdict> verdicts, List<Verdict> setAside, boolean allWasRead, List<String> mayHaveKernels) {
    public SubjectVerdict {
        verdicts = List.copyOf(verdicts);
        setAside = List.copyOf(setAside);
    }

    /** Whether the whole will run. {@code supports}, the runs-on matrix and the CI list give this answer. */
    public Answer answer() {
        return worst(Verdict::answer);
    }

    /**
     * Whether the subject's own code will run, with the dependencies that were not supplied taken on trust. It fails
     * exactly where {@link #answer} does. {@code check} gives this answer, and comparisons of two runs use it.
     */
    public Answer ownAnswer() {
        return worst(Verdict::ownAnswer);
    }

    private Answer worst(Function<Verdict, Answer> answerOf) {
        if (verdicts.isEmpty()) {
            // Nothing here runs on a GPU, unless it is in a file or library that the audit did not see.
            return allWasRead && mayHaveKernels.isEmpty() ? Answer.NO : Answer.UNKNOWN;
        }
        Answer worst = allWasRead ? Answer.YES : Answer.UNKNOWN;
        for (Verdict verdict : verdicts) {
            worst = worst.orWorse(answerOf.apply(verdict));
        }
        return worst;
    }

    /** The verdict that best explains the answer: the worst, and of those one whose unit is at fault itself. */
    public Optional<Verdict> deciding() {
        return verdicts.stream()
                .max(Comparator.comparing(Verdict::answer).thenComparing(verdict -> verdict.hasOwn(anyCause -> true)));
    }

    /** The libraries that the answer rests on, and that the audit did not have. */
    public List<String> notSupplied() {
        SortedSet<String> names = new TreeSet<>(mayHaveKernels);
        verdicts.forEach(verdict -> names.addAll(verdict.unit().notSupplied()));
        return List.copyOf(names);
    }

    /** Whether some unit has such a fault itself. */
    public boolean hasOwn(Predicate<Cause> cause) {
        return verdicts.stream().anyMatch(verdict -> verdict.hasOwn(cause));
    }

    public List<Verdict> all() {
        return Stream.concat(verdicts.stream(), setAside.stream()).toList();
    }
}
