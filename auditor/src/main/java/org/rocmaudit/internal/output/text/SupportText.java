package org.rocmaudit.internal.output.text;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.rocmaudit.internal.audit.report.ApplicationReport;
import org.rocmaudit.internal.audit.report.Report;
import org.rocmaudit.internal.audit.report.SupportReport;
import org.rocmaudit.internal.model.result.Answer;
import org.rocmaudit.internal.model.result.Cause;
import org.rocmaudit.internal.model.result.KernelRoute;
import org.rocmaudit.internal.model.target.GpuTarget;
import org.rocmaudit.internal.model.text.Words;
import org.rocmaudit.internal.output.RunStatus;

/** The text of {@code supports}: each answer with what fails and a count of the rest, and last the result. Several GPUs give a table. */
public final class SupportText {
    private static final int MOST_PATHS = 10;

    private SupportText() {}

    /** {@code couldNameEntry} says that --entry could have narrowed the question, and was not given. */
    public static String render(SupportReport report, boolean couldNameEntry, boolean colour) {
        Lines out = new Lines(colour);
        boolean severalArchitectures =
                Report.areSeveralArchitectures(report.results().stream().map(SupportReport.Result::architecture));
        for (List<SupportReport.Result> results : bySubject(report.results())) {
            SupportReport.Result first = results.get(0);
            String name = first.name()
                    + (severalArchitectures && !first.architecture().isEmpty() ? ":" + first.architecture() : "");
            if (results.size() == 1 || !first.decides()) {
                inFull(name, first, out);
            } else {
                out.add(name).table("  ", results.stream().map(SupportText::row).toList());
            }
            fixes(results).forEach(fix -> out.add("  fix: " + fix));
            settings(results, out);
            if (!first.excluded().isEmpty()) {
                out.add("  left out by --exclude: " + Words.firstFew(first.excluded()));
            }
        }
        report.through().forEach(route -> out.add(route.advice()));
        if (report.dependsOnUnchecked()) {
            out.add("Not checked, as they are not among the inputs (give their packages to --with): "
                    + String.join(", ", report.unchecked()));
        }
        if (couldNameEntry && report.results().stream().anyMatch(SupportText::namesNoApplication)) {
            out.add(
                    "This answer is about all the binaries of the input together. To ask about one program, give its path to --entry.");
        }
        return out.toString();
    }

    /** The last line, for a run that has come to this status. */
    public static String result(SupportReport report, RunStatus status, boolean colour) {
        Lines out = new Lines(colour);
        if (report.answer() == Answer.YES && status != RunStatus.PASSED) {
            ResultLine.write(
                    out,
                    Lines.Tone.of(status),
                    status.words(),
                    ", as --strict needs every library checked: " + Words.firstFew(report.unchecked()));
        } else {
            ResultLine.write(
                    out,
                    Lines.Tone.of(report.answer()),
                    Words.label(report.answer()),
                    caveat(report.answer(), report.unchecked()));
        }
        return out.toString();
    }

    private static boolean namesNoApplication(SupportReport.Result result) {
        return !result.binaries().isEmpty() && result.setting().application() == null;
    }

    /** Two subjects can have one name; the second begins where the first GPU comes again. */
    private static List<List<SupportReport.Result>> bySubject(List<SupportReport.Result> results) {
        List<List<SupportReport.Result>> subjects = new ArrayList<>();
        List<SupportReport.Result> current = new ArrayList<>();
        for (SupportReport.Result result : results) {
            if (current.isEmpty()
                    || !current.get(0).name().equals(result.name())
                    || current.get(0).target().equals(result.target())) {
                current = new ArrayList<>();
                subjects.add(current);
            }
            current.add(result);
        }
        return subjects;
    }

    /** What to do about the first binary that is shown for each GPU. */
    private static Stream<String> fixes(List<SupportReport.Result> results) {
        if (results.get(0).decides()
                && results.get(0).binaries().isEmpty()
                && results.get(0).answer().fails()) {
            return Stream.of(Cause.NO_GPU_CODE.remedy());
        }
        return results.stream()
                .filter(result -> !isAboutWholeSubject(result))
                .flatMap(result -> worstOf(groups(result).get(0).get(0).causes()))
                .map(SupportReport.Blocker::fix)
                .distinct();
    }

    private static Stream<SupportReport.Blocker> worstOf(List<SupportReport.Blocker> causes) {
        Answer worst = causes.stream().map(cause -> cause.kind().answer()).reduce(Answer.YES, Answer::orWorse);
        return causes.stream().filter(cause -> cause.kind().answer() == worst);
    }

    private static void settings(List<SupportReport.Result> results, Lines out) {
        ApplicationReport application = results.get(0).setting().application();
        if (application != null) {
            application.lines().forEach(line -> out.add("  " + line.label() + ": " + line.text()));
        }
        results.stream()
                .flatMap(result -> result.setting().runtimes().stream())
                .distinct()
                .forEach(runtime -> out.add("  runtime: " + runtime));
        results.stream()
                .flatMap(result -> result.setting().environment().stream())
                .distinct()
                .forEach(note -> out.add("  environment: " + note));
        Map<String, List<String>> gpusByOverride = new LinkedHashMap<>();
        for (SupportReport.Result result : results) {
            String override = result.setting().override();
            // An override that names the GPU itself only undoes the one that is set.
            if (override != null
                    && override.endsWith("="
                            + GpuTarget.of(GpuTarget.processorOf(result.target()))
                                    .version())) {
                out.add("  it would run on " + result.target() + " if you unset HSA_OVERRIDE_GFX_VERSION");
            } else if (override != null) {
                gpusByOverride
                        .computeIfAbsent(override, key -> new ArrayList<>())
                        .add(result.target());
            }
        }
        gpusByOverride.forEach((override, gpus) -> out.add("  it would run on " + Words.spaced(gpus) + " with "
                + override + "; that is unofficial, and AMD does not support it"));
    }

    private static String caveat(Answer answer, List<String> unchecked) {
        return answer == Answer.YES && !unchecked.isEmpty()
                ? (unchecked.size() == 1
                                ? ", if this unchecked library works too: "
                                : ", if these unchecked libraries work too: ")
                        + Words.firstFew(unchecked)
                : "";
    }

    /** Whether the answer comes from having no binaries, or from unread files, so that no binary explains it. */
    private static boolean isAboutWholeSubject(SupportReport.Result result) {
        return result.binaries().isEmpty() || (!result.complete() && result.answer() == Answer.UNKNOWN);
    }

    private static String reasonOfSubject(SupportReport.Result result) {
        if (!result.complete()) {
            return "it could not all be read";
        }
        return (result.promised() ? "it declares targets, but has" : "it has")
                + " no AMD GPU code, and loads none from the other inputs";
    }

    private static void inFull(String name, SupportReport.Result result, Lines out) {
        if (!result.decides()) {
            out.add(name + " uses no GPU");
            return;
        }
        out.add(
                name + " on " + result.target() + ": ",
                Lines.Tone.of(result.answer()),
                Words.label(result.answer()),
                isAboutWholeSubject(result)
                        ? "; " + reasonOfSubject(result)
                        : caveat(result.answer(), result.unchecked()));
        for (List<SupportReport.Binary> group : groups(result)) {
            Answer answer = group.get(0).answer();
            String files = group.size() == 1 ? group.get(0).path() : Words.count(group.size(), "binary");
            out.add(
                    "  ",
                    Lines.Tone.of(answer),
                    Lines.pad(Words.label(answer), 7),
                    " " + files + ": " + reasonOfGroup(group));
            if (group.size() > 1 && answer != Answer.YES) {
                listPaths(group, out);
            }
        }
        if (!result.setAside().isEmpty()) {
            out.add("  not counted, as they are for another GPU or CPU: "
                    + Words.firstFew(result.setAside().stream()
                            .map(SupportReport.Binary::path)
                            .toList()));
        }
    }

    private static void listPaths(List<SupportReport.Binary> group, Lines out) {
        String indent = " ".repeat(12);
        group.stream().limit(MOST_PATHS).forEach(binary -> out.add(indent + binary.path()));
        if (group.size() > MOST_PATHS) {
            out.add(indent + "and " + (group.size() - MOST_PATHS) + " more, which --format json lists");
        }
    }

    /** Groups the binaries that read alike. The worst come first, and among them those whose own code is at fault. */
    private static List<List<SupportReport.Binary>> groups(SupportReport.Result result) {
        List<SupportReport.Binary> binaries = new ArrayList<>(result.binaries());
        binaries.sort(Comparator.comparing(SupportReport.Binary::answer)
                .thenComparing(SupportText::hasOwnGap)
                .reversed());
        Map<String, List<SupportReport.Binary>> groups = new LinkedHashMap<>();
        for (SupportReport.Binary binary : binaries) {
            String wording = binary.answer() == Answer.YES ? binary.verdict() + remarks(binary) : binary.reason();
            groups.computeIfAbsent(wording, key -> new ArrayList<>()).add(binary);
        }
        return List.copyOf(groups.values());
    }

    private static boolean hasOwnGap(SupportReport.Binary binary) {
        return binary.causes().stream()
                .anyMatch(cause ->
                        cause.path().equals(binary.path()) && !cause.kind().stopsLoading());
    }

    private static String remarks(SupportReport.Binary binary) {
        return binary.remarks().stream().map(remark -> "; " + remark).collect(joining());
    }

    private static String reasonOfGroup(List<SupportReport.Binary> group) {
        List<String> reasons =
                group.stream().map(SupportReport.Binary::reason).distinct().toList();
        KernelRoute via = group.get(0).via();
        if (reasons.size() > 1 && (via == KernelRoute.INHERITED || via == KernelRoute.RUN_TIME)) {
            return (via == KernelRoute.INHERITED
                            ? "they use the kernels of their libraries"
                            : "their kernels are compiled at run time")
                    + remarks(group.get(0));
        }
        return Words.firstFew(reasons);
    }

    private static List<String> row(SupportReport.Result result) {
        List<List<SupportReport.Binary>> groups = groups(result);
        String why;
        if (isAboutWholeSubject(result)) {
            why = reasonOfSubject(result);
        } else if (result.answer() == Answer.YES) {
            why = groups.stream().map(SupportText::reasonOfGroup).collect(joining("; "));
        } else {
            SupportReport.Binary first = groups.get(0).get(0);
            long failing = result.binaries().stream()
                    .filter(binary -> binary.answer() != Answer.YES)
                    .count();
            why = first.path() + ": " + first.reason() + (failing == 1 ? "" : " (and " + (failing - 1) + " more)");
        }
        return List.of(result.target(), Words.label(result.answer()), why);
    }
}
