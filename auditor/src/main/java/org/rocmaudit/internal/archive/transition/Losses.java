package org.rocmaudit.internal.archive.transition;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.rocmaudit.internal.audit.describe.Reasons;
import org.rocmaudit.internal.audit.report.OverlayReport;
import org.rocmaudit.internal.input.deb.Stanza;
import org.rocmaudit.internal.model.result.Cause;
import org.rocmaudit.internal.model.result.Obstacle;
import org.rocmaudit.internal.model.result.Result;

/** Says why a package stops running on a GPU, and whether the plan's rebuilds mend that. */
final class Losses {
    private final Overlay overlay;
    private final List<Lost> all = new ArrayList<>();

    /**
     * One package on one GPU.
     *
     * @param installed the package and its dependencies after the uploads; empty if it goes
     */
    private record Lost(
            String name, String architecture, String gpu, String why, Set<Cause> causes, List<Stanza> installed) {}

    Losses(Overlay overlay) {
        this.overlay = overlay;
    }

    /** {@code name} is the one that the GPU's owner has installed today. */
    void add(String name, List<String> gpus, Result after, List<Stanza> installed) {
        for (Result.OnGpu on : after.gpus()) {
            if (gpus.contains(on.gpu().processor())) {
                Set<Cause> causes = on.verdict().verdicts().stream()
                        .flatMap(verdict -> verdict.obstacles().stream())
                        .map(Obstacle::cause)
                        .filter(cause -> cause.answer().fails())
                        .collect(Collectors.toSet());
                String why = on.verdict().deciding().map(Reasons::of).orElse("it has no GPU code any more");
                all.add(new Lost(name, installed.get(0).architecture(), on.gpu().processor(), why, causes, installed));
            }
        }
    }

    void addGone(String name, String architecture, List<String> gpus) {
        String why = "it is no longer built, or no longer uses ROCm";
        gpus.forEach(gpu -> all.add(new Lost(name, architecture, gpu, why, Set.of(), List.of())));
    }

    /**
     * The GPUs that lose a package in the same way share an entry.
     *
     * @param dropped for a source, the GPUs that it was built for and that a new build would leave out
     */
    List<OverlayReport.Loss> report(Ports ports, Set<String> rebuilt, Map<String, Set<String>> dropped) {
        Map<OverlayReport.Loss, List<String>> gpus = new LinkedHashMap<>();
        all.sort(Comparator.comparing(Lost::name).thenComparing(Lost::architecture));
        for (Lost lost : all) {
            boolean onlyAwaitsRebuild = onlyAwaitsRebuild(lost, rebuilt);
            Optional<String> hindrance =
                    onlyAwaitsRebuild ? hindrance(lost, ports, rebuilt, dropped) : Optional.empty();
            String why = lost.why()
                    + hindrance
                            .map(reason -> "; a rebuild does not help: " + reason)
                            .orElse("");
            boolean mended = onlyAwaitsRebuild && hindrance.isEmpty();
            gpus.computeIfAbsent(
                            new OverlayReport.Loss(lost.name(), lost.architecture(), List.of(), mended, why),
                            any -> new ArrayList<>())
                    .add(lost.gpu());
        }
        List<OverlayReport.Loss> losses = new ArrayList<>();
        gpus.forEach((loss, sharing) -> losses.add(
                new OverlayReport.Loss(loss.name(), loss.architecture(), sharing, loss.mended(), loss.why())));
        return losses;
    }

    /** A rebuild links against the new libraries. It adds no code for a GPU, and no file that a package forgot. */
    private boolean onlyAwaitsRebuild(Lost lost, Set<String> rebuilt) {
        if (lost.causes().isEmpty() || !lost.causes().stream().allMatch(Cause::stopsLoading)) {
            return false;
        }
        return lost.causes().contains(Cause.DOES_NOT_LOAD)
                ? rebuilt.contains(lost.installed().get(0).sourceName())
                : lost.installed().stream().anyMatch(each -> rebuilt.contains(each.sourceName()) || overlay.goes(each));
    }

    /** The rebuild may be impossible, leave the GPU out, or lead to a new library that has itself lost the GPU. */
    private Optional<String> hindrance(Lost lost, Ports ports, Set<String> rebuilt, Map<String, Set<String>> dropped) {
        for (Stanza installed : lost.installed()) {
            String source = installed.sourceName();
            if (rebuilt.contains(source)
                    && dropped.getOrDefault(source, Set.of()).contains(lost.gpu())) {
                return Optional.of(source + " takes its targets from pkg-rocm-tools, which does not list it");
            }
            if (installed.equals(lost.installed().get(0)) || rebuilt.contains(source)) {
                Optional<String> blocked = ports.obstaclesOf(source)
                        .filter(obstacle -> obstacle.architecture().equals(installed.architecture()))
                        .filter(obstacle ->
                                obstacle.binary() == null || obstacle.binary().equals(installed.packageName()))
                        .map(PortOutlook.Obstacle::why)
                        .findFirst();
                if (blocked.isPresent()) {
                    return blocked;
                }
            }
        }
        Set<String> replaced = lost.installed().stream()
                .filter(overlay::goes)
                .map(Stanza::packageName)
                .collect(Collectors.toSet());
        return all.stream()
                .filter(other -> other.gpu().equals(lost.gpu()) && replaced.contains(other.name()))
                .map(other -> "what replaces " + other.name() + " does not run either")
                .findFirst();
    }
}
