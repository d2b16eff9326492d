package org.rocmaudit.internal.slim.size;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.rocmaudit.internal.model.facts.PosixPath;
import org.rocmaudit.internal.model.text.Words;
import org.rocmaudit.internal.output.text.CheckText;
import org.rocmaudit.internal.output.text.Lines;

/** The text of {@code size}. */
public final class SizeText {
    private static final int BAR = 20;
    private static final int MOST_ROWS = 10;
    private static final int LONGEST_LAYER_NAME = 90;

    private SizeText() {}

    /** One table: its rows are a size and what has it. */
    record Section(String title, List<SizeReport.Part> rows) {}

    public static String render(SizeReport report) {
        Lines out = new Lines(false);
        summary(report).forEach(out::add);
        long whole = Math.max(1, report.totals().shippedBytes());
        for (Section section : sections(report, MOST_ROWS)) {
            out.add("").add(section.title());
            for (SizeReport.Part row : section.rows()) {
                int filled = (int) Math.min(BAR, (row.bytes() * BAR + whole / 2) / whole);
                String size = Words.bytes(row.bytes());
                out.add(" ".repeat(Math.max(0, 10 - size.length())) + size + " " + "#".repeat(filled)
                        + ".".repeat(BAR - filled) + " " + row.name());
            }
        }
        return out.toString();
    }

    static List<String> summary(SizeReport report) {
        SizeReport.Totals totals = report.totals();
        List<String> lines = new ArrayList<>();
        report.findings()
                .forEach(finding ->
                        lines.add(Words.label(finding.severity()) + " " + finding.rule() + " " + finding.context()));
        lines.add(report.name() + ": " + Words.bytes(totals.bytes()) + " in " + Words.count(totals.files(), "file"));
        if (totals.shippedBytes() > totals.bytes()) {
            lines.add("It also ships " + Words.bytes(totals.shippedBytes() - totals.bytes())
                    + " that were later deleted or replaced.");
        }
        long debug = report.targets().stream()
                .mapToLong(SizeReport.TargetSize::debugBytes)
                .sum();
        if (debug > 0) {
            long inflated = report.targets().stream()
                    .mapToLong(SizeReport.TargetSize::inflatedBytes)
                    .sum();
            long stored = report.targets().stream()
                    .mapToLong(SizeReport.TargetSize::storedBytes)
                    .sum();
            lines.add("DWARF is " + Words.bytes(debug) + " of the " + Words.bytes(inflated) + " of GPU code"
                    + (stored == inflated ? "" : ", as inflated") + "; -Xarch_device -g0 leaves it out.");
        }
        if (report.pruned() != null) {
            lines.add("Pruned " + CheckText.describe(report.pruned()) + ".");
        }
        SizeReport.Unreached unreached = report.unreached();
        if (unreached != null) {
            lines.add(Words.firstFew(unreached.entries()) + " needs " + Words.bytes(totals.bytes() - unreached.bytes())
                    + "; nothing reaches the other " + Words.bytes(unreached.bytes()) + " in "
                    + Words.count(unreached.files(), "file") + ".");
        }
        if (report.pruning() != null) {
            lines.addAll(savings(report.pruning()));
        }
        return lines;
    }

    static List<String> savings(SizeReport.Pruning pruning) {
        if (!pruning.unserved().isEmpty()) {
            return List.of("Warning: there is no code for " + Words.spaced(pruning.unserved()) + " here.");
        }
        return List.of(
                "Keeping only " + Words.spaced(pruning.gpus()) + " would save " + Words.bytes(pruning.fileBytes())
                        + " in " + Words.count(pruning.files(), "whole file") + ".",
                "Inside binaries, --thin would save " + Words.bytes(pruning.thinBytes()) + ", and then --strip "
                        + Words.bytes(pruning.stripBytes()) + ":",
                "  " + pruning.command());
    }

    static Section largest(SizeReport.@Nullable Pruning pruning) {
        return new Section(
                "What would go", pruning == null || !pruning.unserved().isEmpty() ? List.of() : pruning.largest());
    }

    /** ROCr has a tiny object for every GPU that it knows. */
    private static List<SizeReport.Part> byTarget(List<SizeReport.TargetSize> targets) {
        List<SizeReport.TargetSize> embedded =
                targets.stream().filter(SizeReport.TargetSize::onlyEmbedded).toList();
        if (embedded.size() < 2) {
            return targets.stream().map(SizeText::row).toList();
        }
        SizeReport.Part folded = new SizeReport.Part(
                embedded.size() + " more targets, only embedded in plain data",
                embedded.stream().mapToLong(SizeReport.TargetSize::storedBytes).sum());
        return Stream.concat(
                        targets.stream()
                                .filter(target -> !target.onlyEmbedded())
                                .map(SizeText::row),
                        Stream.of(folded))
                .toList();
    }

    static List<Section> sections(SizeReport report, int mostRows) {
        SizeReport.Breakdown parts = report.breakdown();
        return Stream.of(
                        largest(report.pruning()),
                        new Section("GPU code by target, as stored", byTarget(report.targets())),
                        first("Packages", parts.packages().size() > 1 ? parts.packages() : List.of(), mostRows),
                        first("Directories", withoutMereParents(parts.directories()), mostRows),
                        new Section(
                                "Layers",
                                parts.layers().stream().map(SizeText::row).toList()),
                        first("Largest files", parts.largest(), mostRows),
                        first("Deleted or replaced, but still shipped", parts.deleted(), mostRows),
                        first(
                                "Largest files that nothing reaches",
                                report.unreached() == null
                                        ? List.of()
                                        : report.unreached().largest(),
                                mostRows))
                .filter(section -> !section.rows().isEmpty())
                .toList();
    }

    private static Section first(String title, List<SizeReport.Part> rows, int most) {
        return new Section(title, rows.subList(0, Math.min(most, rows.size())));
    }

    /** A directory that has next to nothing but one other says nothing new. */
    private static List<SizeReport.Part> withoutMereParents(List<SizeReport.Part> directories) {
        return directories.stream()
                .filter(parent -> directories.stream()
                        .noneMatch(child -> PosixPath.parent(child.name()).equals(parent.name())
                                && child.bytes() > parent.bytes() * 0.98))
                .toList();
    }

    private static SizeReport.Part row(SizeReport.TargetSize target) {
        return new SizeReport.Part(
                target.target()
                        + (target.inflatedBytes() == target.storedBytes()
                                ? ""
                                : " (" + Words.bytes(target.inflatedBytes()) + " inflated)"),
                target.storedBytes());
    }

    private static SizeReport.Part row(SizeReport.LayerSize layer) {
        String name = layer.name().length() > LONGEST_LAYER_NAME
                ? layer.name().substring(0, LONGEST_LAYER_NAME) + "..."
                : layer.name();
        return new SizeReport.Part(
                name
                        + (layer.deletedBytes() == 0
                                ? ""
                                : " (" + Words.bytes(layer.deletedBytes()) + " of it deleted later)"),
                layer.bytes());
    }
}
