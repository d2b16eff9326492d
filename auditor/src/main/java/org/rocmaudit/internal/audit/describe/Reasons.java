package org.rocmaudit.internal.audit.describe;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.rocmaudit.internal.model.facts.CodeForm;
import org.rocmaudit.internal.model.facts.DeviceCode;
import org.rocmaudit.internal.model.result.Answer;
import org.rocmaudit.internal.model.result.Cause;
import org.rocmaudit.internal.model.result.KernelRoute;
import org.rocmaudit.internal.model.result.Obstacle;
import org.rocmaudit.internal.model.result.Remark;
import org.rocmaudit.internal.model.result.Unit;
import org.rocmaudit.internal.model.result.Verdict;
import org.rocmaudit.internal.model.target.GpuTarget;
import org.rocmaudit.internal.model.text.Words;

/** Puts a verdict into words. */
public final class Reasons {
    private Reasons() {}

    /** One word: how the kernels are reached if the answer is yes, and otherwise the kind of no. */
    static String word(Verdict verdict) {
        KernelRoute via = verdict.via();
        if (verdict.answer() == Answer.YES && via != null) {
            return Words.label(via);
        }
        if (verdict.answer() == Answer.PARTLY) {
            return "partial";
        }
        boolean onlyUnlinked = verdict.obstacles().stream().allMatch(each -> each.cause() == Cause.UNLINKED);
        return onlyUnlinked ? "unlinked" : Words.label(verdict.answer());
    }

    /** Such as "native code for gfx90a", or "loads a library that cannot run: librocblas.so.4 (built only for gfx1100)". */
    public static String of(Verdict verdict) {
        List<String> clauses = new ArrayList<>();
        if (verdict.obstacles().isEmpty()) {
            clauses.add(route(verdict));
            clauses.addAll(remarks(verdict));
            return String.join("; ", clauses);
        }
        Map<Answer, List<String>> ofLibraries = new TreeMap<>(Comparator.reverseOrder());
        for (Obstacle obstacle : verdict.obstacles()) {
            if (!verdict.isOwn(obstacle)) {
                ofLibraries
                        .computeIfAbsent(obstacle.cause().answer(), answer -> new ArrayList<>())
                        .add(obstacle.file().name() + " (" + obstacle.detail().describe() + ")");
            } else if (obstacle.cause().answer().fails() || !verdict.answer().fails()) {
                // Beside a known failure, a doubt is left out.
                clauses.add(obstacle.detail().describe());
            }
        }
        ofLibraries.forEach((answer, libraries) -> clauses.add(loads(libraries, answer)));
        return String.join("; ", clauses);
    }

    private static String loads(List<String> libraries, Answer answer) {
        String trouble =
                switch (answer) {
                    case NO -> "cannot run";
                    case PARTLY -> "can run only in part";
                    case UNKNOWN, YES -> "could not be checked";
                };
        return "loads " + (libraries.size() == 1 ? "a library" : "libraries") + " that " + trouble + ": "
                + String.join(", ", libraries);
    }

    private static String route(Verdict verdict) {
        Unit unit = verdict.unit();
        DeviceCode chosen = verdict.chosen();
        if (chosen == null) {
            String compiler = unit.kernelsFrom().compiler();
            return verdict.via() == KernelRoute.RUN_TIME
                    ? "its kernels are compiled at run time" + (compiler == null ? "" : ", by " + compiler)
                    : "uses the kernels of " + Words.firstFew(unit.kernelsFrom().libraries());
        }
        GpuTarget target = chosen.target();
        return switch (KernelRoute.of(chosen, verdict.gpu())) {
            case SIBLING ->
                "code for " + target + ", which " + unit.runtime().hip() + " accepts in place of the GPU's own";
            case SPIRV -> "SPIR-V (amdgcnspirv), which the runtime compiles on first use";
            case GENERIC -> "generic code for " + target.id() + ", version " + target.genericVersion();
            case NATIVE, RUN_TIME, INHERITED ->
                (chosen.form() == CodeForm.BITCODE ? "bitcode to be linked for " : "native code for ") + target;
        };
    }

    static List<String> remarks(Verdict verdict) {
        List<String> remarks = new ArrayList<>(0);
        for (Remark remark : verdict.remarks()) {
            String subject =
                    remark.file().equals(verdict.place()) ? "it" : remark.file().name();
            String predicate =
                    switch (remark.kind()) {
                        case NO_KERNELS -> "has no kernels";
                        case LACKS_KERNELS ->
                            "lacks " + Words.count(remark.kernels(), "kernel") + ", which 'list --kernels' names";
                        case ONLY_STUBS -> "has only kernels that are empty or trap";
                        case UNOPTIMISED -> "has kernels that were compiled without optimisation, and are slow";
                        case ONLY_FALLBACKS ->
                            "has only general-purpose kernels for this GPU, and no tuned ones, so it may be slow";
                        case NO_KERNEL_IMAGES -> "has no kernel images for this GPU";
                    };
            remarks.add(subject + " " + predicate);
        }
        return remarks;
    }
}
