package org.rocmaudit.internal.output.text;

import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.stream.Stream;
import org.rocmaudit.internal.audit.report.FileReport;
import org.rocmaudit.internal.audit.report.KernelReport;
import org.rocmaudit.internal.audit.report.Report;
import org.rocmaudit.internal.audit.report.SubjectReport;
import org.rocmaudit.internal.audit.report.TargetUsage;
import org.rocmaudit.internal.model.facts.Packing;
import org.rocmaudit.internal.model.text.Words;

/** The text report of {@code list}: the GPU code of each file, and its kernels where they were asked for. */
public final class ListText {
    private ListText() {}

    public static String render(Report report, boolean eachBundle) {
        Lines out = new Lines(false);
        for (SubjectReport subject : report.subjects()) {
            if (subject.wasRead()) {
                out.add(subject.title() + ": " + CheckText.whatWasRead(report, subject));
                RunsOnText.of(subject).ifPresent(text -> out.detail("runs on", text));
            }
            for (FileReport file : subject.files()) {
                // The kernels are null unless some were asked for. A file with none of those is left out.
                if (file.kernels() == null || !file.kernels().isEmpty()) {
                    writeFile(file, eachBundle, out);
                }
            }
        }
        RunsOnText.together(report, out);
        return out.toString();
    }

    private static void writeFile(FileReport file, boolean eachBundle, Lines out) {
        out.add(file.path() + ": " + holds(file));
        if (eachBundle) {
            writeBundles(requireNonNullElse(file.groups(), List.of()), out);
        } else {
            writeTotals(file, out);
        }
        if (file.kernels() != null) {
            file.kernels().forEach(kernel -> writeKernel(kernel, out));
        }
    }

    private static void writeBundles(List<FileReport.Group> bundles, Lines out) {
        for (int i = 0; i < bundles.size(); i++) {
            FileReport.Group bundle = bundles.get(i);
            out.add("  #" + (i + 1) + " " + Words.label(bundle.container()) + " "
                    + requireNonNullElse(bundle.member(), ""));
            out.table("    ", bundle.entries().stream().map(ListText::row).toList());
        }
    }

    private static void writeTotals(FileReport file, Lines out) {
        out.table("  ", file.code().stream().map(ListText::row).toList());
        if (!file.embedded().isEmpty()) {
            out.detail("embedded", Words.spaced(file.embedded()));
        }
        if (!file.namedOnly().isEmpty()) {
            out.detail("by name only", Words.spaced(file.namedOnly()));
        }
    }

    private static void writeKernel(KernelReport kernel, Lines out) {
        Stream<List<String>> present = kernel.targets().stream()
                .map(each -> List.of(
                        each.target(),
                        each.bytes() == 0 ? "size unknown" : Words.bytes(each.bytes()),
                        Words.count(each.vgprs(), "VGPR"),
                        Words.count(each.sgprs(), "SGPR"),
                        "LDS " + Words.bytes(each.lds()),
                        "scratch " + Words.bytes(each.scratch()),
                        "spills " + each.vgprSpills() + " VGPR, " + each.sgprSpills() + " SGPR"));
        out.add("  kernel " + kernel.name()).table("    ", present.toList());
        if (!kernel.absentOn().isEmpty()) {
            out.add("    absent on " + Words.spaced(kernel.absentOn()));
        }
    }

    /** In which form a file holds its GPU code, as in "3 bundles". */
    public static String holds(FileReport file) {
        String kinds = file.containers().stream()
                .map(kind -> kind == Packing.EMBEDDED
                        ? Words.count(file.embeddedObjects(), "embedded object")
                        : Words.label(kind))
                .collect(joining(", "));
        if (file.containers().equals(List.of(Packing.BUNDLE))) {
            return Words.count(file.bundles(), "bundle");
        }
        return file.bundles() == 0 ? kinds : Words.count(file.bundles(), "bundle") + " (" + kinds + ")";
    }

    private static List<String> row(TargetUsage usage) {
        String form =
                switch (usage.form()) {
                    case NATIVE ->
                        usage.codeObjectVersions().stream()
                                .map(version -> "code object v" + version)
                                .collect(joining(", "));
                    case SPIRV -> "SPIR-V";
                    case BITCODE -> "bitcode, not yet linked";
                    case PTX -> "PTX";
                };
        return List.of(
                usage.target() + (usage.genericVersion() == null ? "" : " (version " + usage.genericVersion() + ")"),
                usage.kernels() == null ? "" : Words.count(usage.kernels(), "kernel"),
                usage.describeSize(),
                form);
    }
}
