package org.rocmaudit.internal.report;

import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.rocmaudit.internal.check.Rules;
import org.rocmaudit.internal.isa.GpuTarget;
import org.rocmaudit.internal.isa.TargetLists;
import org.rocmaudit.internal.isa.TargetTable;
import org.rocmaudit.internal.judge.verdict.KernelSource;
import org.rocmaudit.internal.read.deb.DebianVersion;
import org.rocmaudit.internal.report.json.ArchiveReport;
import org.rocmaudit.internal.report.json.FindingReport;
import org.rocmaudit.internal.report.json.SubjectReport;
import org.rocmaudit.internal.text.Words;

/** Orders the source packages that lack an expected target, build dependencies first, as wanna-build lines. */
final class RebuildPlan {
    /** A line goes into a command mail, so nothing from a package may add a word or a line to it. */
    private static final Pattern SAFE_WORD = Pattern.compile("[A-Za-z0-9][A-Za-z0-9.+:~/-]*");

    private final List<SubjectReport> subjects;
    private final String suite;
    private final List<String> expected;
    private final List<ArchiveReport.SourceRebuild> plan = new ArrayList<>();

    private RebuildPlan(List<SubjectReport> subjects, String suite, List<String> expected) {
        this.expected = expected;
        this.subjects = subjects;
        this.suite = suite;
    }

    static List<ArchiveReport.SourceRebuild> of(List<SubjectReport> subjects, String suite, List<String> expected) {
        Map<String, List<SubjectReport>> bySource = new TreeMap<>();
        Map<String, Set<String>> needs = new HashMap<>();
        for (SubjectReport subject : subjects) {
            SubjectReport.Debian debian = subject.debian();
            if (debian != null && !lacking(subject).isEmpty()) {
                bySource.computeIfAbsent(debian.source(), source -> new ArrayList<>())
                        .add(subject);
                needs.computeIfAbsent(debian.source(), source -> new HashSet<>())
                        .addAll(
                                debian.build() == null
                                        ? debian.sourcesNeeded()
                                        : debian.build().dependencies().stream()
                                                .map(SubjectReport.BuildDependency::source)
                                                .toList());
            }
        }
        RebuildPlan rebuilds = new RebuildPlan(subjects, suite, expected);
        while (!bySource.isEmpty()) {
            // In a cycle nothing is free of waiting, and the one that waits for the fewest goes first.
            String next = Collections.min(
                    bySource.keySet(),
                    Comparator.comparingLong(source -> needs.getOrDefault(source, Set.of()).stream()
                            .filter(other -> !other.equals(source) && bySource.containsKey(other))
                            .count()));
            List<SubjectReport> binaries = Objects.requireNonNull(bySource.remove(next));
            rebuilds.add(
                    next,
                    binaries,
                    needs.getOrDefault(next, Set.of()).stream()
                            .filter(bySource::containsKey)
                            .sorted()
                            .toList());
        }
        return rebuilds.plan;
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
                .anyMatch(finding -> finding.rule().equals(Rules.EXPECTED_TARGET_MISSING)
                        && GpuTarget.parse(target).stream()
                                .flatMap(each -> TargetTable.bundled().gpusOf(each).stream())
                                .anyMatch(gpu -> finding.matter().targets().contains(gpu.toString())));
    }

    private static SubjectReport.Debian debian(SubjectReport subject) {
        return Objects.requireNonNull(subject.debian());
    }

    /** {@code rebuiltLater} is what it builds against and cannot wait for, as that waits for it in turn. */
    private void add(String source, List<SubjectReport> binaries, List<String> rebuiltLater) {
        SubjectReport.Debian newest = binaries.stream()
                .map(RebuildPlan::debian)
                .max(Comparator.comparing(SubjectReport.Debian::sourceVersion, DebianVersion::compare))
                .orElseThrow();
        List<String> architectures = binaries.stream()
                .map(SubjectReport::architecture)
                .distinct()
                .sorted()
                .toList();
        List<String> targets = binaries.stream()
                .flatMap(each -> lacking(each).stream())
                .distinct()
                .sorted(GpuTarget.NAME_ORDER)
                .toList();
        List<String> buildable =
                architectures.stream().filter(name -> !name.equals("all")).toList();
        String whyUpload = null;
        if (architectures.contains("all")) {
            whyUpload = "a binNMU does not rebuild Architecture: all";
        } else if (newest.build() != null && !newest.build().followsTargetList()) {
            whyUpload = "it does not take its targets from pkg-rocm-tools";
        } else if (binaries.stream().anyMatch(this::hasListOfItsOwn)) {
            whyUpload = "it lacks targets that the suite lists already, and has others, so it keeps a list of its own";
        } else if (!Stream.of(List.of(source, newest.sourceVersion(), suite), buildable, targets)
                .flatMap(List::stream)
                .allMatch(RebuildPlan::isSafe)) {
            whyUpload = "its name or version is not valid";
        }
        String versioned = source + "_" + newest.sourceVersion();
        plan.add(new ArchiveReport.SourceRebuild(
                source,
                newest.sourceVersion(),
                architectures,
                binaries.stream().map(SubjectReport::name).distinct().toList(),
                targets,
                whyUpload != null
                        ? null
                        : line(
                                "nmu",
                                versioned,
                                isMultiArchSame(source) ? "ANY" : Words.spaced(buildable),
                                "Rebuild for " + Words.spaced(targets)),
                whyUpload != null
                        ? List.of()
                        : buildable.stream()
                                .flatMap(architecture -> depWait(versioned, architecture, binaries).stream())
                                .toList(),
                whyUpload,
                newest.build() != null,
                whyUpload == null ? note(binaries, rebuiltLater) : null));
    }

    private static @Nullable String note(List<SubjectReport> binaries, List<String> rebuiltLater) {
        if (!rebuiltLater.isEmpty()) {
            return "it is in a cycle with " + Words.spaced(rebuiltLater) + ", and may need a second binNMU afterwards";
        }
        return binaries.stream()
                        .allMatch(binary -> binary.wasRead() && binary.code().kernels() != KernelSource.OWN)
                ? "it has no kernels of its own; the binNMU only renews its field"
                : null;
    }

    /** "rocm-target-arch --reduce" may drop targets, but never adds one. */
    private boolean hasListOfItsOwn(SubjectReport binary) {
        List<String> listed = TargetLists.find(suite).orElse(List.of()).stream()
                .map(GpuTarget::processor)
                .toList();
        return lacking(binary).stream().anyMatch(listed::contains)
                && binary.built().stream().anyMatch(target -> !listed.contains(target) && !expected.contains(target));
    }

    private static boolean isSafe(String word) {
        return SAFE_WORD.matcher(word).matches();
    }

    /** Such packages can be installed together only while every architecture has the same version. */
    private boolean isMultiArchSame(String source) {
        return subjects.stream()
                .flatMap(subject -> Stream.ofNullable(subject.debian()))
                .anyMatch(debian ->
                        debian.source().equals(source) && debian.multiArch().equals("same"));
    }

    /** wanna-build ignores the order of lines. Any later version will do, whether from a binNMU or an upload. */
    private Optional<String> depWait(String versioned, String architecture, List<SubjectReport> binaries) {
        String awaited = binaries.stream()
                .filter(binary -> binary.architecture().equals(architecture))
                .flatMap(binary -> Stream.ofNullable(debian(binary).build()))
                .flatMap(build -> build.dependencies().stream())
                .filter(needed -> isSafe(needed.name()) && isSafe(needed.version()))
                .filter(needed -> plan.stream()
                        .anyMatch(earlier -> earlier.source().equals(needed.source())
                                && earlier.architectures().contains(architecture)))
                .map(needed -> needed.name() + " (>> " + needed.version() + ")")
                .distinct()
                .collect(Collectors.joining(", "));
        return awaited.isEmpty() ? Optional.empty() : Optional.of(line("dw", versioned, architecture, awaited));
    }

    private String line(String action, String versioned, String architectures, String message) {
        return action + " " + versioned + " . " + architectures + " . " + suite + " . -m \"" + message + "\"";
    }
}
