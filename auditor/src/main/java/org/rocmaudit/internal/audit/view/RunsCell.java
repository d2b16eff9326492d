package org.rocmaudit.internal.audit.view;

import org.rocmaudit.internal.audit.report.GpuAnswer;
import org.rocmaudit.internal.audit.report.SubjectReport;
import org.rocmaudit.internal.model.result.Obstacle;

/** One cell of the runs-on view of the matrix. */
public record RunsCell(Kind kind, String why) {
    /** What a cell can say. Each has a sign of its own, so that colour is never needed to read it. */
    public enum Kind {
        RUNS("Y", "runs"),
        PARTLY("P", "runs only in part: some kernels are missing"),
        OWN("-", "does not run: it has no code for this GPU"),
        LIBRARY("L", "does not run: a library or the runtime lacks this GPU"),
        BROKEN(
                "!",
                "does not run: it cannot be installed or loaded, mixes two releases of HIP, or has no GPU code at all"),
        UNKNOWN("?", "not known: something was not read, or the report is too old to say"),
        NONE("", "does not use a GPU");

        private final String sign;
        private final String meaning;

        Kind(String sign, String meaning) {
            this.sign = sign;
            this.meaning = meaning;
        }

        public String sign() {
            return sign;
        }

        public String meaning() {
            return meaning;
        }
    }

    public static RunsCell of(SubjectReport subject, String gpu) {
        GpuAnswer answer = GpuAnswer.among(subject.verdicts().answers(), gpu).orElse(null);
        if (answer == null) {
            if (!subject.complete() || (subject.verdicts().answers() == null && subject.concernsGpus())) {
                return new RunsCell(Kind.UNKNOWN, "");
            }
            return subject.isEmptyPromise()
                    ? new RunsCell(Kind.BROKEN, "it declares targets, but has no GPU code")
                    : new RunsCell(Kind.NONE, "");
        }
        String why = answer.reasonOn(gpu)
                + (answer.override() == null ? "" : "; unofficially, it runs with " + answer.override());
        return new RunsCell(kind(answer), why);
    }

    private static Kind kind(GpuAnswer answer) {
        return switch (answer.answer()) {
            case YES -> Kind.RUNS;
            case UNKNOWN -> Kind.UNKNOWN;
            case PARTLY -> Kind.PARTLY;
            case NO -> {
                if (answer.causes().stream()
                        .anyMatch(cause -> cause.stopsLoading() || cause == Obstacle.Cause.RUNTIME_INCOMPLETE)) {
                    yield Kind.BROKEN;
                }
                yield answer.causes().contains(Obstacle.Cause.NO_CODE)
                                || answer.limitedBy().isEmpty()
                        ? Kind.OWN
                        : Kind.LIBRARY;
            }
        };
    }

    /** Whether the owner of this GPU cannot count on the package. */
    public boolean lacks() {
        return kind != Kind.RUNS && kind != Kind.NONE;
    }
}
