package org.rocmaudit.internal.output.text;

import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.rocmaudit.internal.audit.report.Report;
import org.rocmaudit.internal.audit.report.RunsOn;
import org.rocmaudit.internal.audit.report.SubjectReport;
import org.rocmaudit.internal.model.target.GpuTarget;
import org.rocmaudit.internal.model.text.Words;

/** The GPUs that something runs on, in a line. */
public final class RunsOnText {
    private static final int MOST_NAMES = 40;

    private RunsOnText() {}

    public static Optional<String> of(SubjectReport subject) {
        return Optional.ofNullable(subject.verdicts().runsOn()).map(RunsOnText::describe);
    }

    /** A GPU that the suite's runtimes lack is left out, unless nothing else would remain. */
    public static Optional<String> of(SubjectReport subject, Predicate<String> supported) {
        return Optional.ofNullable(subject.verdicts().runsOn())
                .map(runs -> runs.gpus().stream().noneMatch(supported)
                        ? runs
                        : new RunsOn(
                                runs.gpus().stream().filter(supported).toList(),
                                runs.unknown(),
                                runs.unchecked(),
                                runs.why()))
                .map(RunsOnText::describe);
    }

    /** Adds the line for several inputs taken together. An image's line covers its packages already. */
    static void together(Report report, Lines out) {
        List<RunsOn> parts = report.subjects().stream()
                .filter(subject -> subject.kind().startsItsOwnProcesses())
                .flatMap(subject -> Stream.ofNullable(subject.verdicts().runsOn()))
                .toList();
        if (parts.size() > 1 && !report.hasUnproved()) {
            List<String> open = parts.stream()
                    .flatMap(part -> Stream.concat(part.gpus().stream(), part.unknown().stream()))
                    .distinct()
                    .filter(gpu -> parts.stream().noneMatch(part -> part.failsOn(gpu)))
                    .sorted(GpuTarget.NAME_ORDER)
                    .toList();
            Predicate<String> sure =
                    gpu -> parts.stream().allMatch(part -> part.gpus().contains(gpu));
            List<String> unchecked = parts.stream()
                    .flatMap(part -> part.unchecked().stream())
                    .distinct()
                    .sorted()
                    .toList();
            out.add("together they run on "
                    + describe(new RunsOn(
                            open.stream().filter(sure).toList(),
                            open.stream().filter(sure.negate()).toList(),
                            unchecked,
                            null)));
        }
    }

    private static String describe(RunsOn runs) {
        String lacking = runs.unchecked().isEmpty() ? "" : "; not supplied: " + Words.firstFew(runs.unchecked());
        if (!runs.gpus().isEmpty()) {
            return names(runs.gpus()) + (lacking.isEmpty() ? "" : " (for its own code" + lacking + ")");
        }
        if (!runs.unknown().isEmpty()) {
            return "unknown GPUs" + lacking;
        }
        return "no GPU" + (runs.why() == null ? "" : " (" + runs.why() + ")");
    }

    private static String names(List<String> gpus) {
        return gpus.size() > MOST_NAMES
                ? Words.count(gpus.size(), "GPU") + " from " + gpus.get(0) + " to " + gpus.get(gpus.size() - 1)
                : Words.spaced(gpus);
    }
}
