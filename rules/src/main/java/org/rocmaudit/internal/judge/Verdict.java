package org.rocmaudit.internal.judge;

import java.util.Collection;
import java.util.Comparator;
import java.util.List;

/**
 * Whether one binary, or one directory of loose code objects, runs on a GPU.
 *
 * @param limitedBy the libraries that stop it
 * @param unchecked what it needs that was not available
 */
public record Verdict(String path, Outcome verdict, String reason, List<String> limitedBy, List<String> unchecked) {
    Verdict(String path, Outcome verdict, String reason) {
        this(path, verdict, reason, List.of(), List.of());
    }

    public static Outcome overall(Collection<Verdict> answers) {
        return answers.stream()
                .map(Verdict::verdict)
                .max(Comparator.naturalOrder())
                .orElse(Outcome.UNKNOWN);
    }
}
