package org.rocmaudit.internal.archive.transition;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.rocmaudit.internal.audit.report.ArchiveReport;
import org.rocmaudit.internal.audit.report.FindingReport;
import org.rocmaudit.internal.audit.report.GpuAnswer;
import org.rocmaudit.internal.audit.report.OverlayReport;
import org.rocmaudit.internal.audit.report.SubjectReport;
import org.rocmaudit.internal.audit.report.SuiteTargets;
import org.rocmaudit.internal.input.deb.DebianVersion;
import org.rocmaudit.internal.model.facts.PosixPath;
import org.rocmaudit.internal.model.finding.RuleIds;
import org.rocmaudit.internal.model.result.Cause;
import org.rocmaudit.internal.model.result.KernelSource;
import org.rocmaudit.internal.model.target.GpuTarget;
import org.rocmaudit.internal.model.target.TargetLists;
import org.rocmaudit.internal.model.target.TargetTable;
import org.rocmaudit.internal.model.text.Words;

/**
 * A source package that has to be built again, for more targets or against an overlay's libraries.
 *
 * @param architectures those that need the build, each with its build dependencies from GPU sources
 * @param buildsAgainst the names of the source packages that it builds against
 * @param packages the binary packages that are stale
 * @param targets the expected targets that those packages lack
 * @param replaced the packages that it must stop depending on, as the overlay removes them or changes their version
 * @param inSourcesIndex whether a Sources index lists it; without one, its build dependencies are unknown
 * @param whyUpload why it needs a source upload; null if a binNMU will do
 * @param onlyRenewsField whether the packages have no kernels of their own, so that a build changes only their field
 */
record StaleSource(
        String name,
        String version,
        SortedMap<String, List<SubjectReport.BuildDependency>> architectures,
        Set<String> buildsAgainst,
        List<String> packages,
        List<String> targets,
        List<String> replaced,
        boolean multiArchSame,
        boolean inSourcesIndex,
        @Nullable String whyUpload,
        boolean onlyRenewsField) {

    StaleSource {
        if (whyUpload == null && architectures.containsKey("all")) {
            whyUpload = "a binNMU does not rebuild Architecture: all";
        }
    }

    /** Finds the stale sources of a run, by name. Cruft is left out, as no build renews it. */
    static SortedMap<String, StaleSource> among(List<SubjectReport> subjects, ArchiveReport archive) {
        List<String> usualTargets = usualTargets(subjects);
        Map<String, List<SubjectReport>> bySource = subjects.stream()
                .filter(subject -> subject.debian() != null && debian(subject).droppedBy() == null)
                .collect(Collectors.groupingBy(subject -> debian(subject).source()));
        SortedMap<String, StaleSource> stale = new TreeMap<>();
        bySource.forEach((source, binaries) ->
                forTargets(binaries, usualTargets, archive).ifPresent(found -> stale.put(source, found)));
        OverlayReport overlay = archive.overlay();
        if (overlay != null) {
            for (OverlayReport.Dependent dependent : overlay.dependents()) {
                stale.merge(dependent.source(), forOverlay(dependent), StaleSource::combinedWith);
            }
        }
        return stale;
    }

    private static StaleSource forOverlay(OverlayReport.Dependent dependent) {
        String broken = dependent.brokenAlready();
        return new StaleSource(
                dependent.source(),
                dependent.version(),
                new TreeMap<>(dependent.architectures()),
                dependent.architectures().values().stream()
                        .flatMap(List::stream)
                        .map(SubjectReport.BuildDependency::source)
                        .collect(Collectors.toSet()),
                dependent.packages(),
                List.of(),
                dependent.needs(),
                dependent.multiArchSame(),
                dependent.sourceKnown(),
                broken == null ? dependent.whyUpload() : "it is broken already: " + broken,
                false);
    }

    /** One build both adds this source's missing targets and moves it to the overlay's libraries. */
    private StaleSource combinedWith(StaleSource forOverlay) {
        SortedMap<String, List<SubjectReport.BuildDependency>> allArchitectures = new TreeMap<>(architectures);
        allArchitectures.putAll(forOverlay.architectures);
        return new StaleSource(
                name,
                forOverlay.version,
                allArchitectures,
                Stream.concat(buildsAgainst.stream(), forOverlay.buildsAgainst.stream())
                        .collect(Collectors.toSet()),
                Stream.concat(packages.stream(), forOverlay.packages.stream())
                        .distinct()
                        .toList(),
                targets,
                forOverlay.replaced,
                multiArchSame || forOverlay.multiArchSame,
                forOverlay.inSourcesIndex,
                forOverlay.whyUpload == null ? whyUpload : forOverlay.whyUpload,
                false);
    }

    /** Empty if none of the source's binary packages lacks an expected target. */
    private static Optional<StaleSource> forTargets(
            List<SubjectReport> binariesOfSource, List<String> usualTargets, ArchiveReport archive) {
        List<SubjectReport> stale = binariesOfSource.stream()
                .filter(binary -> !missingTargets(binary).isEmpty())
                .toList();
        if (stale.isEmpty()) {
            return Optional.empty();
        }
        SubjectReport.Debian newest = Collections.max(
                stale.stream().map(StaleSource::debian).toList(),
                Comparator.comparing(SubjectReport.Debian::sourceVersion, DebianVersion::compare));
        SortedMap<String, List<SubjectReport.BuildDependency>> architectures = new TreeMap<>();
        Set<String> buildsAgainst = new HashSet<>();
        for (SubjectReport binary : stale) {
            SubjectReport.Build build = debian(binary).build();
            if (build == null) {
                // Without a Sources index, the run-time dependencies stand in for the build dependencies.
                architectures.put(binary.architecture(), List.of());
                buildsAgainst.addAll(debian(binary).sourcesNeeded());
            } else {
                architectures.put(binary.architecture(), build.dependencies());
                architectures.putAll(build.otherArchitectures());
                build.dependencies().forEach(dependency -> buildsAgainst.add(dependency.source()));
            }
        }
        return Optional.of(new StaleSource(
                newest.source(),
                newest.sourceVersion(),
                architectures,
                buildsAgainst,
                stale.stream().map(SubjectReport::name).distinct().toList(),
                stale.stream()
                        .flatMap(binary -> missingTargets(binary).stream())
                        .distinct()
                        .sorted(GpuTarget.NAME_ORDER)
                        .toList(),
                List.of(),
                binariesOfSource.stream()
                        .anyMatch(binary -> debian(binary).multiArch().equals("same")),
                newest.build() != null,
                whyUpload(stale, whyListFallsShort(newest, stale, usualTargets, archive)),
                stale.stream()
                        .allMatch(binary -> binary.wasRead() && binary.code().kernels() != KernelSource.OWN)));
    }

    /** A target that was built, and is lacking all the same, has an obstacle that no list of targets removes. */
    private static @Nullable String whyUpload(List<SubjectReport> binaries, @Nullable String whyListFallsShort) {
        SortedMap<String, String> reasons = new TreeMap<>(GpuTarget.NAME_ORDER);
        for (SubjectReport binary : binaries) {
            for (String target : missingTargets(binary)) {
                Optional<String> obstacle = GpuAnswer.among(binary.verdicts().answers(), target)
                        .filter(answer -> binary.built().contains(target)
                                && answer.causes().stream().anyMatch(Cause::isMissingTarget))
                        .map(answer -> PosixPath.name(answer.path()) + ": " + answer.reason());
                if (obstacle.isPresent()) {
                    reasons.put(target, obstacle.get());
                } else if (whyListFallsShort != null) {
                    reasons.putIfAbsent(target, whyListFallsShort);
                }
            }
        }
        Map<String, List<String>> targets = new LinkedHashMap<>();
        reasons.forEach((target, reason) ->
                targets.computeIfAbsent(reason, any -> new ArrayList<>()).add(target));
        if (targets.keySet().stream().allMatch(reason -> reason.equals(whyListFallsShort))) {
            return whyListFallsShort;
        }
        return targets.entrySet().stream()
                .map(each -> "for " + Words.spaced(each.getValue()) + ", " + each.getKey())
                .collect(Collectors.joining("; "));
    }

    /** Why the source would not get more targets from pkg-rocm-tools; null if it would. */
    private static @Nullable String whyListFallsShort(
            SubjectReport.Debian source,
            List<SubjectReport> binaries,
            List<String> usualTargets,
            ArchiveReport archive) {
        OverlayReport overlay = archive.overlay();
        if (overlay != null && overlay.isUploaded(source.source())) {
            return "its build in " + overlay.suite() + " falls short too";
        }
        if (source.build() != null && !source.build().followsTargetList()) {
            return "it does not take its targets from pkg-rocm-tools";
        }
        List<String> listed = listedTargets(archive);
        return binaries.stream().anyMatch(binary -> hasListOfItsOwn(binary, listed, usualTargets))
                ? "it keeps a list of targets of its own"
                : null;
    }

    /**
     * Only a package that both adds to the suite's list and lacks part of it must have a list of its own. Lacking alone
     * may come from "rocm-target-arch --reduce", and a source that only adds targets still follows the list.
     */
    private static boolean hasListOfItsOwn(SubjectReport binary, List<String> listed, List<String> usualTargets) {
        List<String> own = UsualTargets.targetsOf(binary);
        boolean addsTargets =
                own.stream().anyMatch(target -> !listed.contains(target) && !usualTargets.contains(target));
        return addsTargets && !own.containsAll(listed);
    }

    /** The list of the suite's pkg-rocm-tools if that was read, or else our bundled copy. */
    private static List<String> listedTargets(ArchiveReport archive) {
        SuiteTargets ofSuite = archive.index().targetList();
        List<String> targets = ofSuite != null
                ? ofSuite.targets()
                : TargetLists.find(archive.suiteName()).orElse(List.of()).stream()
                        .map(GpuTarget::toString)
                        .toList();
        return targets.stream().map(GpuTarget::processorOf).toList();
    }

    /** What pkg-rocm-tools listed when the suite was built. One source alone proves nothing about that. */
    private static List<String> usualTargets(List<SubjectReport> subjects) {
        UsualTargets usual = UsualTargets.among(
                subjects.stream().filter(StaleSource::followsTargetList).toList());
        return usual.sourceCount() > 1 ? usual.targets() : List.of();
    }

    static boolean followsTargetList(SubjectReport subject) {
        SubjectReport.Debian debian = subject.debian();
        return debian != null && debian.build() != null && debian.build().followsTargetList();
    }

    /** A target whose absence is overridden was left out on purpose, and needs no build. */
    private static List<String> missingTargets(SubjectReport subject) {
        return subject.code().lacking().stream()
                .filter(target -> !reportMissing(subject.triaged().overridden(), target)
                        || reportMissing(subject.findingsWithKnown(), target))
                .toList();
    }

    /** Whether one of the findings is an expected-target-missing for a GPU of this target. */
    private static boolean reportMissing(List<FindingReport> findings, String target) {
        return findings.stream()
                .filter(finding -> finding.rule().equals(RuleIds.EXPECTED_TARGET_MISSING))
                .anyMatch(finding -> !Collections.disjoint(finding.data().targets(), gpusOf(target)));
    }

    private static List<String> gpusOf(String target) {
        return GpuTarget.parse(target).stream()
                .flatMap(parsed -> TargetTable.bundled().gpusOf(parsed).stream())
                .map(GpuTarget::toString)
                .toList();
    }

    private static SubjectReport.Debian debian(SubjectReport subject) {
        return requireNonNull(subject.debian());
    }
}
