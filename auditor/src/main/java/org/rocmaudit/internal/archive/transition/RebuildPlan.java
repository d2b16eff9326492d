package org.rocmaudit.internal.archive.transition;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.SortedMap;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.rocmaudit.internal.audit.report.ArchiveReport;
import org.rocmaudit.internal.audit.report.OverlayReport;
import org.rocmaudit.internal.audit.report.SubjectReport;
import org.rocmaudit.internal.audit.report.SuiteTargets;
import org.rocmaudit.internal.input.deb.SourcePackage;
import org.rocmaudit.internal.model.target.GpuTarget;
import org.rocmaudit.internal.model.target.RuntimePart;
import org.rocmaudit.internal.model.text.Words;

/** Orders the uploads and binNMUs that a transition needs, and words the binNMUs as wanna-build lines. */
public final class RebuildPlan {
    /** wanna-build takes the lines as commands, so no text from a package may add a word or a line to them. */
    private static final Pattern SAFE_WORD = Pattern.compile("[A-Za-z0-9][A-Za-z0-9.+:~/-]*");

    private final ArchiveReport archive;
    private final SortedMap<String, StaleSource> stale;
    private final Map<String, ArchiveReport.SourceRebuild> plan = new LinkedHashMap<>();

    private RebuildPlan(ArchiveReport archive, SortedMap<String, StaleSource> stale) {
        this.archive = archive;
        this.stale = stale;
    }

    public static List<ArchiveReport.SourceRebuild> of(List<SubjectReport> subjects, ArchiveReport archive) {
        return new RebuildPlan(archive, StaleSource.among(subjects, archive)).steps();
    }

    private List<ArchiveReport.SourceRebuild> steps() {
        addRuntimeUploads();
        addTargetListUpload();
        stale.keySet().removeAll(plan.keySet());
        for (String name : DependencyOrder.of(
                stale.keySet(), source -> requireNonNull(stale.get(source)).buildsAgainst())) {
            addRebuild(requireNonNull(stale.get(name)));
        }
        return List.copyOf(plan.values());
    }

    /** Code for a GPU is of no use while the runtime refuses that GPU. ROCr comes first, as HIP builds against it. */
    private void addRuntimeUploads() {
        List<ArchiveReport.Refusal> refusals = new ArrayList<>(archive.outlook().refusals());
        refusals.sort(Comparator.comparing((ArchiveReport.Refusal refusal) -> refusal.part() == RuntimePart.HIP)
                .thenComparing(ArchiveReport.Refusal::source));
        for (ArchiveReport.Refusal refusal : refusals) {
            String why = refusal.runtime() + " does not support " + Words.spaced(refusal.gpus());
            addUpload(refusal.source(), refusal.version(), refusal.gpus(), why);
        }
    }

    /** A binNMU takes its targets from pkg-rocm-tools, which must therefore list the new ones first. */
    private void addTargetListUpload() {
        SuiteTargets list = archive.index().targetList();
        if (list == null) {
            return;
        }
        List<String> wanted = stale.values().stream()
                .filter(source -> source.whyUpload() == null)
                .flatMap(source -> UsualTargets.unlisted(source.targets(), list).stream())
                .distinct()
                .sorted(GpuTarget.NAME_ORDER)
                .toList();
        if (!wanted.isEmpty()) {
            addUpload(
                    SourcePackage.TARGET_SOURCE,
                    list.version(),
                    wanted,
                    "its list for " + archive.suiteName() + " has to grow");
        }
    }

    private void addUpload(String source, String version, List<String> targets, String why) {
        plan.putIfAbsent(
                source,
                new ArchiveReport.SourceRebuild(
                        source, version, List.of(), List.of(), targets, null, List.of(), why, true, null, List.of()));
    }

    private void addRebuild(StaleSource source) {
        String whyUpload = source.whyUpload();
        if (whyUpload == null && !hasOnlySafeWords(source)) {
            whyUpload = "its name or version is not valid";
        }
        boolean isBinNmu = whyUpload == null;
        plan.put(
                source.name(),
                new ArchiveReport.SourceRebuild(
                        source.name(),
                        source.version(),
                        List.copyOf(source.architectures().keySet()),
                        source.packages(),
                        source.targets(),
                        isBinNmu ? nmuLine(source) : null,
                        isBinNmu ? depWaitLines(source) : List.of(),
                        whyUpload,
                        source.inSourcesIndex(),
                        isBinNmu ? note(source) : null,
                        source.replaced()));
    }

    private boolean hasOnlySafeWords(StaleSource source) {
        List<String> words = new ArrayList<>(List.of(source.name(), source.version(), archive.suiteName()));
        words.addAll(source.architectures().keySet());
        words.addAll(source.targets());
        words.addAll(source.replaced());
        return words.stream().allMatch(RebuildPlan::isSafe);
    }

    private static boolean isSafe(String word) {
        return SAFE_WORD.matcher(word).matches();
    }

    private String nmuLine(StaleSource source) {
        String changelog = "Rebuild";
        if (!source.replaced().isEmpty()) {
            List<String> successors = successors(source.replaced());
            changelog += successors.isEmpty()
                    ? " to renew its dependency on " + Words.spaced(source.replaced())
                    : " against " + Words.spaced(successors);
        }
        if (!source.targets().isEmpty()) {
            changelog += " for " + Words.spaced(source.targets());
        }
        // Multi-Arch: same packages can be installed together only while every architecture has the same version.
        String architectures = source.multiArchSame()
                ? "ANY"
                : Words.spaced(source.architectures().keySet());
        return line("nmu", source, architectures, changelog);
    }

    /** Only an overlay replaces packages. */
    private List<String> successors(List<String> replaced) {
        return requireNonNull(archive.overlay()).removals().stream()
                .filter(removal -> replaced.contains(removal.name()))
                .map(OverlayReport.Removal::successor)
                .filter(Objects::nonNull)
                .filter(RebuildPlan::isSafe)
                .distinct()
                .toList();
    }

    /** What the sender of the binNMU should know, if anything. */
    private @Nullable String note(StaleSource source) {
        OverlayReport overlay = archive.overlay();
        OverlayReport.Dependent dependent =
                overlay == null ? null : overlay.dependent(source.name()).orElse(null);
        if (dependent != null && !dependent.outOfDateOn().isEmpty()) {
            return "on " + Words.spaced(dependent.outOfDateOn()) + " this version has yet to be built";
        }
        List<String> rebuiltLater = source.buildsAgainst().stream()
                .filter(other -> !other.equals(source.name()) && stale.containsKey(other) && !plan.containsKey(other))
                .sorted()
                .toList();
        if (!rebuiltLater.isEmpty()) {
            return "it is in a cycle with " + Words.spaced(rebuiltLater) + ", and may need a second binNMU afterwards";
        }
        return source.onlyRenewsField() ? "it has no kernels of its own; the binNMU only renews its field" : null;
    }

    /**
     * wanna-build ignores the order of lines, so a "dw" line holds the binNMU back until the earlier steps are built.
     * Architectures that wait for the same packages share a line.
     */
    private List<String> depWaitLines(StaleSource source) {
        SuiteTargets list = archive.index().targetList();
        Map<String, List<String>> architecturesByWait = new LinkedHashMap<>();
        for (Map.Entry<String, List<SubjectReport.BuildDependency>> build :
                source.architectures().entrySet()) {
            String architecture = build.getKey();
            List<String> relations = new ArrayList<>();
            build.getValue()
                    .forEach(dependency -> waitFor(dependency, architecture).ifPresent(relations::add));
            if (list != null
                    && isSafe(list.version())
                    && !UsualTargets.unlisted(source.targets(), list).isEmpty()) {
                relations.add(SourcePackage.TARGET_SOURCE + " (>> " + list.version() + ")");
            }
            if (!relations.isEmpty()) {
                architecturesByWait
                        .computeIfAbsent(String.join(", ", relations), any -> new ArrayList<>())
                        .add(architecture);
            }
        }
        return architecturesByWait.entrySet().stream()
                .map(wait -> line("dw", source, Words.spaced(wait.getValue()), wait.getKey()))
                .toList();
    }

    /** The relation that holds once the plan has renewed this build dependency; empty if the plan leaves it alone. */
    private Optional<String> waitFor(SubjectReport.BuildDependency dependency, String architecture) {
        if (!isSafe(dependency.name()) || !isSafe(dependency.version())) {
            return Optional.empty();
        }
        ArchiveReport.SourceRebuild earlier = plan.get(dependency.source());
        if (earlier != null && (earlier.nmu() == null || earlier.architectures().contains(architecture))) {
            // Any later version will do, whether it comes from a binNMU or an upload.
            return Optional.of(dependency.name() + " (>> " + dependency.version() + ")");
        }
        OverlayReport overlay = archive.overlay();
        if (overlay != null && overlay.isUploaded(dependency.source())) {
            return Optional.of(dependency.name() + " (>= " + dependency.version() + ")");
        }
        return Optional.empty();
    }

    private String line(String action, StaleSource source, String architectures, String message) {
        return action + " " + source.name() + "_" + source.version() + " . " + architectures + " . "
                + archive.suiteName() + " . -m \"" + message + "\"";
    }
}
