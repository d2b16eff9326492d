package org.rocmaudit.internal.judge.kernels;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SortedSet;
import org.jspecify.annotations.Nullable;
import org.rocmaudit.internal.judge.kernels.runtime.GpuRuntime;
import org.rocmaudit.internal.model.facts.CodeForm;
import org.rocmaudit.internal.model.facts.CodeGroup;
import org.rocmaudit.internal.model.facts.DeviceCode;
import org.rocmaudit.internal.model.facts.Node;
import org.rocmaudit.internal.model.result.Cause;
import org.rocmaudit.internal.model.result.Obstacle;
import org.rocmaudit.internal.model.result.Remark;
import org.rocmaudit.internal.model.target.GpuTarget;
import org.rocmaudit.internal.model.text.Detail;

/** All the kernels that belong to one file: those in its bundles, its kpack archives and its Tensile directory. */
public final class Kernels {
    private final Node file;

    /** Every one of these must have code for a GPU. */
    private final List<CodeGroup> bundles;

    /** Used where there are no bundles. One of these must have code for a GPU. */
    private final List<CodeGroup> alternatives;

    private final Sidecars sidecars;
    private final Map<GpuRuntime, Map<GpuTarget, Offer>> offers = new HashMap<>();
    private @Nullable Detail builtFor;

    /** What the file has to offer one GPU under one runtime: the entry that would be loaded, and what is wrong. */
    public record Offer(@Nullable DeviceCode chosen, List<Obstacle> obstacles, List<Remark> remarks) {}

    private Kernels(Node file, List<CodeGroup> bundles, List<CodeGroup> alternatives, Sidecars sidecars) {
        this.file = file;
        this.bundles = bundles;
        this.alternatives = alternatives;
        this.sidecars = sidecars;
    }

    /** There may be no bundles: hipBLASLt has all its kernels in its Tensile directory. */
    static Kernels ofBinary(Node file, List<CodeGroup> bundles, Sidecars sidecars) {
        TensileDirectory tensile = sidecars.tensile();
        return new Kernels(file, bundles, tensile == null ? List.of() : tensile.code(), sidecars);
    }

    /** Code of which every group has to serve the GPU. */
    public static Kernels ofAll(Node place, List<CodeGroup> groups) {
        return new Kernels(place, groups, List.of(), Sidecars.NONE);
    }

    /** Code of which one group has to serve the GPU. */
    public static Kernels ofAlternatives(Node place, List<CodeGroup> groups) {
        return new Kernels(place, List.of(), GpuFile.distinctGroups(groups), Sidecars.NONE);
    }

    public Node file() {
        return file;
    }

    public Sidecars sidecars() {
        return sidecars;
    }

    /** Empty if all the kernels are in files that are not there. */
    public List<DeviceCode> code() {
        return GpuFile.entries((bundles.isEmpty() ? alternatives : bundles).stream());
    }

    public boolean hasCode() {
        return !bundles.isEmpty() || !alternatives.isEmpty();
    }

    /** Such as "librocblas.so.4 (its Tensile directory)". */
    public List<String> notSupplied() {
        return sidecars.notSupplied().stream()
                .map(kind -> file.name() + " (its " + kind.noun() + ")")
                .toList();
    }

    /** The AMD targets that it was built for. For a library without bundles, a Tensile index is enough to claim one. */
    public SortedSet<GpuTarget> targets() {
        SortedSet<GpuTarget> targets = GpuFile.targets(code());
        if (bundles.isEmpty() && sidecars.tensile() != null) {
            for (String name : sidecars.tensile().indexed()) {
                GpuTarget indexed = GpuTarget.of(name);
                if (targets.stream().noneMatch(indexed::matches)) {
                    targets.add(indexed);
                }
            }
        }
        targets.removeIf(target -> !target.isAmd() || target.isAmdSpirv());
        return targets;
    }

    public Offer offer(GpuTarget gpu, GpuRuntime runtime) {
        return offers.computeIfAbsent(runtime, key -> new HashMap<>()).computeIfAbsent(gpu, key -> judge(gpu, runtime));
    }

    private Offer judge(GpuTarget gpu, GpuRuntime runtime) {
        SelectedCode code = bundles.isEmpty()
                ? SelectedCode.ofAlternatives(alternatives, gpu, runtime)
                : SelectedCode.ofBundles(bundles, gpu, runtime);
        List<Obstacle> obstacles = new ArrayList<>();
        List<Remark> remarks = new ArrayList<>(0);
        for (Sidecars.Kind kind : sidecars.absent()) {
            obstacles.add(new Obstacle(file, Cause.SIDECAR_ABSENT, new KernelDetails.SidecarAbsent(kind)));
        }
        TensileDirectory tensile = sidecars.tensile();
        boolean hasOnlyTensile = tensile != null && bundles.isEmpty();
        if (hasCode() && !hasOnlyTensile) {
            obstacles.addAll(obstaclesIn(code, gpu));
            remarks.addAll(code.remarksOn(file));
        }
        // If the library itself lacks the GPU, that its directory does too is no news.
        if (tensile != null && (hasOnlyTensile || code.chosen() != null)) {
            TensileLookup lookup = new TensileLookup(file, tensile, gpu, runtime);
            obstacles.addAll(lookup.obstacles());
            if (lookup.findsOnlyFallbacks()) {
                remarks.add(new Remark(file, Remark.Kind.ONLY_FALLBACKS));
            }
        }
        return new Offer(code.chosen(), obstacles, remarks);
    }

    private List<Obstacle> obstaclesIn(SelectedCode code, GpuTarget gpu) {
        if (code.isAbsent()) {
            return List.of(new Obstacle(file, Cause.NO_CODE, builtFor()));
        }
        List<Obstacle> obstacles = new ArrayList<>(0);
        if (!code.lacking().isEmpty()) {
            obstacles.add(new Obstacle(
                    file, Cause.SOME_BUNDLES_LACK, new KernelDetails.BundlesLack(code.lacking(), bundles.size())));
        }
        DeviceCode chosen = code.chosen();
        if (chosen == null) {
            obstacles.add(
                    new Obstacle(file, Cause.RUNTIME_REFUSES_CODE, new KernelDetails.AllRefused(code.refusals())));
        } else if (!code.refusals().isEmpty()) {
            obstacles.add(new Obstacle(
                    file,
                    Cause.RUNTIME_REFUSES_SOME_BUNDLES,
                    new KernelDetails.SomeRefused(code.refusals(), bundles.size())));
        }
        if (chosen != null && chosen.form() == CodeForm.BITCODE) {
            obstacles.add(new Obstacle(file, Cause.UNLINKED, new KernelDetails.Unlinked(chosen.target())));
        }
        if (code.damaged()) {
            obstacles.add(new Obstacle(file, Cause.DAMAGED, new KernelDetails.Damaged(gpu.processor())));
        }
        return obstacles;
    }

    private Detail builtFor() {
        if (builtFor == null) {
            SortedSet<GpuTarget> working = GpuFile.targets(GpuFile.withoutHollow(code()));
            SortedSet<GpuTarget> hollow = GpuFile.targets(code());
            hollow.removeAll(working);
            builtFor = new KernelDetails.BuiltFor(working, hollow);
        }
        return builtFor;
    }
}
