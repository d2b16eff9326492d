package org.rocmaudit.internal.audit.report;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.rocmaudit.internal.judge.Audit;
import org.rocmaudit.internal.judge.verdict.UnitFacts;
import org.rocmaudit.internal.model.result.Answer;
import org.rocmaudit.internal.model.result.KernelRoute;
import org.rocmaudit.internal.model.result.Obstacle;
import org.rocmaudit.internal.model.result.SubjectVerdict;
import org.rocmaudit.internal.model.result.Verdict;
import org.rocmaudit.internal.model.subject.GpuEnvironment;
import org.rocmaudit.internal.model.subject.Machine;
import org.rocmaudit.internal.model.target.GpuTarget;
import org.rocmaudit.internal.model.text.Words;

/**
 * The answer of {@code supports}, for each GPU asked about and each subject.
 *
 * @param unchecked what the answer rests on and did not have
 * @param through the packages that were judged because one that was asked about leads to them
 */
public record SupportReport(
        int schema, Answer answer, List<String> unchecked, List<Result> results, List<FrontendPackage.Route> through) {

    /** One subject on one GPU.
     *
     * @param setAside the files that are not meant for this GPU or this machine, and decide nothing
     * @param promised whether it declares targets and has nothing to judge
     * @param required whether it fails by having no GPU code, which a -dev package beside its library does not
     */
    public record Result(
            String target,
            String name,
            Answer answer,
            boolean complete,
            List<String> unchecked,
            @JsonUnwrapped Setting setting,
            List<Binary> binaries,
            List<Binary> setAside,
            String architecture,
            boolean promised,
            boolean required) {
        private boolean speaks() {
            return !binaries.isEmpty() || !complete || promised;
        }

        public boolean decides() {
            return required || speaks();
        }
    }

    /**
     * What the answer was reached under.
     *
     * @param seenAs the processor that the runtime takes the GPU for
     * @param environment how variables bore on that
     * @param runtimes those that its binaries would load, each marked where it was assumed
     * @param override for a no, the unofficial setting under which it would run
     */
    public record Setting(
            String seenAs,
            List<String> environment,
            List<String> runtimes,
            @Nullable String override) {
        static Setting of(Reply reply) {
            GpuEnvironment.GfxOverride override = reply.workingOverride();
            return new Setting(
                    reply.sighting().seen().processor(),
                    reply.sighting().notes(),
                    reply.ruling().verdicts().stream()
                            .map(Verdict::unit)
                            .filter(UnitFacts::callsRuntime)
                            .map(unit -> unit.runtime().describe())
                            .distinct()
                            .sorted()
                            .toList(),
                    override == null ? null : override.toString());
        }
    }

    /**
     * One binary, or one directory of loose code objects.
     *
     * @param verdict the way where the answer is yes, and otherwise the kind of no
     * @param limitedBy the libraries that stop it
     */
    public record Binary(
            String path,
            Answer answer,
            @Nullable KernelRoute via,
            String verdict,
            String reason,
            List<String> limitedBy,
            List<String> unchecked,
            List<Cause> causes) {
        static String word(Verdict verdict) {
            KernelRoute via = verdict.via();
            if (verdict.answer() == Answer.YES && via != null) {
                return Words.label(via);
            }
            if (verdict.answer() == Answer.PARTLY) {
                return "partial";
            }
            return verdict.obstacles().stream().allMatch(each -> each.cause() == Obstacle.Cause.UNLINKED)
                    ? "unlinked"
                    : Words.label(verdict.answer());
        }

        static Binary of(Verdict verdict) {
            return new Binary(
                    verdict.place().shippedPath(),
                    verdict.answer(),
                    verdict.via(),
                    word(verdict),
                    verdict.reason(),
                    verdict.limitedBy(),
                    verdict.unit().notSupplied(),
                    verdict.obstacles().stream()
                            .map(each -> new Cause(each.cause(), each.file().shippedPath(), each.detail()))
                            .toList());
        }
    }

    /** One thing that stops a binary, and the file that has it. */
    public record Cause(Obstacle.Cause kind, String path, String detail) {}

    public static SupportReport of(Machine machine, List<Audit> audits, List<FrontendPackage> leads) {
        List<Result> results = new ArrayList<>();
        for (Audit audit : audits) {

            for (Reply reply : Reply.to(machine, audit)) {
                SubjectVerdict ruling = reply.ruling();

                results.add(new Result(
                        reply.gpu().id(),
                        audit.subject().name(),
                        ruling.answer(),
                        ruling.allWasRead(),
                        ruling.notSupplied(),
                        Setting.of(reply),
                        ruling.verdicts().stream().map(Binary::of).toList(),
                        ruling.setAside().stream().map(Binary::of).toList(),
                        audit.subject().architecture(),
                        audit.isEmptyPromise(),
                        audit.mustUseGpu()));
            }
        }
        return of(
                results,
                leads,
                machine.gpus().stream().map(gpu -> gpu.target().id()).toList());
    }

    /** The worst result decides. A lead speaks for itself only where it has GPU code after all, or cannot be installed. */
    public static SupportReport of(List<Result> judged, List<FrontendPackage> leads, List<String> gpus) {
        List<Result> results = new ArrayList<>();
        leads.stream()
                .filter(lead -> !lead.gaps().isEmpty())
                .forEach(lead -> gpus.forEach(gpu -> results.add(uninstallable(lead, gpu))));
        judged.stream()
                .filter(result -> result.speaks()
                        || leads.stream().noneMatch(lead -> lead.name().equals(result.name())))
                .forEach(results::add);
        return new SupportReport(
                Report.SCHEMA,
                results.stream()
                        .filter(Result::decides)
                        .map(Result::answer)
                        .max(Comparator.naturalOrder())
                        .orElse(Answer.NO),
                results.stream()
                        .flatMap(result -> result.unchecked().stream())
                        .distinct()
                        .sorted()
                        .toList(),
                results,
                FrontendPackage.routesOf(leads));
    }

    private static Result uninstallable(FrontendPackage lead, String gpu) {
        Obstacle.Cause cause = Obstacle.Cause.UNINSTALLABLE;

        String reason = "cannot be installed: " + Words.firstFew(lead.gaps());
        Binary whole = new Binary(
                lead.name(),
                Answer.NO,
                null,
                Words.label(Answer.NO),
                reason,
                List.of(),
                List.of(),
                List.of(new Cause(cause, lead.name(), reason)));
        return new Result(
                gpu,
                lead.name(),
                Answer.NO,
                true,
                List.of(),
                new Setting(GpuTarget.processorOf(gpu), List.of(), List.of(), null),
                List.of(whole),
                List.of(),
                lead.architecture(),
                false,
                true);
    }
}
