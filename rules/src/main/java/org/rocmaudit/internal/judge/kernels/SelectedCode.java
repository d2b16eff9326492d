package org.rocmaudit.internal.judge.kernels;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.rocmaudit.internal.judge.kernels.runtime.GpuRuntime;
import org.rocmaudit.internal.model.facts.CodeForm;
import org.rocmaudit.internal.model.facts.CodeGroup;
import org.rocmaudit.internal.model.facts.DeviceCode;
import org.rocmaudit.internal.model.facts.KernelSummary;
import org.rocmaudit.internal.model.result.KernelRoute;
import org.rocmaudit.internal.model.target.GpuTarget;
import org.rocmaudit.internal.model.text.Words;

/**
 * What a runtime makes of one file's own code, for one target.
 *
 * @param chosen the least direct of the entries that are picked; null where no bundle gives one
 * @param lacking the bundles that have nothing for the target, or an entry without any of their kernels
 * @param refused the bundles that have, but that this runtime does not load, each with the reason
 */
record SelectedCode(
        @Nullable DeviceCode chosen,
        List<String> lacking,
        Map<String, String> refused,
        int bundles,
        boolean damaged,
        List<KernelSummary> picked) {

    /** A host binary needs an entry from every bundle. */
    static SelectedCode ofBundles(List<CodeGroup> groups, GpuTarget target, GpuRuntime runtime) {
        List<String> lacking = new ArrayList<>();
        Map<String, String> refused = new LinkedHashMap<>();
        DeviceCode worst = null;
        boolean damaged = false;
        List<KernelSummary> picked = new ArrayList<>();
        for (int i = 0; i < groups.size(); i++) {
            CodeGroup group = groups.get(i);
            GpuRuntime.Pick pick = runtime.pick(group, target);
            DeviceCode chosen = pick.code();
            if (chosen != null && !chosen.summary().hollow()) {
                picked.add(chosen.summary());
                damaged |= isDamaged(chosen);
                worst = worst == null || mostDirectFirst(target).compare(chosen, worst) > 0 ? chosen : worst;
                continue;
            }
            String name = group.member().isEmpty() ? "#" + (i + 1) : group.member();
            if (pick.refusal() == null) {
                lacking.add(name);
            } else {
                refused.put(name, pick.refusal());
            }
        }
        return new SelectedCode(worst, lacking, refused, groups.size(), damaged, picked);
    }

    /** Of objects that are loaded on demand one must fit, and any that fits may be the one that is needed. */
    static SelectedCode ofAlternatives(List<CodeGroup> groups, GpuTarget target, GpuRuntime runtime) {
        List<GpuRuntime.Pick> picks =
                groups.stream().map(group -> runtime.pick(group, target)).toList();
        List<DeviceCode> fitting = picks.stream()
                .flatMap(pick -> Stream.ofNullable(pick.code()))
                .filter(code -> !code.summary().hollow())
                .toList();
        DeviceCode best = fitting.stream().min(mostDirectFirst(target)).orElse(null);
        Map<String, String> refused = picks.stream()
                .flatMap(pick -> Stream.ofNullable(pick.refusal()))
                .filter(any -> best == null)
                .limit(1)
                .collect(Collectors.toMap(any -> "", Function.identity()));
        return new SelectedCode(
                best,
                List.of(),
                refused,
                1,
                fitting.stream().anyMatch(SelectedCode::isDamaged),
                fitting.stream().map(DeviceCode::summary).toList());
    }

    private static Comparator<DeviceCode> mostDirectFirst(GpuTarget target) {
        return Comparator.comparing((DeviceCode code) -> code.form() == CodeForm.BITCODE)
                .thenComparing(code -> KernelRoute.of(code, target));
    }

    /** HIP goes by the label, so it never finds code under another one. */
    static boolean isDamaged(DeviceCode code) {
        return code.damage() != null || code.wrongLabel() != null;
    }

    /** What is amiss inside the entries, though they load. */
    List<String> remarks() {
        List<String> remarks = new ArrayList<>(0);
        Set<String> absent = new TreeSet<>();
        int stubs = 0;
        boolean unoptimised = false;
        for (KernelSummary each : picked) {
            absent.addAll(each.absent());
            stubs += each.quality() == KernelSummary.Quality.STUBS ? 1 : 0;
            unoptimised |= each.quality() == KernelSummary.Quality.UNOPTIMISED;
        }
        if (!absent.isEmpty()) {
            remarks.add("lacks " + Words.count(absent.size(), "kernel") + ", which 'list --kernels' names");
        }
        if (stubs > 0 && stubs == picked.size()) {
            remarks.add("has only kernels that are empty or trap");
        }
        if (unoptimised) {
            remarks.add("has kernels that were compiled without optimisation, and are slow");
        }
        return remarks;
    }

    boolean isAbsent() {
        return chosen == null && refused.isEmpty();
    }
}
