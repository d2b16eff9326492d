package org.rocmaudit.internal.archive.view;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.rocmaudit.internal.audit.report.Report;
import org.rocmaudit.internal.audit.report.SubjectReport;
import org.rocmaudit.internal.audit.view.Matrix;
import org.rocmaudit.internal.audit.view.RunsCell;
import org.rocmaudit.internal.model.result.Sign;
import org.rocmaudit.internal.model.text.Words;
import org.rocmaudit.internal.output.View;
import org.rocmaudit.internal.output.text.Lines;

/** Says in words which packages of a suite do not run on each GPU. GPUs that lack the same packages share an entry. */
final class GpuGapsText {
    private final Lines out;
    private final View view;
    private final Function<SubjectReport, String> label;

    private GpuGapsText(Report report, View view, Lines out) {
        this.out = out;
        this.view = view;
        this.label = report.labels();
    }

    static void write(Report report, View view, Lines out) {
        List<String> gpus = Matrix.of(report).gpus().stream()
                .filter(Matrix.supported(report)
                        .or(requireNonNull(report.archive()).run().expected()::contains))
                .toList();
        List<SubjectReport> users = Matrix.judgedOn(gpus, report).stream()
                .filter(RunsCell::mayUseGpu)
                .toList();
        if (!users.isEmpty()) {
            new GpuGapsText(report, view, out).write(users, gpus);
        } else if (report.isIndexOnly() && !view.matrix()) {
            out.section(
                    "No package was read, so what runs is not known. --matrix shows the targets that each declares.");
        }
    }

    private void write(List<SubjectReport> users, List<String> gpus) {
        out.section("What does not run on each GPU");
        // A package that fails in the same way everywhere is named once, and not again for each GPU.
        Map<Boolean, List<SubjectReport>> failsEverywhere =
                users.stream().collect(Collectors.partitioningBy(user -> failsAlikeOnAll(gpus, user)));
        Map<Sign, List<String>> everywhere = gapsOn(gpus.get(0), requireNonNull(failsEverywhere.get(true)));
        if (!everywhere.isEmpty()) {
            out.add("  On every GPU");
            writeGaps(everywhere);
        }
        List<SubjectReport> others = requireNonNull(failsEverywhere.get(false));
        Map<Map<Sign, List<String>>, List<String>> gpusByGaps = new LinkedHashMap<>();
        for (String gpu : gpus) {
            gpusByGaps
                    .computeIfAbsent(gapsOn(gpu, others), any -> new ArrayList<>())
                    .add(gpu);
        }
        // The GPUs on which the most packages run come first.
        for (Map<Sign, List<String>> gaps : gpusByGaps.keySet().stream()
                .sorted(Comparator.comparingInt(GpuGapsText::count))
                .toList()) {
            String running = "GPU packages that run: " + (others.size() - count(gaps)) + " of " + users.size();
            out.add("  On " + Words.spaced(requireNonNull(gpusByGaps.get(gaps))) + " (" + running + ")");
            writeGaps(gaps);
            if (gaps.isEmpty()) {
                out.add(everywhere.isEmpty() ? "    all of them run" : "    all but those above run");
            }
        }
        if (!view.matrix()) {
            out.add((view.verbose() ? "  " : "  --verbose names every package, and ")
                    + "--matrix shows this as a table.");
        }
    }

    private static int count(Map<Sign, List<String>> gaps) {
        return gaps.values().stream().mapToInt(List::size).sum();
    }

    private static boolean failsAlikeOnAll(List<String> gpus, SubjectReport user) {
        RunsCell first = RunsCell.of(user, gpus.get(0));
        return first.lacks()
                && gpus.stream().allMatch(gpu -> RunsCell.of(user, gpu).kind() == first.kind());
    }

    private Map<Sign, List<String>> gapsOn(String gpu, List<SubjectReport> users) {
        Map<Sign, List<String>> gaps = new EnumMap<>(Sign.class);
        for (SubjectReport user : users) {
            RunsCell cell = RunsCell.of(user, gpu);
            if (cell.lacks()) {
                gaps.computeIfAbsent(cell.kind(), any -> new ArrayList<>()).add(label.apply(user));
            }
        }
        return gaps;
    }

    private void writeGaps(Map<Sign, List<String>> gaps) {
        gaps.forEach((sign, names) -> {
            String listed = view.verbose() ? String.join(", ", names) : Words.firstFew(names);
            out.add("    " + sign.brief() + ": " + listed);
        });
    }
}
