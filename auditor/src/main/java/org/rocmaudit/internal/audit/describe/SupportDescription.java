package org.rocmaudit.internal.audit.describe;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.rocmaudit.internal.audit.report.SupportReport;
import org.rocmaudit.internal.judge.Audit;
import org.rocmaudit.internal.judge.kernels.Remedy;
import org.rocmaudit.internal.model.facts.Node;
import org.rocmaudit.internal.model.result.Result;
import org.rocmaudit.internal.model.result.SubjectVerdict;
import org.rocmaudit.internal.model.result.Unit;
import org.rocmaudit.internal.model.result.Verdict;
import org.rocmaudit.internal.model.subject.VariableEffect;

/** Describes a subject's {@link Result} as {@code supports} shows it. */
public final class SupportDescription {
    private SupportDescription() {}

    public static List<SupportReport.Result> of(Result result, Audit audit, List<Node> excludedFiles) {
        List<SupportReport.Result> results = new ArrayList<>();
        List<String> excluded = excludedFiles.stream().map(Node::path).toList();
        for (Result.OnGpu on : result.gpus()) {
            SubjectVerdict verdict = on.verdict();
            results.add(new SupportReport.Result(
                    on.gpu().id(),
                    audit.subject().name(),
                    verdict.answer(),
                    verdict.allWasRead(),
                    verdict.notSupplied(),
                    setting(on, audit),
                    verdict.verdicts().stream().map(SupportDescription::binary).toList(),
                    verdict.setAside().stream().map(SupportDescription::binary).toList(),
                    excluded,
                    audit.subject().architecture(),
                    audit.declaration().isEmptyPromise(),
                    audit.gaps().mustRun()));
        }
        return results;
    }

    private static SupportReport.Setting setting(Result.OnGpu on, Audit audit) {
        List<String> runtimes = on.verdict().verdicts().stream()
                .map(Verdict::unit)
                .filter(Unit::callsRuntime)
                .map(unit -> unit.runtime().toString())
                .distinct()
                .sorted()
                .toList();
        return new SupportReport.Setting(
                on.seenAs().seen().processor(),
                on.seenAs().notes().stream().map(VariableEffect::describe).toList(),
                runtimes,
                Objects.toString(on.workingOverride(), null),
                ApplicationDescription.of(audit.application()));
    }

    private static SupportReport.Binary binary(Verdict verdict) {
        List<SupportReport.Blocker> causes = verdict.obstacles().stream()
                .map(each -> new SupportReport.Blocker(
                        each.cause(),
                        each.file().shippedPath(),
                        each.detail().describe(),
                        Remedy.of(each, List.of(verdict.gpu()), /* isFileNamed= */ false)))
                .toList();
        return new SupportReport.Binary(
                verdict.place().shippedPath(),
                verdict.answer(),
                verdict.via(),
                Reasons.word(verdict),
                Reasons.of(verdict),
                verdict.limitedBy(),
                verdict.unit().notSupplied(),
                causes,
                verdict.obstacles().isEmpty() ? Reasons.remarks(verdict) : List.of());
    }
}
