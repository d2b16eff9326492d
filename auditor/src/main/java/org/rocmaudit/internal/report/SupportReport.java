package org.rocmaudit.internal.report;

import java.util.ArrayList;
import java.util.List;
import org.rocmaudit.internal.analysis.Answer;
import org.rocmaudit.internal.analysis.Audit;
import org.rocmaudit.internal.analysis.Support;
import org.rocmaudit.internal.analysis.Verdict;
import org.rocmaudit.internal.facts.Subject;
import org.rocmaudit.internal.isa.GpuTarget;

/** The answer of {@code supports}, for each GPU asked about and each subject. */
public record SupportReport(int schema, String answer, List<Result> results) {

    /** One subject on one GPU. */
    public record Result(String target, String name, String answer, boolean complete, List<Answer> binaries) {}

    /** A subject with nothing to say, such as a -dev package among the inputs, does not spoil the others' answer. */
    public static SupportReport of(List<GpuTarget> gpus, List<Audit> audits) {
        List<Result> results = new ArrayList<>();
        List<Answer> all = new ArrayList<>();
        for (Audit audit : audits) {
            Support support = new Support(audit);
            boolean complete = audit.subject().isComplete()
                    && audit.subject().installed().stream().allMatch(Subject::isComplete);
            for (GpuTarget gpu : gpus) {
                List<Answer> answers = support.answers(gpu);
                all.addAll(answers);
                results.add(new Result(
                        gpu.id(), audit.subject().name(), word(Answer.overall(answers), complete), complete, answers));
            }
        }
        return new SupportReport(
                Report.SCHEMA, word(Answer.overall(all), results.stream().allMatch(Result::complete)), results);
    }

    public static String word(Verdict verdict, boolean complete) {
        if (verdict == Verdict.UNKNOWN || (verdict.runs() && !complete)) {
            return "unknown";
        }
        if (verdict == Verdict.PARTIAL) {
            return "partly";
        }
        return verdict.runs() ? "yes" : "no";
    }
}
