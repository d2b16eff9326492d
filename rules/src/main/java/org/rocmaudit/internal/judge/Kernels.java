package org.rocmaudit.internal.judge;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;
import org.rocmaudit.internal.facts.CodeGroup;
import org.rocmaudit.internal.facts.DeviceCode;
import org.rocmaudit.internal.facts.Node;
import org.rocmaudit.internal.isa.GpuTarget;
import org.rocmaudit.internal.isa.TargetTable;
import org.rocmaudit.internal.text.Words;

/** The kernels that one file answers for: in its bundles, its kpack archives and its Tensile directory. */
public final class Kernels {
    private final Node file;
    private final List<CodeGroup> bundles;
    private final List<DeviceCode> alternatives;
    private final Sidecars sidecars;
    private final TargetTable table;
    private final Map<GpuTarget, Offer> offers = new HashMap<>();
    private @Nullable String builtFor;

    /** What the file has for one GPU, and what is wrong with that. */
    public record Offer(Fit fit, List<Obstacle> obstacles) {}

    private Kernels(
            Node file, List<CodeGroup> bundles, List<DeviceCode> alternatives, Sidecars sidecars, TargetTable table) {
        this.file = file;
        this.bundles = bundles;
        this.alternatives = alternatives;
        this.sidecars = sidecars;
        this.table = table;
    }

    /** A library such as hipBLASLt has no bundle, and all its kernels in its directory. */
    static Kernels ofBinary(Node file, List<CodeGroup> bundles, Sidecars sidecars, TargetTable table) {
        TensileDirectory tensile = sidecars.tensile();
        return new Kernels(file, bundles, tensile == null ? List.of() : tensile.code(), sidecars, table);
    }

    static Kernels ofAlternatives(Node place, List<DeviceCode> code, TargetTable table) {
        return new Kernels(place, List.of(), GpuFile.distinct(code), Sidecars.NONE, table);
    }

    public Node file() {
        return file;
    }

    public List<CodeGroup> bundles() {
        return bundles;
    }

    public Sidecars sidecars() {
        return sidecars;
    }

    /** Empty where all of them are in files that are not there. */
    public List<DeviceCode> code() {
        return bundles.isEmpty() ? alternatives : GpuFile.entries(bundles.stream());
    }

    boolean hasCode() {
        return !bundles.isEmpty() || !alternatives.isEmpty();
    }

    List<String> notSupplied() {
        return sidecars.notSupplied().stream()
                .map(kind -> file.name() + " (its " + kind.noun() + ")")
                .toList();
    }

    public Offer offer(GpuTarget gpu) {
        return offers.computeIfAbsent(gpu, this::judge);
    }

    private Offer judge(GpuTarget gpu) {
        Fit fit = bundles.isEmpty() ? Fit.ofAlternatives(alternatives, gpu, table) : Fit.ofBundles(bundles, gpu, table);
        List<Obstacle> obstacles = new ArrayList<>();
        BiConsumer<Obstacle.Cause, String> add = (cause, detail) -> obstacles.add(new Obstacle(file, cause, detail));
        sidecars.absent().forEach(kind -> add.accept(Obstacle.Cause.SIDECAR_ABSENT, "lacks its " + kind.noun()));
        DeviceCode chosen = fit.chosen();
        TensileDirectory tensile = sidecars.tensile();
        if (chosen == null && hasCode() && (tensile == null || !bundles.isEmpty())) {
            add.accept(Obstacle.Cause.NO_CODE, builtFor());
            return new Offer(fit, obstacles);
        }
        if (!fit.lacking().isEmpty()) {
            add.accept(
                    Obstacle.Cause.SOME_BUNDLES_LACK,
                    fit.lacking().size() + " of " + fit.bundles() + " bundles with kernels fail: "
                            + Words.firstFew(fit.lacking()));
        }
        if (chosen != null && Outcome.of(chosen) == Outcome.UNLINKED) {
            add.accept(Obstacle.Cause.UNLINKED, "bitcode for " + chosen.target() + ", not yet linked");
        }
        if (tensile != null && !tensile.serves(gpu, table)) {
            add.accept(
                    Obstacle.Cause.SIDECAR_LACKS,
                    "its Tensile directory " + tensile.path() + " lacks " + gpu.processor());
        } else if (tensile != null
                && Fit.ofAlternatives(alternatives, gpu, table).damaged()) {
            add.accept(Obstacle.Cause.DAMAGED, "code for " + gpu.processor() + " in " + tensile.path() + " is damaged");
        } else if (fit.damaged()) {
            add.accept(Obstacle.Cause.DAMAGED, "its code for " + gpu.processor() + " is damaged");
        }
        return new Offer(fit, obstacles);
    }

    private String builtFor() {
        if (builtFor == null) {
            builtFor = "built for " + Words.spaced(GpuFile.targets(code()));
        }
        return builtFor;
    }
}
