package org.rocmaudit.internal.output.text;

import static java.util.Objects.requireNonNullElse;

import java.util.ArrayList;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.rocmaudit.internal.audit.report.FileReport;
import org.rocmaudit.internal.audit.report.Report;
import org.rocmaudit.internal.audit.report.SubjectReport;
import org.rocmaudit.internal.input.Pruned;
import org.rocmaudit.internal.model.result.KernelSource;
import org.rocmaudit.internal.model.text.Words;
import org.rocmaudit.internal.output.Format;
import org.rocmaudit.internal.output.RunStatus;
import org.rocmaudit.internal.output.View;

/** The text report of {@code check}: the errors of all subjects, then each subject's other findings and summary, and the result. */
public final class CheckText {
    private CheckText() {}

    /** Whether a file that opens like this is such a report: it begins with a finding, or with a subject's summary. */
    public static boolean wrote(String opening) {
        return Format.beginsWith(
                        FindingText.firstLinePattern(),
                        ".*: (passed|failed|not proved|incomplete)( \\(.*\\))?\n  read ")
                .test(opening);
    }

    public static String render(Report report, View view) {

        Lines out = new Lines(view.colour());
        DroppedTargets dropped = DroppedTargets.in(report);
        for (FindingText.Part part : List.of(FindingText.Part.ERRORS, FindingText.Part.REST)) {
            FindingText findings = new FindingText(report, view, part, out);
            for (List<SubjectReport> block : blocks(report, view)) {
                for (SubjectReport subject : block) {
                    boolean nameSubject =
                            subject.isPackage() || report.subjects().size() > 1;
                    findings.writeSubject(subject, nameSubject, findings.groupedIn(List.of(subject)));
                    findings.writeSharedCauses(List.of(subject), nameSubject);
                }
                if (part == FindingText.Part.REST && !view.quiet()) {
                    writeSummary(report, block, dropped, view, out);
                    findings.writeCounted(block);
                }
            }
            report.findings().forEach(finding -> findings.write("", finding));
        }
        if (!view.quiet()) {
            RunsOnText.together(report, out);
            ResultLine.write(report, view, out);
        }
        return out.toString();
    }

    /** The subjects that share a summary. A system's packages share its own, so that none says "passed" if it failed. */
    private static List<List<SubjectReport>> blocks(Report report, View view) {
        return report.subjects().stream()
                .filter(subject -> view.verbose() || subject.kind().startsItsOwnProcesses())
                .map(subject -> view.verbose()
                        ? List.of(subject)
                        : report.withInstalled(subject).toList())
                .toList();
    }

    private static void writeSummary(
            Report report, List<SubjectReport> block, DroppedTargets dropped, View view, Lines out) {
        SubjectReport subject = block.get(0);
        if (!subject.wasRead() && subject.extent().filesRead() == 0) {
            return;
        }
        RunStatus status = block.stream().allMatch(SubjectReport::complete)
                ? view.statusOf(block.stream().flatMap(each -> each.findings().stream()))
                : RunStatus.INCOMPLETE;
        out.add(
                report.names().apply(subject) + (subject.version() == null ? "" : " " + subject.version()) + ": ",
                Lines.Tone.of(status),
                status.words(),
                ResultLine.counts(block, dropped));
        out.detail("read", whatWasRead(report, subject));
        if (subject.extent().manifestDigest() != null) {
            out.detail("manifest", subject.extent().manifestDigest());
        }
        SortedMap<String, List<String>> notOpenedByReason = new TreeMap<>();
        for (SubjectReport.NotOpened file : subject.extent().notOpened()) {
            notOpenedByReason
                    .computeIfAbsent(file.why(), why -> new ArrayList<>())
                    .add(file.path());
        }
        notOpenedByReason.forEach((why, paths) -> out.detail("not opened", Words.firstFew(paths) + " (" + why + ")"));
        if (!subject.built().isEmpty()) {
            out.detail(
                    "built for",
                    Words.spaced(subject.built())
                            + (subject.built().equals(subject.code().declared()) ? " (as declared)" : ""));
        }
        RunsOnText.of(subject).ifPresent(text -> out.detail("runs on", text));
        if (!subject.extent().entries().isEmpty() && subject.kind().startsItsOwnProcesses()) {
            out.detail("limited to", Words.firstFew(subject.extent().entries()) + " and what that loads");
        }
        if (subject.release().application() != null) {
            subject.release().application().lines().forEach(line -> out.detail(line.label(), line.text()));
        }
        if (subject.release().rocmRelease() != null) {
            out.detail("ROCm", subject.release().rocmRelease());
        }
        if (block.size() > 1) {
            out.detail(
                    "packages",
                    Words.firstFew(block.stream().skip(1).map(report.names()).toList()) + "; --verbose shows each");
        }
        if (subject.closure() != null) {
            writeClosure(subject.closure(), out);
        }
        if (subject.extent().pruned() != null) {
            out.detail("pruned", describePruned(subject.extent().pruned()));
        }
    }

    private static void writeClosure(SubjectReport.Libraries closure, Lines out) {
        if (closure.binaries() > 0) {
            String fates = Stream.of(
                            closure.resolved().size() + " found",
                            closure.notFound().size() + " not found",
                            closure.external().size() + " left to the system or to dependencies ("
                                    + Words.firstFew(closure.external()) + ")")
                    .filter(fate -> !fate.startsWith("0 "))
                    .collect(Collectors.joining(", "));
            int needed = closure.resolved().size()
                    + closure.notFound().size()
                    + closure.external().size();
            String howMany = needed == 0
                    ? "none"
                    : needed + ": " + (needed == closure.resolved().size() ? "all are found" : fates);
            out.detail(
                    "libraries",
                    Words.count(closure.binaries(), "binary")
                            + (closure.binaries() == 1 ? " needs " : " need ")
                            + howMany);
        }
        if (!closure.platform().isEmpty()) {
            out.detail(
                    "needs",
                    closure.platform().entrySet().stream()
                                    .map(floor -> floor.getKey() + " " + floor.getValue())
                                    .collect(Collectors.joining(", "))
                            + " or newer");
        }
        if (!closure.notChecked().isEmpty()) {
            out.detail("not checked", Words.firstFew(closure.notChecked()));
        }
    }

    public static String describePruned(Pruned pruned) {
        return Words.count(pruned.files(), "file") + ", saving " + Words.bytes(pruned.bytes())
                + (pruned.unmatched().isEmpty() ? "" : "; nothing matches " + Words.firstFew(pruned.unmatched()));
    }

    /** As in "12 files (3.4 MB); 2 have GPU code, in 5 bundles". */
    public static String whatWasRead(Report report, SubjectReport subject) {
        List<FileReport> files = report.withInstalled(subject)
                .flatMap(each -> each.files().stream())
                .toList();
        int bundles = files.stream().mapToInt(FileReport::bundles).sum();
        String gpuCode = files.size() + (files.size() == 1 ? " has" : " have") + " GPU code"
                + (bundles == 0 ? "" : ", in " + Words.count(bundles, "bundle"));
        boolean lacksKernels = subject.isPackage()
                && (subject.code().kernels() == KernelSource.RUN_TIME
                        || subject.code().kernels() == KernelSource.INHERITED);
        return Words.count(subject.extent().filesRead(), "file") + " ("
                + Words.bytes(subject.extent().bytesRead()) + "); "
                + (files.isEmpty() ? withoutGpuCode(subject) : gpuCode + (lacksKernels ? ", but no kernels" : ""));
    }

    /** Says how something without GPU code can still run on a GPU. */
    private static String withoutGpuCode(SubjectReport subject) {
        return switch (requireNonNullElse(subject.code().kernels(), KernelSource.NONE)) {
            case INHERITED -> "it uses the GPU code of its libraries, and has none of its own";
            case RUN_TIME -> "it compiles its GPU code at run time";
            case SPLIT_OFF -> "its GPU code is in separate files, which are not among the inputs";
            case OWN -> "its GPU code is in separate files, which another input has";
            case INCIDENTAL, NONE ->
                subject.runsOnOrNowhere().gpus().isEmpty()
                        ? "none has GPU code"
                        : "it has no kernels, so its GPU runtime alone decides where it runs";
        };
    }
}
