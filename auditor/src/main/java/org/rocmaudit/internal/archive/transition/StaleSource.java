package org.rocmaudit.internal.archive.transition;

import static java.util.Objects.requireNonNull;

import java.util.Collections;
import java.util.Comparator;
import java.util.HashSet;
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
import org.rocmaudit.internal.audit.report.OverlayReport;
import org.rocmaudit.internal.audit.report.SubjectReport;
import org.rocmaudit.internal.audit.report.SuiteTargets;
import org.rocmaudit.internal.input.deb.DebianVersion;
import org.rocmaudit.internal.judge.verdict.KernelSource;
import org.rocmaudit.internal.model.finding.RuleIds;
import org.rocmaudit.internal.model.target.GpuTarget;
import org.rocmaudit.internal.model.target.TargetLists;
import org.rocmaudit.internal.model.target.TargetTable;

/**
 * A source package that has to be built again, for more targets or against an overlay's libraries.
 *
 * @param architectures each on which that is so, with what a build there needs
 * @param needs the source packages that it builds against
 * @param whyUpload why a binNMU cannot do it
 */
record StaleSource(
        String name,
        String version,
        SortedMap<String, List<SubjectReport.BuildDependency>> architectures,
        Set<String> needs,
        List<String> packages,
        List<String> targets,
        List<String> replaced,
        boolean multiArchSame,
        boolean known,
        @Nullable String whyUpload,
        boolean onlyRenewsField) {

    StaleSource {
        whyUpload = whyUpload == null && architectures.containsKey("all")
                ? "a binNMU does not rebuild Architecture: all"
                : whyUpload;
    }

    static SortedMap<String, StaleSource> among(List<SubjectReport> subjects, ArchiveReport archive) {
        List<String> usual = usualTargets(subjects);
        SortedMap<String, StaleSource> stale = new TreeMap<>();
        subjects.stream()
                .filter(subject -> subject.debian() != null && debian(subject).droppedBy() == null)
                .collect(Collectors.groupingBy(subject -> debian(subject).source()))
                .forEach((source, binaries) ->
                        lackingTargets(binaries, usual, archive).ifPresent(found -> stale.put(source, found)));
        Stream.ofNullable(archive.overlay())
                .flatMap(overlay -> overlay.dependents().stream())
                .forEach(dependent -> stale.merge(dependent.source(), of(dependent), StaleSource::and));
        return stale;
    }

    private static StaleSource of(OverlayReport.Dependent dependent) {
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

    /** One build does both. */
    private StaleSource and(StaleSource dependent) {
        SortedMap<String, List<SubjectReport.BuildDependency>> all = new TreeMap<>(architectures);
        all.putAll(dependent.architectures);
        return new StaleSource(
                name,
                dependent.version,
                all,
                Stream.concat(needs.stream(), dependent.needs.stream()).collect(Collectors.toSet()),
                Stream.concat(packages.stream(), dependent.packages.stream())
                        .distinct()
                        .toList(),
                targets,
                dependent.replaced,
                multiArchSame || dependent.multiArchSame,
                dependent.known,
                dependent.whyUpload == null ? whyUpload : dependent.whyUpload,
                false);
    }

    private static Optional<StaleSource> lackingTargets(
            List<SubjectReport> ofSource, List<String> usual, ArchiveReport archive) {
        List<SubjectReport> binaries =
                ofSource.stream().filter(binary -> !lacking(binary).isEmpty()).toList();
        if (binaries.isEmpty()) {
            return Optional.empty();
        }
        SubjectReport.Debian newest = Collections.max(
                binaries.stream().map(StaleSource::debian).toList(),
                Comparator.comparing(SubjectReport.Debian::sourceVersion, DebianVersion::compare));
        SortedMap<String, List<SubjectReport.BuildDependency>> architectures = new TreeMap<>();
        Set<String> needs = new HashSet<>();
        for (SubjectReport binary : binaries) {
            SubjectReport.Build build = debian(binary).build();
            architectures.put(binary.architecture(), build == null ? List.of() : build.dependencies());
            architectures.putAll(build == null ? Map.of() : build.otherArchitectures());
            needs.addAll(
                    build == null
                            ? debian(binary).sourcesNeeded()
                            : build.dependencies().stream()
                                    .map(SubjectReport.BuildDependency::source)
                                    .toList());
        }
        return Optional.of(new StaleSource(
                newest.source(),
                newest.sourceVersion(),
                architectures,
                needs,
                binaries.stream().map(SubjectReport::name).distinct().toList(),
                binaries.stream()
                        .flatMap(each -> lacking(each).stream())
                        .distinct()
                        .sorted(GpuTarget.NAME_ORDER)
                        .toList(),
                List.of(),
                ofSource.stream().anyMatch(binary -> debian(binary).multiArch().equals("same")),
                newest.build() != null,
                whyUpload(newest, binaries, usual, archive),
                binaries.stream()
                        .allMatch(binary -> binary.wasRead() && binary.code().kernels() != KernelSource.OWN)));
    }

    private static @Nullable String whyUpload(
            SubjectReport.Debian source, List<SubjectReport> binaries, List<String> usual, ArchiveReport archive) {
        OverlayReport overlay = archive.overlay();
        if (overlay != null && overlay.isUploaded(source.source())) {
            return "its build in " + overlay.suite() + " falls short too";
        }
        if (source.build() != null && !source.build().followsTargetList()) {
            return "it does not take its targets from pkg-rocm-tools";
        }
        return binaries.stream().anyMatch(binary -> hasListOfItsOwn(binary, usual, archive))
                ? "it keeps a list of targets of its own"
                : null;
    }

    /** "rocm-target-arch --reduce" only drops targets, and a source that adds some to the list keeps the rest. */
    private static boolean hasListOfItsOwn(SubjectReport binary, List<String> usual, ArchiveReport archive) {
        SuiteTargets read = archive.index().targetList();
        List<String> listed = (read != null
                        ? read.targets().stream()
                        : TargetLists.find(archive.suiteName()).orElse(List.of()).stream()
                                .map(GpuTarget::toString))
                .map(GpuTarget::processorOf)
                .toList();
        List<String> own = UsualTargets.targetsOf(binary);
        return own.stream().anyMatch(target -> !listed.contains(target) && !usual.contains(target))
                && !own.containsAll(listed);
    }

    /** What the list of pkg-rocm-tools held when the suite was built. One source alone may just have a list of its own. */
    private static List<String> usualTargets(List<SubjectReport> subjects) {
        UsualTargets usual = UsualTargets.among(
                subjects.stream().filter(StaleSource::followsTargetList).toList());
        return usual.sourceCount() > 1 ? usual.targets() : List.of();
    }

    private static boolean followsTargetList(SubjectReport subject) {
        SubjectReport.Debian debian = subject.debian();
        return debian != null && debian.build() != null && debian.build().followsTargetList();
    }

    /** A target whose absence is overridden is left out on purpose. */
    private static List<String> lacking(SubjectReport subject) {
        return subject.code().lacking().stream()
                .filter(target ->
                        !names(subject.triaged().overridden(), target) || names(subject.findingsWithKnown(), target))
                .toList();
    }

    private static boolean names(List<FindingReport> findings, String target) {
        return findings.stream()
                .anyMatch(finding -> finding.rule().equals(RuleIds.EXPECTED_TARGET_MISSING)
                        && GpuTarget.parse(target).stream()
                                .flatMap(each -> TargetTable.bundled().gpusOf(each).stream())
                                .anyMatch(gpu -> finding.data().targets().contains(gpu.toString())));
    }

    private static SubjectReport.Debian debian(SubjectReport subject) {
        return requireNonNull(subject.debian());
    }
}
