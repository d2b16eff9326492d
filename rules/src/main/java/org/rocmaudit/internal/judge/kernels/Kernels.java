package org.rocmaudit.internal.judge.kernels;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.SortedSet;
import org.jspecify.annotations.Nullable;
import org.rocmaudit.internal.judge.kernels.runtime.GpuRuntime;
import org.rocmaudit.internal.model.facts.CodeForm;
import org.rocmaudit.internal.model.facts.CodeGroup;
import org.rocmaudit.internal.model.facts.DeviceCode;
import org.rocmaudit.internal.model.facts.Node;
import org.rocmaudit.internal.model.result.Obstacle;
import org.rocmaudit.internal.model.target.GpuTarget;
import org.rocmaudit.internal.model.text.Words;

/** The kernels that one file answers for: in its bundles, its kpack archives and its Tensile directory. */
public final class Kernels {
    private final Node file;
    private final List<CodeGroup> bundles;
    private final List<CodeGroup> alternatives;
    private final Sidecars sidecars;
    private final Map<GpuRuntime, Map<GpuTarget, Offer>> offers = new HashMap<>();
    private @Nullable String builtFor;

    /**
     * The entry that a runtime would load for one GPU, and what is wrong.
     *
     * @param remarks what is worth knowing though it runs
     */
    public record Offer(@Nullable DeviceCode chosen, List<Obstacle> obstacles, List<String> remarks) {}

    private Kernels(Node file, List<CodeGroup> bundles, List<CodeGroup> alternatives, Sidecars sidecars) {
        this.file = file;
        this.bundles = bundles;
        this.alternatives = alternatives;
        this.sidecars = sidecars;
    }

    /** A library such as hipBLASLt has no bundle, and all its kernels in its directory. */
    static Kernels ofBinary(Node file, List<CodeGroup> bundles, Sidecars sidecars) {
        TensileDirectory tensile = sidecars.tensile();
        return new Kernels(file, bundles, tensile == null ? List.of() : tensile.code(), sidecars);
    }

    /** Each group has to serve the GPU. */
    public static Kernels ofAll(Node place, List<CodeGroup> groups) {
        return new Kernels(place, groups, List.of(), Sidecars.NONE);
    }

    public static Kernels ofAlternatives(Node place, List<CodeGroup> code) {
        return new Kernels(place, List.of(), GpuFile.distinctGroups(code), Sidecars.NONE);
    }

    public Node file() {
        return file;
    }

    public Sidecars sidecars() {
        return sidecars;
    }

    /** Empty where all of them are in files that are not there. */
    public List<DeviceCode> code() {
        return GpuFile.entries((bundles.isEmpty() ? alternatives : bundles).stream());
    }

    public boolean hasCode() {
        return !bundles.isEmpty() || !alternatives.isEmpty();
    }

    public List<String> notSupplied() {
        return sidecars.notSupplied().stream()
                .map(kind -> file.name() + " (its " + kind.noun() + ")")
                .toList();
    }

    /** What it was built for. A library without bundles has the targets of its directory, indexes included. */
    public SortedSet<GpuTarget> targets() {
        SortedSet<GpuTarget> targets = GpuFile.targets(code());
        if (bundles.isEmpty() && sidecars.tensile() != null) {
            targets.addAll(sidecars.tensile().indexed().stream()
                    .map(GpuTarget::of)
                    .filter(index -> targets.stream().noneMatch(index::matches))
                    .toList());
        }
        targets.removeIf(target -> !target.isAmd() || target.isAmdSpirv());
        return targets;
    }

    public Offer offer(GpuTarget gpu, GpuRuntime runtime) {
        return offers.computeIfAbsent(runtime, key -> new HashMap<>()).computeIfAbsent(gpu, key -> judge(gpu, runtime));
    }

    private Offer judge(GpuTarget gpu, GpuRuntime runtime) {
        SelectedCode fit = bundles.isEmpty()
                ? SelectedCode.ofAlternatives(alternatives, gpu, runtime)
                : SelectedCode.ofBundles(bundles, gpu, runtime);
        List<Obstacle> obstacles = new ArrayList<>();
        sidecars.absent()
                .forEach(kind -> obstacles.add(obstacle(Obstacle.Cause.SIDECAR_ABSENT, "lacks its " + kind.noun())));
        TensileDirectory tensile = sidecars.tensile();
        if (hasCode() && (tensile == null || !bundles.isEmpty())) {
            addOwn(fit, gpu, obstacles);
        }
        List<String> remarks = new ArrayList<>(tensile == null || !bundles.isEmpty() ? fit.remarks() : List.of());
        if (tensile != null && (bundles.isEmpty() || fit.chosen() != null)) {
            TensileLookup lookup = new TensileLookup(file, tensile, gpu, runtime);
            obstacles.addAll(lookup.obstacles());
            if (lookup.findsOnlyFallbacks()) {
                remarks.add("has only fallback kernels for this GPU, which are not tuned and may be slow");
            }
        }
        return new Offer(fit.chosen(), obstacles, remarks);
    }

    private void addOwn(SelectedCode fit, GpuTarget gpu, List<Obstacle> obstacles) {
        DeviceCode chosen = fit.chosen();
        if (fit.isAbsent()) {
            obstacles.add(obstacle(Obstacle.Cause.NO_CODE, builtFor()));
            return;
        }
        String of = " of " + fit.bundles() + " bundles with kernels fail: ";
        if (!fit.lacking().isEmpty()) {
            obstacles.add(new Obstacle(
                    file,
                    Obstacle.Cause.SOME_BUNDLES_LACK,
                    fit.lacking().size() + of + Words.firstFew(fit.lacking()),
                    fit.lacking()));
        }
        String refusals = Words.firstFew(new LinkedHashSet<>(fit.refused().values()));
        if (chosen == null) {
            obstacles.add(obstacle(Obstacle.Cause.RUNTIME_REFUSES_CODE, refusals));
        } else if (!fit.refused().isEmpty()) {
            obstacles.add(obstacle(
                    Obstacle.Cause.RUNTIME_REFUSES_SOME_BUNDLES, fit.refused().size() + of + refusals));
        }
        if (chosen != null && chosen.form() == CodeForm.BITCODE) {
            obstacles.add(obstacle(Obstacle.Cause.UNLINKED, "bitcode for " + chosen.target() + ", not yet linked"));
        }
        if (fit.damaged()) {
            obstacles.add(obstacle(Obstacle.Cause.DAMAGED, "its code for " + gpu.processor() + " is damaged"));
        }
    }

    private Obstacle obstacle(Obstacle.Cause cause, String detail) {
        return new Obstacle(file, cause, detail);
    }

    private String builtFor() {
        if (builtFor == null) {
            SortedSet<GpuTarget> real = GpuFile.targets(GpuFile.withoutHollow(code()));
            SortedSet<GpuTarget> hollow = GpuFile.targets(code());
            hollow.removeAll(real);
            String inVain = "its code for " + Words.spaced(hollow) + " has none of the kernels that it should have";
            builtFor = real.isEmpty() && !hollow.isEmpty()
                    ? inVain
                    : "built for " + Words.spaced(real) + (hollow.isEmpty() ? "" : "; " + inVain);
        }
        return builtFor;
    }
}
