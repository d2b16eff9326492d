package org.rocmaudit.internal.judge.kernels;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.rocmaudit.internal.judge.kernels.runtime.GpuRuntime;
import org.rocmaudit.internal.judge.kernels.runtime.Refusal;
import org.rocmaudit.internal.model.facts.CodeForm;
import org.rocmaudit.internal.model.facts.CodeGroup;
import org.rocmaudit.internal.model.facts.DeviceCode;
import org.rocmaudit.internal.model.facts.KernelSummary;
import org.rocmaudit.internal.model.facts.Node;
import org.rocmaudit.internal.model.result.KernelRoute;
import org.rocmaudit.internal.model.result.Remark;
import org.rocmaudit.internal.model.target.GpuTarget;

/**
 * What a runtime selects from one file's own code, for one GPU.
 *
 * @param chosen of the entries that it loads, the least direct; null if it loads none
 * @param lacking the bundles that have no entry for the GPU, or one without any of their kernels
 * @param refusals one for each bundle that has such an entry, which this runtime does not load
 * @param loaded a summary of each entry that it loads
 */
record SelectedCode(
        @Nullable DeviceCode chosen,
        List<String> lacking,
        List<Refusal> refusals,
        boolean damaged,
        List<KernelSummary> loaded) {

    /** A host binary has a bundle for each translation unit, and needs an entry from every one. */
    static SelectedCode ofBundles(List<CodeGroup> groups, GpuTarget gpu, GpuRuntime runtime) {
        List<String> lacking = new ArrayList<>();
        Map<String, Refusal> refusals = new LinkedHashMap<>();
        List<DeviceCode> loaded = new ArrayList<>();
        for (int i = 0; i < groups.size(); i++) {
            CodeGroup group = groups.get(i);
            GpuRuntime.Pick pick = runtime.pick(group, gpu);
            if (pick.code() != null && !pick.code().summary().hollow()) {
                loaded.add(pick.code());
                continue;
            }
            String name = group.member().isEmpty() ? "#" + (i + 1) : group.member();
            if (pick.refusal() == null) {
                lacking.add(name);
            } else {
                refusals.put(name, pick.refusal());
            }
        }
        DeviceCode leastDirect = loaded.isEmpty() ? null : Collections.max(loaded, mostDirectFirst(gpu));
        return of(leastDirect, lacking, List.copyOf(refusals.values()), loaded);
    }

    /** Of code objects that are loaded on demand, one that fits is enough. Any that fits may be needed, so none may be damaged. */
    static SelectedCode ofAlternatives(List<CodeGroup> groups, GpuTarget gpu, GpuRuntime runtime) {
        List<DeviceCode> fitting = new ArrayList<>();
        Refusal firstRefusal = null;
        for (CodeGroup group : groups) {
            GpuRuntime.Pick pick = runtime.pick(group, gpu);
            if (pick.code() != null && !pick.code().summary().hollow()) {
                fitting.add(pick.code());
            } else if (firstRefusal == null) {
                firstRefusal = pick.refusal();
            }
        }
        if (fitting.isEmpty()) {
            return of(null, List.of(), firstRefusal == null ? List.of() : List.of(firstRefusal), fitting);
        }
        return of(Collections.min(fitting, mostDirectFirst(gpu)), List.of(), List.of(), fitting);
    }

    private static SelectedCode of(
            @Nullable DeviceCode chosen, List<String> lacking, List<Refusal> refusals, List<DeviceCode> loaded) {
        List<KernelSummary> summaries = new ArrayList<>(loaded.size());
        boolean damaged = false;
        for (DeviceCode code : loaded) {
            summaries.add(code.summary());
            damaged |= isDamaged(code);
        }
        return new SelectedCode(chosen, lacking, refusals, damaged, summaries);
    }

    private static Comparator<DeviceCode> mostDirectFirst(GpuTarget gpu) {
        return Comparator.comparing((DeviceCode code) -> code.form() == CodeForm.BITCODE)
                .thenComparing(code -> KernelRoute.of(code, gpu));
    }

    /** HIP goes by an entry's label, so code under another target's label is as good as damaged. */
    static boolean isDamaged(DeviceCode code) {
        return code.damage() != null || code.wrongLabel() != null;
    }

    /** What is amiss inside the entries, although they load. */
    List<Remark> remarksOn(Node file) {
        Set<String> absent = new HashSet<>();
        boolean onlyStubs = !loaded.isEmpty();
        boolean unoptimised = false;
        for (KernelSummary summary : loaded) {
            absent.addAll(summary.absent());
            onlyStubs &= summary.quality() == KernelSummary.Quality.STUBS;
            unoptimised |= summary.quality() == KernelSummary.Quality.UNOPTIMISED;
        }
        List<Remark> remarks = new ArrayList<>(0);
        if (!absent.isEmpty()) {
            remarks.add(new Remark(file, Remark.Kind.LACKS_KERNELS, absent.size()));
        }
        if (onlyStubs) {
            remarks.add(new Remark(file, Remark.Kind.ONLY_STUBS));
        }
        if (unoptimised) {
            remarks.add(new Remark(file, Remark.Kind.UNOPTIMISED));
        }
        return remarks;
    }

    /** Whether the file has no code for the GPU at all, not even code that the runtime refuses. */
    boolean isAbsent() {
        return chosen == null && refusals.isEmpty();
    }
}
