package org.rocmaudit.internal.output.html;

import static java.util.Objects.requireNonNullElse;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.rocmaudit.internal.audit.report.ApplicationReport;
import org.rocmaudit.internal.audit.report.FileReport;
import org.rocmaudit.internal.audit.report.FindingReport;
import org.rocmaudit.internal.audit.report.GpuAnswer;
import org.rocmaudit.internal.audit.report.Report;
import org.rocmaudit.internal.audit.report.SubjectReport;
import org.rocmaudit.internal.audit.report.TargetUsage;
import org.rocmaudit.internal.audit.view.Matrix;
import org.rocmaudit.internal.model.facts.PosixPath;
import org.rocmaudit.internal.model.result.KernelSource;
import org.rocmaudit.internal.model.text.Words;
import org.rocmaudit.internal.output.text.CheckText;
import org.rocmaudit.internal.output.text.ListText;
import org.rocmaudit.internal.output.text.RunsOnText;

/**
 * What a page says of one subject: where it runs, its findings and its files.
 *
 * @param obstacles the GPUs on which it fails, with the reason
 * @param codeSizes each target, with the size of its code
 */
public record SubjectSection(
        List<String> sentences,
        List<FindingBlock> findings,
        List<Row> obstacles,
        List<Row> codeSizes,
        String fileCount,
        List<FileGroup> fileGroups) {
    private static final int MAX_FILES_LISTED = 12;

    record Row(String name, String text) {}

    /** The files of one directory that have the same targets. They share a row, as a Tensile directory has thousands. */
    record FileGroup(String directory, String targets, String size, int count, List<Row> files) {}

    private record GroupKey(String directory, String targets) {}

    /**
     * Collects the section of one of the report's subjects.
     *
     * @param supported the GPUs worth naming; see {@link Matrix#supported}
     * @param extraDetails further lines below a finding, such as the day on which a site first saw it
     */
    public static SubjectSection of(
            Report report,
            SubjectReport subject,
            Anchors anchors,
            Predicate<String> supported,
            Function<FindingReport, List<FindingBlock.Detail>> extraDetails) {
        List<String> sentences = new ArrayList<>();
        sentences.add(subject.wasRead() ? "Read " + CheckText.whatWasRead(report, subject) + "." : "Not read.");
        RunsOnText.of(subject, supported).ifPresent(gpus -> sentences.add("Runs on: " + gpus + "."));
        ApplicationReport application = subject.release().application();
        if (application != null) {
            application
                    .lines()
                    .forEach(line -> sentences.add(Words.capitalised(line.label()) + ": " + line.text() + "."));
        }
        List<String> frontends = report.frontendsOf(subject);
        if (!frontends.isEmpty()) {
            sentences.add(roleForFrontends(subject) + " " + String.join(", ", frontends) + ".");
        }
        return new SubjectSection(
                sentences,
                shownFindings(subject).stream()
                        .map(finding -> FindingBlock.of(subject, finding, anchors, extraDetails.apply(finding)))
                        .toList(),
                obstacles(subject, supported),
                subject.usage().stream()
                        .map(usage -> new Row(usage.target(), usage.describeSize()))
                        .toList(),
                Words.count(subject.files().size(), "file"),
                fileGroups(subject));
    }

    /** Pages show the overridden findings too. */
    public static List<FindingReport> shownFindings(SubjectReport subject) {
        return Stream.concat(subject.findings().stream(), subject.triaged().overridden().stream())
                .toList();
    }

    /** The words before the list of packages that reach a GPU through this subject. */
    private static String roleForFrontends(SubjectReport subject) {
        KernelSource kernels = subject.code().kernels();
        if (kernels == KernelSource.OWN) {
            return "These packages get their GPU code from this one:";
        }
        return kernels == KernelSource.INHERITED || kernels == KernelSource.RUN_TIME
                ? "These packages use the GPU through this one:"
                : "These packages can use a GPU only through this one:";
    }

    private static List<Row> obstacles(SubjectReport subject, Predicate<String> supported) {
        List<Row> rows = new ArrayList<>();
        for (GpuAnswer answer : requireNonNullElse(subject.verdicts().answers(), List.<GpuAnswer>of())) {
            List<String> gpus = answer.gpus().stream().filter(supported).toList();
            if (answer.answer().fails() && !gpus.isEmpty()) {
                String workaround =
                        answer.override() == null ? "" : "; unofficially, it runs with " + answer.override();
                rows.add(new Row(
                        Words.spaced(gpus), PosixPath.name(answer.path()) + ": " + answer.reason() + workaround));
            }
        }
        return rows;
    }

    private static List<FileGroup> fileGroups(SubjectReport subject) {
        Map<GroupKey, List<FileReport>> groups = new LinkedHashMap<>();
        for (FileReport file : subject.files()) {
            String targets = Words.spaced(file.targets().isEmpty() ? file.embedded() : file.targets());
            groups.computeIfAbsent(new GroupKey(PosixPath.parent(file.path()), targets), key -> new ArrayList<>())
                    .add(file);
        }
        List<FileGroup> rows = new ArrayList<>();
        groups.forEach((key, files) ->
                rows.add(new FileGroup(key.directory(), key.targets(), codeSize(files), files.size(), listed(files))));
        return rows;
    }

    /** A single file is shown with its path and what it holds; of several, the first few with their names and sizes. */
    private static List<Row> listed(List<FileReport> files) {
        if (files.size() == 1) {
            return List.of(new Row(files.get(0).path(), ListText.holds(files.get(0))));
        }
        return files.stream()
                .limit(MAX_FILES_LISTED)
                .map(file -> new Row(PosixPath.name(file.path()), codeSize(List.of(file))))
                .toList();
    }

    private static String codeSize(List<FileReport> files) {
        return totalSize(files.stream().flatMap(file -> file.code().stream()));
    }

    /** The summed size of some GPU code in words, or "" if there is none. */
    public static String totalSize(Stream<TargetUsage> code) {
        return code.reduce(TargetUsage::plus).map(TargetUsage::describeSize).orElse("");
    }
}
