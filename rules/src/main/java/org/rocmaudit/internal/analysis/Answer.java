package org.rocmaudit.internal.analysis;

import java.util.Collection;
import java.util.Comparator;
import java.util.List;

/**
 * Whether one binary, or one directory of loose code objects, runs on a GPU.
 *
 * @param limitedBy the libraries that stop it
 * @param unchecked what it needs that was not available
 */
public record Answer(String path, Verdict verdict, String reason, List<String> limitedBy, List<String> unchecked) {
    Answer(String path, Verdict verdict, String reason) {
        this(path, verdict, reason, List.of(), List.of());
    }

    public static Verdict overall(Collection<Answer> answers) {
        return answers.stream()
                .map(Answer::verdict)
                .max(Comparator.naturalOrder())
                .orElse(Verdict.UNKNOWN);
    }
}
