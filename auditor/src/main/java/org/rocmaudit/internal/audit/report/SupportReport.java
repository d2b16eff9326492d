package org.rocmaudit.internal.audit.report;

import com.fasterxml.jackson.annotation.JsonIgnore;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.rocmaudit.internal.model.result.Answer;
import org.rocmaudit.internal.model.result.Cause;
import org.rocmaudit.internal.model.result.KernelRoute;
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
            @Nullable String override) {}

    /**
     * One binary, or one directory of loose code objects.
     *
     * @param verdict the way where the answer is yes, and otherwise the kind of no
     * @param limitedBy the libraries that stop it
     * @param remarks for a yes, the clauses of the reason that follow how the kernels are reached
     */
    public record Binary(
            String path,
            Answer answer,
            @Nullable KernelRoute via,
            String verdict,
            String reason,
            List<String> limitedBy,
            List<String> unchecked,
            List<Blocker> causes,
            @JsonIgnore List<String> remarks) {}

    /** One thing that stops a binary, and the file that has it. */
    public record Blocker(Cause kind, String path, String detail) {}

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
        Cause cause = Cause.UNINSTALLABLE;

        String reason = "cannot be installed: " + Words.firstFew(lead.gaps());
        Binary whole = new Binary(
                lead.name(),
                Answer.NO,
                null,
                Words.label(Answer.NO),
                reason,
                List.of(),
                List.of(),
                List.of(new Blocker(cause, lead.name(), reason)),
                List.of());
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
