package org.rocmaudit.internal.report.json;

import java.util.ArrayList;
import java.util.List;
import org.rocmaudit.internal.isa.GpuTarget;
import org.rocmaudit.internal.judge.Audit;
import org.rocmaudit.internal.judge.Outcome;
import org.rocmaudit.internal.judge.Support;
import org.rocmaudit.internal.judge.Verdict;
import org.rocmaudit.internal.place.Subject;

/** The answer of {@code supports}, for each GPU asked about and each subject. */
public record SupportReport(int schema, String answer, List<Result> results) {

    /** One subject on one GPU. */
    public record Result(String target, String name, String answer, boolean complete, List<Verdict> binaries) {}

    /** A subject with nothing to say, such as a -dev package among the inputs, does not spoil the others' answer. */
    public static SupportReport of(List<GpuTarget> gpus, List<Audit> audits) {
        List<Result> results = new ArrayList<>();
        List<Verdict> all = new ArrayList<>();
        for (Audit audit : audits) {
            Support support = new Support(audit);
            boolean complete = audit.subject().isComplete()
                    && audit.subject().installed().stream().allMatch(Subject::isComplete);
            for (GpuTarget gpu : gpus) {
                List<Verdict> answers = support.answers(gpu);
                all.addAll(answers);
                results.add(new Result(
                        gpu.id(), audit.subject().name(), word(Verdict.overall(answers), complete), complete, answers));
            }
        }
        return new SupportReport(
                Report.SCHEMA, word(Verdict.overall(all), results.stream().allMatch(Result::complete)), results);
    }

    public static String word(Outcome verdict, boolean complete) {
        if (verdict == Outcome.UNKNOWN || (verdict.runs() && !complete)) {
            return "unknown";
        }
        if (verdict == Outcome.PARTIAL) {
            return "partly";
        }
        return verdict.runs() ? "yes" : "no";
    }
}
