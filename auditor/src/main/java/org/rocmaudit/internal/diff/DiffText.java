package org.rocmaudit.internal.diff;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.rocmaudit.internal.audit.report.FindingReport;
import org.rocmaudit.internal.audit.report.TargetUsage;
import org.rocmaudit.internal.model.facts.PosixPath;
import org.rocmaudit.internal.model.text.Words;
import org.rocmaudit.internal.output.text.FindingText;
import org.rocmaudit.internal.output.text.Lines;

/** The text of {@code diff}: a summary, then only what changed, losses first. */
public final class DiffText {
    private final Lines out;
    private final boolean lone;

    private DiffText(Lines out, boolean lone) {
        this.out = out;
        this.lone = lone;
    }

    public static String render(DiffReport diff, boolean colour) {
        List<DiffReport.Change> changed = diff.subjects().stream()
                .filter(DiffReport.Change::isChanged)
                .sorted(Comparator.comparing(change -> !change.loses()))
                .toList();
        DiffText text = new DiffText(
                new Lines(colour).add(summary(diff, changed)), diff.subjects().size() == 1);
        (text.lone ? diff.subjects() : changed).forEach(text::change);
        return text.out.toString();
    }

    private static String summary(DiffReport diff, List<DiffReport.Change> changed) {
        long losing = changed.stream().filter(DiffReport.Change::loses).count();
        int added = changed.stream()
                .mapToInt(change -> change.findings().findingsAdded().size())
                .sum();
        int gone = changed.stream()
                .mapToInt(change -> change.findings().findingsRemoved().size())
                .sum();
        String counts = changed.size() + " changed, " + (diff.subjects().size() - changed.size()) + " unchanged";
        return (diff.subjects().size() == 1 ? (changed.isEmpty() ? "unchanged" : "changed") : counts)
                + (losing == 0
                        ? "; no target is lost"
                        : "; targets are lost" + (diff.subjects().size() == 1 ? "" : " in " + losing))
                + (added + gone == 0 ? "" : "; " + Words.count(added, "new finding") + ", " + gone + " gone")
                + (diff.declaredOnly() ? " (declared targets only: a side is from --index-only)" : "");
    }

    private void change(DiffReport.Change change) {
        String versions = requireNonNullElse(change.oldVersion(), "absent") + " -> "
                + requireNonNullElse(change.newVersion(), "absent");
        out.add(change.name() + (versions.equals(" -> ") ? "" : " " + versions));
        DiffReport.Targets code = change.code();
        if (!code.lost().isEmpty()) {
            String served = code.lostButServed().isEmpty()
                    ? ""
                    : " (still served indirectly: " + Words.spaced(code.lostButServed()) + ")";
            out.add("  ", Lines.Tone.BAD, "lost", "       " + Words.spaced(code.lost()) + served);
            where(code.binaries(), DiffReport.BinaryChange::lost);
        }
        if (!code.lost().containsAll(code.noLongerRunsOn())) {
            out.add("  ", Lines.Tone.BAD, "no longer runs on", " " + Words.spaced(code.noLongerRunsOn()));
            where(code.binaries(), DiffReport.BinaryChange::noLongerRunsOn);
        }
        list("lost kernels on", code.lostKernels());
        list("gained", code.gained());
        list("now runs on", code.gained().containsAll(code.nowRunsOn()) ? List.of() : code.nowRunsOn());
        // All that a subject needs and holds comes and goes with it.
        if (change.oldVersion() != null && change.newVersion() != null) {
            usage(code.targets().stream()
                    .filter(DiffReport.TargetChange::isNotable)
                    .toList());
            list("now needs", change.libraries().librariesAdded());
            list("no longer needs", change.libraries().librariesRemoved());
        }
        list("no longer finds", change.libraries().librariesBroken());
        List<String> dropped = change.libraries().librariesDropped();
        list(
                "no longer ships",
                Stream.concat(
                                dropped.stream(),
                                code.binaries().stream()
                                        .filter(binary -> binary.path() == null)
                                        .map(binary -> requireNonNull(binary.oldPath()))
                                        .filter(path -> dropped.stream().noneMatch(PosixPath.name(path)::startsWith)))
                        .toList());
        findings("new", change.findings().findingsAdded());
        findings("gone", change.findings().findingsRemoved());
    }

    private void where(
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

    /** Among many subjects, one line for each has to do. */
    private void usage(List<DiffReport.TargetChange> targets) {
        if (lone || targets.size() < 2) {
            out.table("    ", targets.stream().map(DiffText::row).toList());
        } else {
            List<String> sums = row(new DiffReport.TargetChange(
                    Words.count(targets.size(), "target"),
                    sum(targets, DiffReport.TargetChange::before),
                    sum(targets, DiffReport.TargetChange::after)));
            out.table("    ", List.of(sums));
        }
    }

    private static @Nullable TargetUsage sum(
            List<DiffReport.TargetChange> targets, Function<DiffReport.TargetChange, @Nullable TargetUsage> side) {
        return targets.stream()
                .flatMap(target -> Stream.ofNullable(side.apply(target)))
                .reduce(TargetUsage::plus)
                .orElse(null);
    }

    private static List<String> row(DiffReport.TargetChange target) {
        return List.of(
                target.target(),
                sides(
                                target,
                                usage -> usage.kernels() == null
                                        ? "uncounted"
                                        : usage.kernels().toString(),
                                "0") + " kernels",
                sides(target, TargetUsage::describeSize, "0 B"));
    }

    private static String sides(DiffReport.TargetChange change, Function<TargetUsage, String> figure, String none) {
        String before = change.before() == null ? none : figure.apply(change.before());
        String after = change.after() == null ? none : figure.apply(change.after());
        return before.equals(after) ? before : before + " -> " + after;
    }

    private void findings(String label, List<FindingReport> findings) {
        for (FindingReport finding : findings) {
            int more = finding.places().size() - 1;
            out.detail(
                    label,
                    Words.label(finding.severity()) + " " + FindingText.headline("", finding)
                            + (more > 0 ? " (and in " + more + " more)" : ""));
        }
    }

    private void list(String label, List<String> items) {
        if (!items.isEmpty()) {
            out.detail(label, Words.spaced(items));
        }
    }
}
