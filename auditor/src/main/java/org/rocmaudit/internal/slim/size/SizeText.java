package org.rocmaudit.internal.slim.size;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.rocmaudit.internal.audit.report.FindingReport;
import org.rocmaudit.internal.model.facts.PosixPath;
import org.rocmaudit.internal.model.text.Words;
import org.rocmaudit.internal.output.text.CheckText;
import org.rocmaudit.internal.output.text.Lines;
import org.rocmaudit.internal.slim.size.SizeReport.Part;
import org.rocmaudit.internal.slim.size.SizeReport.TargetSize;

/** The text of {@code size}. */
public final class SizeText {
    private static final int BAR_WIDTH = 20;
    private static final int MOST_ROWS = 10;
    private static final int LONGEST_LAYER_NAME = 90;
    private static final int SHORT_DIGEST = "sha256:".length() + 12;

    private SizeText() {}

    /** One table of names and sizes. */
    record Section(String title, List<Part> rows) {}

    public static String render(SizeReport report) {
        Lines out = new Lines(false);
        summary(report).forEach(out::add);
        long whole = Math.max(1, report.totals().shippedBytes());
        for (Section section : sections(report, MOST_ROWS)) {
            out.add("").add(section.title());
            for (Part row : section.rows()) {
                int filled = (int) Math.min(BAR_WIDTH, (row.bytes() * BAR_WIDTH + whole / 2) / whole);
                String size = Words.bytes(row.bytes());
                out.add(" ".repeat(Math.max(0, 10 - size.length())) + size + " " + "#".repeat(filled)
                        + ".".repeat(BAR_WIDTH - filled) + " " + row.name());
            }
        }
        return out.toString();
    }

    static List<String> summary(SizeReport report) {
        SizeReport.Totals totals = report.totals();
        List<String> lines = new ArrayList<>();
        for (FindingReport finding : report.findings()) {
            lines.add(Words.label(finding.severity()) + " " + finding.rule() + " " + finding.context());
        }
        lines.add(report.name() + ": " + Words.bytes(totals.bytes()) + " in " + Words.count(totals.files(), "file"));
        if (totals.shippedBytes() > totals.bytes()) {
            lines.add("It also ships " + Words.bytes(totals.shippedBytes() - totals.bytes())
                    + " that were later deleted or replaced.");
        }
        TargetSize code = report.targets().stream().reduce(TargetSize::plus).orElse(null);
        if (code != null && code.debugBytes() > 0) {
            String kind = code.storedBytes() == code.inflatedBytes() ? "" : "uncompressed ";
            lines.add("Of the " + Words.bytes(code.inflatedBytes()) + " of " + kind + "GPU code, "
                    + Words.bytes(code.debugBytes())
                    + " is debug information; compiling with -Xarch_device -g0 leaves that out.");
        }
        if (report.pruned() != null) {
            lines.add("Pruned " + CheckText.describePruned(report.pruned()) + ".");
        }
        SizeReport.Unreached unreached = report.unreached();
        if (unreached != null) {
            lines.add(Words.firstFew(unreached.entries()) + " needs " + Words.bytes(totals.bytes() - unreached.bytes())
                    + "; it does not use the other " + Words.bytes(unreached.bytes()) + " in "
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
        String wholeFiles = pruning.files() == 0
                ? " would remove no whole file."
                : " would save " + Words.bytes(pruning.fileBytes()) + " in "
                        + Words.count(pruning.files(), "whole file") + ".";
        return List.of(
                "Keeping only " + Words.spaced(pruning.gpus()) + wholeFiles,
                "Inside binaries, --thin would save another " + Words.bytes(pruning.thinBytes()) + ", and --strip "
                        + Words.bytes(pruning.stripBytes()) + " more. To make that copy:",
                "  " + pruning.command());
    }

    /** ROCr embeds a tiny code object for every GPU that it knows, so such targets are folded into one row. */
    private static List<Part> byTarget(List<TargetSize> targets) {
        List<TargetSize> embedded =
                targets.stream().filter(TargetSize::onlyEmbedded).toList();
        if (embedded.size() < 2) {
            return targets.stream().map(SizeText::row).toList();
        }
        Part folded = new Part(
                embedded.size() + " more targets, in small code objects that are stored as data",
                embedded.stream().mapToLong(TargetSize::storedBytes).sum());
        Stream<Part> others =
                targets.stream().filter(target -> !target.onlyEmbedded()).map(SizeText::row);
        return Stream.concat(others, Stream.of(folded)).toList();
    }

    static List<Section> sections(SizeReport report, int mostRows) {
        SizeReport.Breakdown parts = report.breakdown();

        List<Part> layers = parts.layers().stream().map(SizeText::row).toList();
        List<Part> unreached =
                report.unreached() == null ? List.of() : report.unreached().largest();
        List<Section> sections =
                new ArrayList<>(report.pruning() == null ? List.of() : sections(report.pruning(), mostRows));
        Stream.of(
                        new Section("GPU code by target", byTarget(report.targets())),
                        first("Largest packages", parts.packages().size() > 1 ? parts.packages() : List.of(), mostRows),
                        first("Largest directories", withoutMereParents(parts.directories()), mostRows),
                        new Section("Layers", layers),
                        first("Largest files", parts.largest(), mostRows),
                        first("Deleted or replaced, but still shipped", parts.deleted(), mostRows),
                        first("Largest files that are not used", unreached, mostRows))
                .filter(section -> !section.rows().isEmpty())
                .forEach(sections::add);
        return sections;
    }

    /** The files that would go are kept apart from those that must stay. */
    static List<Section> sections(SizeReport.Pruning pruning, int mostRows) {
        if (!pruning.unserved().isEmpty()) {
            return List.of();
        }
        long insideBytes = pruning.thinBytes() + pruning.stripBytes();
        return Stream.of(
                        withRest(
                                first("Files that would go", pruning.largest(), mostRows),
                                pruning.files(),
                                pruning.fileBytes()),
                        withRest(
                                first(
                                        "Files that must stay, and what would be cut out of each",
                                        pruning.shrunk(),
                                        mostRows),
                                pruning.shrunkFiles(),
                                insideBytes))
                .filter(section -> !section.rows().isEmpty())
                .toList();
    }

    /** Adds a row for the files that are not listed, so that the rows add up to the whole. */
    private static Section withRest(Section listed, int allFiles, long allBytes) {
        List<Part> rows = new ArrayList<>(listed.rows());
        if (allFiles > rows.size()) {
            long rest = allBytes - rows.stream().mapToLong(Part::bytes).sum();
            rows.add(new Part("and " + Words.count(allFiles - rows.size(), "more file"), rest));
        }
        return new Section(listed.title(), rows);
    }

    private static Section first(String title, List<Part> rows, int most) {
        return new Section(title, rows.subList(0, Math.min(most, rows.size())));
    }

    /** Leaves out a directory that one subdirectory nearly fills, as its row would say nothing new. */
    private static List<Part> withoutMereParents(List<Part> directories) {
        return directories.stream()
                .filter(parent -> directories.stream()
                        .noneMatch(child -> PosixPath.parent(child.name()).equals(parent.name())
                                && child.bytes() > parent.bytes() * 0.98))
                .toList();
    }

    private static Part row(TargetSize target) {
        boolean isCompressed = target.inflatedBytes() != target.storedBytes();
        String inflated = isCompressed ? " (" + Words.bytes(target.inflatedBytes()) + " uncompressed)" : "";
        return new Part(target.target() + inflated, target.storedBytes());
    }

    private static Part row(SizeReport.LayerSize layer) {
        String name = layer.name();
        if (name.length() > LONGEST_LAYER_NAME) {
            // The commands of one build often begin alike, with its arguments.
            name = name.substring(0, LONGEST_LAYER_NAME / 2) + "..."
                    + name.substring(name.length() - LONGEST_LAYER_NAME / 2);
        }
        String digest = layer.digest() == null ? "" : " [" + layer.digest().substring(0, SHORT_DIGEST) + "]";
        String deleted =
                layer.deletedBytes() == 0 ? "" : " (" + Words.bytes(layer.deletedBytes()) + " of it deleted later)";
        return new Part(name + digest + deleted, layer.bytes());
    }
}
