package org.rocmaudit.internal.diff;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.rocmaudit.internal.audit.report.FindingReport;
import org.rocmaudit.internal.audit.report.TargetUsage;
import org.rocmaudit.internal.model.facts.PosixPath;
import org.rocmaudit.internal.model.target.GpuTarget;
import org.rocmaudit.internal.model.text.Words;
import org.rocmaudit.internal.output.RunStatus;
import org.rocmaudit.internal.output.text.FindingText;
import org.rocmaudit.internal.output.text.Lines;
import org.rocmaudit.internal.output.text.ResultLine;

/** The text of {@code diff}: only what changed, losses first, and then the result. */
public final class DiffText {
    private final Lines out;
    private final boolean hasOneSubject;

    private DiffText(Lines out, boolean hasOneSubject) {
        this.out = out;
        this.hasOneSubject = hasOneSubject;
    }

    public static String render(DiffReport diff, boolean colour) {
        List<DiffReport.Change> changed = diff.subjects().stream()
                .filter(DiffReport.Change::isChanged)
                .sorted(Comparator.comparing(change -> !change.loses()))
                .toList();
        DiffText text = new DiffText(new Lines(colour), diff.subjects().size() == 1);
        DiffReport.Slimmed slimmed = diff.slimmed();
        if (slimmed == null) {
            (text.hasOneSubject ? diff.subjects() : changed).forEach(text::change);
        } else {
            text.slimmed(slimmed, changed);
        }

        return text.out.toString();
    }

    /** The changes of all subjects as one, since package by package they would say the same each time. */
    private void slimmed(DiffReport.Slimmed copy, List<DiffReport.Change> changed) {
        out.add(copy.name() + " is a slimmed copy of " + copy.oldName());
        out.detail("runs on", copy.runsOn().isEmpty() ? "no GPU" : Words.spaced(copy.runsOn()));
        // A target that went with a removed file may be there still, in the files that were kept.
        List<String> lost = targetsIn(changed, DiffReport.Targets::lost).stream()
                .filter(target -> !copy.built().contains(target))
                .toList();
        List<String> stopped = targetsIn(changed, DiffReport.Targets::noLongerRunsOn);
        if (!lost.isEmpty()) {
            out.add("  ", Lines.Tone.BAD, "dropped", "    all code for " + Words.spaced(lost));
        }
        if (!lost.containsAll(stopped)) {
            out.add("  ", Lines.Tone.BAD, "no longer runs on", " " + Words.spaced(stopped));
        }
        list("now lacks kernels on", targetsIn(changed, DiffReport.Targets::lostKernels));
        out.detail("GPU code", Words.bytes(copy.oldCodeBytes()) + " -> " + Words.bytes(copy.codeBytes()));
        list("removed", copy.packagesRemoved());
        List<String> dropped = changed.stream()
                .flatMap(change -> change.libraries().librariesDropped().stream())
                .toList();
        listFirstFew("no longer ships", dropped);
        for (DiffReport.Change change : changed) {
            runtimes(change);
            list("no longer finds", change.libraries().librariesBroken());
            findings("new", change.name(), change.findings().findingsAdded());
        }
    }

    private static List<String> targetsIn(
            List<DiffReport.Change> changes, Function<DiffReport.Targets, List<String>> part) {
        return changes.stream()
                .flatMap(change -> part.apply(change.code()).stream())
                .distinct()
                .sorted(GpuTarget.NAME_ORDER)
                .toList();
    }

    /** The last line, for a run that has come to this status. */
    public static String result(DiffReport diff, RunStatus status, boolean colour) {
        boolean hasOneSubject = diff.subjects().size() == 1;
        List<DiffReport.Change> changed =
                diff.subjects().stream().filter(DiffReport.Change::isChanged).toList();
        List<String> losing = changed.stream()
                .filter(DiffReport.Change::loses)
                .map(DiffReport.Change::name)
                .toList();
        int added = 0;
        int gone = 0;
        for (DiffReport.Change change : changed) {
            added += change.findings().findingsAdded().size();
            gone += change.findings().findingsRemoved().size();
        }
        String counts = "; " + changed.size() + " of " + diff.subjects().size() + " packages or inputs changed";
        if (hasOneSubject || diff.slimmed() != null) {
            counts = changed.isEmpty() ? "; nothing changed" : "";
        }
        String findings = added + gone == 0 ? "" : "; " + Words.count(added, "new finding") + ", " + gone + " gone";
        String basis =
                diff.declaredOnly() ? "; only declared targets were compared, as one side is from --index-only" : "";
        String withoutLoss = status == RunStatus.PASSED ? "no target is lost" : "failed on new findings";
        String served = !losing.isEmpty() && changed.stream().allMatch(DiffText::stillRunsEverywhere)
                ? ", but generic or SPIR-V code still runs on those GPUs"
                : "";
        Lines out = new Lines(colour);
        ResultLine.write(
                out,
                Lines.Tone.of(status),
                losing.isEmpty() ? withoutLoss : "targets are lost",
                (hasOneSubject || losing.isEmpty() ? "" : " in " + Words.firstFew(losing))
                        + served
                        + counts
                        + findings
                        + basis);
        return out.toString();
    }

    private static boolean stillRunsEverywhere(DiffReport.Change change) {
        DiffReport.Targets code = change.code();
        return code.lostButServed().containsAll(code.lost())
                && code.noLongerRunsOn().isEmpty()
                && !code.kernelsGone();
    }

    private void change(DiffReport.Change change) {
        String oldVersion = requireNonNullElse(change.oldVersion(), "absent");
        String newVersion = requireNonNullElse(change.newVersion(), "absent");
        boolean isUnversioned = oldVersion.isEmpty() && newVersion.isEmpty();
        if (change.oldName() != null) {
            out.add((change.oldName() + " " + oldVersion).strip() + " -> " + change.name() + " " + newVersion);
        } else {
            out.add(change.name() + (isUnversioned ? "" : " " + oldVersion + " -> " + newVersion));
        }
        runtimes(change);
        DiffReport.Targets code = change.code();
        if (code.kernelsGone()) {
            out.add("  ", Lines.Tone.BAD, "its own kernels are gone", "");
        }
        if (!code.lost().isEmpty()) {
            String served = code.lostButServed().isEmpty()
                    ? ""
                    : " (it still runs there on generic or SPIR-V code: " + Words.spaced(code.lostButServed()) + ")";
            out.add("  ", Lines.Tone.BAD, "lost", "       " + Words.spaced(code.lost()) + served);
            filesByTargets(code.binaries(), DiffReport.BinaryChange::lost);
        }
        if (!code.lost().containsAll(code.noLongerRunsOn())) {
            out.add("  ", Lines.Tone.BAD, "no longer runs on", " " + Words.spaced(code.noLongerRunsOn()));
            filesByTargets(code.binaries(), DiffReport.BinaryChange::noLongerRunsOn);
        }
        list("now lacks kernels on", code.lostKernels());
        list("gained", code.gained());
        // A target that other files had all along is new only in some.
        if (code.targets().stream()
                .anyMatch(each ->
                        each.before() != null && code.gained().contains(GpuTarget.processorOf(each.target())))) {
            filesByTargets(code.binaries(), DiffReport.BinaryChange::gained);
        }
        list("now runs on", code.gained().containsAll(code.nowRunsOn()) ? List.of() : code.nowRunsOn());
        // For a subject that is new or gone, these lines would list all its code and libraries.
        if (change.oldVersion() != null && change.newVersion() != null) {
            usage(withChangedModesJoined(code.targets()).stream()
                    .filter(DiffReport.TargetChange::isNotable)
                    .toList());
            list("now needs", change.libraries().librariesAdded());
            list("no longer needs", change.libraries().librariesRemoved());
        }
        list("no longer finds", change.libraries().librariesBroken());
        listFirstFew("no longer ships", noLongerShipped(change));
        findings("new", change.name(), change.findings().findingsAdded());
        findings("gone", change.name(), change.findings().findingsRemoved());
    }

    private void runtimes(DiffReport.Change change) {
        for (DiffReport.RuntimeChange runtime : change.runtimes()) {
            out.detail(
                    runtime.name(),
                    String.join(" and ", runtime.before()) + " -> " + String.join(" and ", runtime.after()));
        }
    }

    /** The dropped libraries by name, and then the other removed files by path. */
    private static List<String> noLongerShipped(DiffReport.Change change) {
        List<String> libraries = change.libraries().librariesDropped();
        Stream<String> files = change.code().binaries().stream()
                .filter(binary -> binary.path() == null)
                .map(binary -> requireNonNull(binary.oldPath()))
                .filter(path -> libraries.stream().noneMatch(PosixPath.name(path)::startsWith));
        return Stream.concat(libraries.stream(), files).toList();
    }

    private void filesByTargets(
            List<DiffReport.BinaryChange> binaries, Function<DiffReport.BinaryChange, List<String>> targets) {
        Map<List<String>, List<String>> pathsByTargets = new LinkedHashMap<>();
        for (DiffReport.BinaryChange binary : binaries) {
            if (!targets.apply(binary).isEmpty()) {
                pathsByTargets
                        .computeIfAbsent(targets.apply(binary), key -> new ArrayList<>())
                        .add(requireNonNullElse(binary.path(), binary.oldPath()));
            }
        }
        pathsByTargets.forEach((each, paths) -> out.add("    " + Words.firstFew(paths) + ": " + Words.spaced(each)));
    }

    /** Code that goes from gfx900:xnack- to gfx900 gets one row, so that neither seems lost or new. */
    private static List<DiffReport.TargetChange> withChangedModesJoined(List<DiffReport.TargetChange> targets) {
        Map<String, List<DiffReport.TargetChange>> byProcessor = targets.stream()
                .collect(Collectors.groupingBy(
                        each -> GpuTarget.processorOf(each.target()), LinkedHashMap::new, Collectors.toList()));
        List<DiffReport.TargetChange> rows = new ArrayList<>();
        byProcessor.forEach((processor, modes) -> {
            boolean isOneSided = modes.stream().anyMatch(each -> each.before() == null || each.after() == null);
            rows.addAll(modes.size() > 1 && isOneSided ? List.of(sum(processor + " (all modes)", modes)) : modes);
        });
        return rows;
    }

    /** A row for each target, or only their sum if the diff has several subjects. */
    private void usage(List<DiffReport.TargetChange> targets) {
        if (!targets.isEmpty()) {
            out.add("  GPU code for each target that changed:");
        }
        if (hasOneSubject || targets.size() < 2) {
            out.table("    ", targets.stream().map(DiffText::row).toList());
        } else {
            out.table("    ", List.of(row(sum("all " + targets.size() + " changed targets", targets))));
        }
    }

    private static DiffReport.TargetChange sum(String name, List<DiffReport.TargetChange> targets) {
        return new DiffReport.TargetChange(
                name, sum(targets, DiffReport.TargetChange::before), sum(targets, DiffReport.TargetChange::after));
    }

    private static @Nullable TargetUsage sum(
            List<DiffReport.TargetChange> targets, Function<DiffReport.TargetChange, @Nullable TargetUsage> side) {
        return targets.stream()
                .map(side)
                .filter(Objects::nonNull)
                .reduce(TargetUsage::plus)
                .orElse(null);
    }

    private static List<String> row(DiffReport.TargetChange target) {
        // SPIR-V and bitcode are not looked into, so their kernels have no count.
        boolean isCounted =
                Stream.of(target.before(), target.after()).allMatch(usage -> usage == null || usage.kernels() != null);
        String kernels = isCounted ? oldAndNew(target, usage -> String.valueOf(usage.kernels()), "0") + " kernels" : "";
        return List.of(target.target(), oldAndNew(target, TargetUsage::describeSize, "0 B"), kernels);
    }

    private static String oldAndNew(DiffReport.TargetChange change, Function<TargetUsage, String> figure, String none) {
        String before = change.before() == null ? none : figure.apply(change.before());
        String after = change.after() == null ? none : figure.apply(change.after());
        return before.equals(after) ? before : before + " -> " + after;
    }

    private void findings(String label, String subject, List<FindingReport> findings) {
        for (FindingReport finding : findings) {
            out.detail(
                    label,
                    Words.label(finding.severity()) + " "
                            + FindingText.headline(finding.path() == null ? subject : "", finding)
                            + FindingText.morePlaces(finding));
        }
    }

    private void listFirstFew(String label, List<String> files) {
        if (!files.isEmpty()) {
            out.detail(
                    label,
                    Words.firstFew(files) + (files.size() > Words.FIRST_FEW ? ", which --format json lists" : ""));
        }
    }

    private void list(String label, List<String> items) {
        if (!items.isEmpty()) {
            out.detail(label, Words.spaced(items));
        }
    }
}
