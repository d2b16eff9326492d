package org.rocmaudit.internal.archive.transition;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.rocmaudit.internal.audit.report.ArchiveReport;
import org.rocmaudit.internal.audit.report.OverlayReport;
import org.rocmaudit.internal.audit.report.SubjectReport;
import org.rocmaudit.internal.audit.report.SuiteTargets;
import org.rocmaudit.internal.audit.view.Matrix;
import org.rocmaudit.internal.input.deb.SourcePackage;
import org.rocmaudit.internal.model.target.GpuTarget;
import org.rocmaudit.internal.model.target.RuntimePart;
import org.rocmaudit.internal.model.text.Words;

/** Orders the uploads and binNMUs that a transition needs, and words the binNMUs as wanna-build lines. */
public final class RebuildPlan {
    /** A line goes into a command mail, so nothing from a package may add a word or a line to it. */
    private static final Pattern SAFE_WORD = Pattern.compile("[A-Za-z0-9][A-Za-z0-9.+:~/-]*");

    private final ArchiveReport archive;
    private final SortedMap<String, StaleSource> stale;
    private final Map<String, ArchiveReport.SourceRebuild> plan = new LinkedHashMap<>();

    private RebuildPlan(ArchiveReport archive, SortedMap<String, StaleSource> stale) {
        this.archive = archive;
        this.stale = stale;
    }

    public static List<ArchiveReport.SourceRebuild> of(List<SubjectReport> subjects, ArchiveReport archive) {
        RebuildPlan rebuilds = new RebuildPlan(archive, StaleSource.among(subjects, archive));
        rebuilds.addRuntimes();
        rebuilds.addTargetList();
        rebuilds.stale.keySet().removeAll(rebuilds.plan.keySet());
        DependencyOrder.of(
                        rebuilds.stale.keySet(),
                        name -> requireNonNull(rebuilds.stale.get(name)).needs())
                .forEach(name -> rebuilds.add(requireNonNull(rebuilds.stale.get(name))));
        return List.copyOf(rebuilds.plan.values());
    }

    /** Code for a GPU is of no use while the runtime refuses that GPU. HIP builds against ROCr, so that comes first. */
    private void addRuntimes() {
        archive.outlook().refusals().stream()
                .sorted(Comparator.comparing((ArchiveReport.Refusal refusal) -> refusal.part() == RuntimePart.HIP)
                        .thenComparing(ArchiveReport.Refusal::source))
                .forEach(refusal -> addUpload(
                        refusal.source(),
                        refusal.version(),
                        refusal.gpus(),
                        refusal.runtime() + " does not support " + Words.spaced(refusal.gpus())));
    }

    private void addTargetList() {
        SuiteTargets list = archive.index().targetList();
        List<String> wanted = stale.values().stream()
                .filter(source -> source.whyUpload() == null)
                .flatMap(this::unlisted)
                .distinct()
                .sorted(GpuTarget.NAME_ORDER)
                .toList();
        if (list != null && !wanted.isEmpty()) {
            addUpload(
                    SourcePackage.TARGET_SOURCE,
                    list.version(),
                    wanted,
                    "its list for " + archive.suiteName() + " has to grow");
        }
    }

    private Stream<String> unlisted(StaleSource source) {
        SuiteTargets list = archive.index().targetList();
        return source.targets().stream()
                .filter(target -> list != null
                        && !Matrix.processors(list.targets().stream().map(GpuTarget::processorOf))
                                .toList()
                                .containsAll(Matrix.processors(Stream.of(GpuTarget.processorOf(target)))
                                        .toList()));
    }

    private void addUpload(String source, String version, List<String> targets, String why) {
        plan.putIfAbsent(
                source,
                new ArchiveReport.SourceRebuild(
                        source, version, List.of(), List.of(), targets, null, List.of(), why, true, null, List.of()));
    }

    private void add(StaleSource source) {
        List<String> architectures = List.copyOf(source.architectures().keySet());
        boolean safe = Stream.of(
                        List.of(source.name(), source.version(), archive.suiteName()),
                        architectures,
                        source.targets(),
                        source.replaced())
                .flatMap(List::stream)
                .allMatch(RebuildPlan::isSafe);
        String whyUpload = source.whyUpload() != null || safe ? source.whyUpload() : "its name or version is not valid";
        boolean binary = whyUpload == null;
        plan.put(
                source.name(),
                new ArchiveReport.SourceRebuild(
                        source.name(),
                        source.version(),
                        architectures,
                        source.packages(),
                        source.targets(),
                        // Multi-Arch: same packages can be installed together only while every architecture has the
                        // same version.
                        binary
                                ? line(
                                        "nmu",
                                        source,
                                        source.multiArchSame() ? "ANY" : Words.spaced(architectures),
                                        purpose(source))
                                : null,
                        binary ? depWaits(source) : List.of(),
                        whyUpload,
                        source.known(),
                        binary ? note(source) : null,
                        source.replaced()));
    }

    private String purpose(StaleSource source) {
        List<String> successors = Stream.ofNullable(archive.overlay())
                .flatMap(overlay -> overlay.removals().stream())
                .filter(removal -> source.replaced().contains(removal.name()))
                .flatMap(removal -> Stream.ofNullable(removal.successor()))
                .filter(RebuildPlan::isSafe)
                .distinct()
                .toList();
        String libraries = successors.isEmpty()
                ? " to renew its dependency on " + Words.spaced(source.replaced())
                : " against " + Words.spaced(successors);
        return "Rebuild" + (source.replaced().isEmpty() ? "" : libraries)
                + (source.targets().isEmpty() ? "" : " for " + Words.spaced(source.targets()));
    }

    private @Nullable String note(StaleSource source) {
        List<String> later = source.needs().stream()
                .filter(other -> !other.equals(source.name()) && stale.containsKey(other) && !plan.containsKey(other))
                .sorted()
                .toList();
        List<String> behind = Optional.ofNullable(archive.overlay())
                .flatMap(overlay -> overlay.dependent(source.name()))
                .map(OverlayReport.Dependent::outOfDateOn)
                .orElse(List.of());
        if (!behind.isEmpty()) {
            return "on " + Words.spaced(behind) + " this version has yet to be built";
        }
        if (!later.isEmpty()) {
            return "it is in a cycle with " + Words.spaced(later) + ", and may need a second binNMU afterwards";
        }
        return source.onlyRenewsField() ? "it has no kernels of its own; the binNMU only renews its field" : null;
    }

    private static boolean isSafe(String word) {
        return SAFE_WORD.matcher(word).matches();
    }

    /** wanna-build ignores the order of lines. Architectures that wait for the same share one. */
    private List<String> depWaits(StaleSource source) {
        Map<String, List<String>> byAwaited = new LinkedHashMap<>();
        source.architectures().forEach((architecture, needed) -> {
            Stream<String> ofList = Stream.ofNullable(archive.index().targetList())
                    .filter(list ->
                            isSafe(list.version()) && unlisted(source).findAny().isPresent())
                    .map(list -> SourcePackage.TARGET_SOURCE + " (>> " + list.version() + ")");
            String awaited = Stream.concat(
                            needed.stream().flatMap(each -> awaited(each, architecture).stream()), ofList)
                    .collect(Collectors.joining(", "));
            if (!awaited.isEmpty()) {
                byAwaited.computeIfAbsent(awaited, any -> new ArrayList<>()).add(architecture);
            }
        });
        return byAwaited.entrySet().stream()
                .map(each -> line("dw", source, Words.spaced(each.getValue()), each.getKey()))
                .toList();
    }

    /** For an earlier step any later version will do, whether from a binNMU or an upload. */
    private Optional<String> awaited(SubjectReport.BuildDependency needed, String architecture) {
        ArchiveReport.SourceRebuild earlier = plan.get(needed.source());
        OverlayReport overlay = archive.overlay();
        String relation = null;
        if (earlier != null && (earlier.nmu() == null || earlier.architectures().contains(architecture))) {
            relation = ">>";
        } else if (overlay != null && overlay.isUploaded(needed.source())) {
            relation = ">=";
        }
        return Optional.ofNullable(relation)
                .filter(any -> isSafe(needed.name()) && isSafe(needed.version()))
                .map(sign -> needed.name() + " (" + sign + " " + needed.version() + ")");
    }

    private String line(String action, StaleSource source, String architectures, String message) {
        return action + " " + source.name() + "_" + source.version() + " . " + architectures + " . "
                + archive.suiteName() + " . -m \"" + message + "\"";
    }
}
