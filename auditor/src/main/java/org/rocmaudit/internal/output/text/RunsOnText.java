package org.rocmaudit.internal.output.text;

import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import org.rocmaudit.internal.audit.report.Report;
import org.rocmaudit.internal.audit.report.RunsOn;
import org.rocmaudit.internal.audit.report.SubjectReport;
import org.rocmaudit.internal.model.text.Words;

/** Says in one line on which GPUs a subject runs. */
public final class RunsOnText {
    private static final int MOST_NAMES = 40;

    private RunsOnText() {}

    public static Optional<String> of(SubjectReport subject) {
        return of(subject, gpu -> true);
    }

    public static Optional<String> of(SubjectReport subject, Predicate<String> supported) {
        return Optional.ofNullable(subject.verdicts().runsOn())
                .map(runs -> !subject.complete()
                                && runs.gpus().isEmpty()
                                && !runs.unknown().isEmpty()
                        ? "not known, as a file could not be read or checked"
                        : describe(runs.limitedTo(supported)));
    }

    static void together(Report report, Lines out) {
        report.runTogetherOn().ifPresent(runs -> out.add("Together, the inputs run on: " + describe(runs)));
    }

    private static String describe(RunsOn runs) {
        String supply = "add " + Words.firstFew(runs.unchecked()) + " with --with";
        if (!runs.gpus().isEmpty()) {
            return names(runs.gpus())
                    + (runs.unchecked().isEmpty() ? "" : " (by its own code; to check the rest, " + supply + ")");
        }
        if (!runs.unknown().isEmpty()) {
            return "not known" + (runs.unchecked().isEmpty() ? "" : "; to find out, " + supply);
        }
        return "no GPU" + (runs.why() == null ? "" : " (" + runs.why() + ")");
    }

    private static String names(List<String> gpus) {
        return gpus.size() > MOST_NAMES
                ? Words.count(gpus.size(), "GPU") + " from " + gpus.get(0) + " to " + gpus.get(gpus.size() - 1)
                : Words.spaced(gpus);
    }
}
