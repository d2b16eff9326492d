package org.rocmaudit.internal.audit.report;

import com.fasterxml.jackson.annotation.JsonIgnore;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.rocmaudit.internal.model.facts.LibraryRole;
import org.rocmaudit.internal.model.result.Answer;
import org.rocmaudit.internal.model.result.Cause;
import org.rocmaudit.internal.model.result.KernelRoute;
import org.rocmaudit.internal.model.target.GpuTarget;
import org.rocmaudit.internal.model.text.Words;

/**
 * The answer of {@code supports}, for each GPU asked about and each subject.
 *
 * @param unchecked the libraries that the answer depends on and that were not supplied
 * @param through the backend packages that were judged because a frontend was asked about
 */
public record SupportReport(
        int schema, Answer answer, List<String> unchecked, List<Result> results, List<FrontendPackage.Route> through) {

    /**
     * One subject on one GPU.
     *
     * @param setAside the files that are not meant for this GPU or this machine, and decide nothing
     * @param excluded the files and directories that --exclude kept from being read
     * @param promised whether the subject declares targets but has no GPU code
     * @param required whether having no GPU code is a failure; false for a -dev package beside its library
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
            List<String> excluded,
            String architecture,
            boolean promised,
            boolean required) {
        private boolean concernsGpus() {
            return !binaries.isEmpty() || !complete || promised;
        }

        /** Whether this result counts towards the overall answer. */
        public boolean decides() {
            return required || concernsGpus();
        }
    }

    /**
     * The runtime and environment for which the answer holds.
     *
     * @param seenAs the processor that the runtime takes the GPU for
     * @param environment the effect of each environment variable
     * @param runtimes the runtimes that the binaries would load, each marked where it was assumed
     * @param override for a no, the unofficial setting under which it would run
     * @param application null unless there is a command or framework to name, or the input holds only ROCm
     */
    public record Setting(
            String seenAs,
            List<String> environment,
            List<String> runtimes,
            @Nullable String override,
            @Nullable ApplicationReport application) {}

    /**
     * One binary, or one directory of loose code objects.
     *
     * @param verdict one word: how the kernels are reached if the answer is yes, and otherwise the kind of no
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

    /** One thing that stops a binary, the file that has it, and what to do about it. */
    public record Blocker(Cause kind, String path, String detail, String fix) {}

    /** Whether supplying the unchecked libraries could change the answer. Only a runtime can turn a no into a yes. */
    public boolean dependsOnUnchecked() {
        return answer.fails() ? unchecked.stream().anyMatch(LibraryRole.RUNTIME::includes) : !unchecked.isEmpty();
    }

    /** The worst result decides. A frontend has a result of its own only if it has GPU code, or cannot be installed. */
    public static SupportReport of(List<Result> judged, List<FrontendPackage> frontends, List<String> gpus) {
        List<Result> results = new ArrayList<>();
        for (FrontendPackage frontend : frontends) {
            if (!frontend.gaps().isEmpty()) {
                gpus.forEach(gpu -> results.add(uninstallable(frontend, gpu)));
            }
        }
        for (Result result : judged) {
            if (result.concernsGpus()
                    || frontends.stream().noneMatch(frontend -> frontend.name().equals(result.name()))) {
                results.add(result);
            }
        }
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
                FrontendPackage.routesOf(frontends));
    }

    private static Result uninstallable(FrontendPackage frontend, String gpu) {
        String reason = "cannot be installed: " + Words.firstFew(frontend.gaps());
        Binary whole = new Binary(
                frontend.name(),
                Answer.NO,
                null,
                Words.label(Answer.NO),
                reason,
                List.of(),
                List.of(),
                List.of(new Blocker(Cause.UNINSTALLABLE, frontend.name(), reason, Cause.UNINSTALLABLE.remedy())),
                List.of());
        return new Result(
                gpu,
                frontend.name(),
                Answer.NO,
                true,
                List.of(),
                new Setting(GpuTarget.processorOf(gpu), List.of(), List.of(), null, null),
                List.of(whole),
                List.of(),
                List.of(),
                frontend.architecture(),
                false,
                true);
    }
}
