package org.rocmaudit.internal.output.text;

import static java.util.stream.Collectors.joining;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.rocmaudit.internal.audit.report.Report;
import org.rocmaudit.internal.audit.report.SupportReport;
import org.rocmaudit.internal.model.facts.LibraryRole;
import org.rocmaudit.internal.model.result.Answer;
import org.rocmaudit.internal.model.result.KernelRoute;
import org.rocmaudit.internal.model.text.Words;

/** The text of {@code supports}: the answer, then what fails, then a count of the rest. Several GPUs give a table. */
public final class SupportText {
    private SupportText() {}

    public static String render(SupportReport report, boolean colour) {
        Lines out = new Lines(colour);
        if (report.results().size() > 1) {
            out.add(
                    "overall: ",
                    tone(report.answer()),
                    Words.label(report.answer()),
                    caveat(report.answer(), report.unchecked()));
        }
        boolean several = Report.areSeveral(report.results().stream().map(SupportReport.Result::architecture));
        for (List<SupportReport.Result> results : bySubject(report.results())) {
            SupportReport.Result first = results.get(0);
            String name = first.name() + (several && !first.architecture().isEmpty() ? ":" + first.architecture() : "");
            if (results.size() == 1 || !first.decides()) {
                inFull(name, first, out);
            } else {
                out.add(name).table("  ", results.stream().map(SupportText::row).toList());
            }
            settings(results, out);
        }
        report.through().forEach(route -> out.add(route.advice()));
        // Only another runtime can turn a no into a yes.
        boolean mayChange =
                !report.answer().fails() || report.unchecked().stream().anyMatch(LibraryRole.RUNTIME::includes);
        if (!report.unchecked().isEmpty() && mayChange) {
            out.add("not available to check (add them with --with): " + String.join(", ", report.unchecked()));
        }
        return out.toString();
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

    private static void settings(List<SupportReport.Result> results, Lines out) {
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
            Optional.ofNullable(result.setting().override())
                    .ifPresent(override -> gpusByOverride
                            .computeIfAbsent(override, key -> new ArrayList<>())
                            .add(result.target()));
        }
        gpusByOverride.forEach((override, gpus) -> out.add("  it would run on " + Words.spaced(gpus) + " with "
                + override + "; that is unofficial, and AMD does not support it"));
    }

    private static String caveat(Answer answer, List<String> unchecked) {

        return answer == Answer.YES && !unchecked.isEmpty()
                ? " for its own code; not supplied: " + Words.firstFew(unchecked)
                : "";
    }

    private static String silence(SupportReport.Result result) {
        return result.complete()
                ? (result.promised() ? "it declares targets, but has " : "")
                        + "no AMD GPU code, and no supplied library that has any"
                : "it could not all be read";
    }

    private static void inFull(String name, SupportReport.Result result, Lines out) {
        if (!result.decides()) {
            out.add(name + " uses no GPU");
            return;
        }
        boolean silent = result.binaries().isEmpty() || (!result.complete() && result.answer() == Answer.UNKNOWN);
        out.add(
                name + " on " + result.target() + ": ",
                tone(result.answer()),
                Words.label(result.answer()),
                silent ? "; " + silence(result) : caveat(result.answer(), result.unchecked()));
        for (List<SupportReport.Binary> group : groups(result)) {
            Answer answer = group.get(0).answer();
            out.add("  ", tone(answer), Lines.pad(Words.label(answer), 7), " " + describe(group));
            if (group.size() > 1 && answer != Answer.YES) {
                group.forEach(binary -> out.add("            " + binary.path()));
            }
        }
        if (!result.setAside().isEmpty()) {
            out.add("  set aside, as not meant for this GPU or machine: "
                    + Words.firstFew(result.setAside().stream()
                            .map(SupportReport.Binary::path)
                            .toList()));
        }
    }

    /** The worst first, and of those the ones that are at fault themselves. */
    private static List<List<SupportReport.Binary>> groups(SupportReport.Result result) {
        Map<Object, List<SupportReport.Binary>> groups = new LinkedHashMap<>();
        result.binaries().stream()
                .sorted(Comparator.comparing((SupportReport.Binary binary) -> binary.answer())
                        .reversed()
                        .thenComparing(binary -> !hasOwnGap(binary)))
                .forEach(binary -> groups.computeIfAbsent(key(binary), key -> new ArrayList<>())
                        .add(binary));
        return List.copyOf(groups.values());
    }

    private static boolean hasOwnGap(SupportReport.Binary binary) {
        return binary.causes().stream()
                .anyMatch(cause ->
                        cause.path().equals(binary.path()) && !cause.kind().stopsLoading());
    }

    private static Object key(SupportReport.Binary binary) {
        return binary.answer() == Answer.YES ? binary.verdict() + remarks(binary) : binary.reason();
    }

    private static String remarks(SupportReport.Binary binary) {
        return binary.remarks().stream().map(remark -> "; " + remark).collect(joining());
    }

    private static String describe(List<SupportReport.Binary> group) {
        return (group.size() == 1 ? group.get(0).path() : Words.count(group.size(), "binary")) + ": " + way(group);
    }

    private static String way(List<SupportReport.Binary> group) {
        List<String> reasons =
                group.stream().map(SupportReport.Binary::reason).distinct().toList();
        KernelRoute via = group.get(0).via();
        if (reasons.size() > 1 && (via == KernelRoute.INHERITED || via == KernelRoute.RUN_TIME)) {
            return (via == KernelRoute.INHERITED ? "through the libraries that they load" : "compiled at run time")
                    + remarks(group.get(0));
        }
        return Words.firstFew(reasons);
    }

    private static List<String> row(SupportReport.Result result) {
        List<List<SupportReport.Binary>> groups = groups(result);
        String why;
        if (groups.isEmpty() || (!result.complete() && result.answer() == Answer.UNKNOWN)) {
            why = silence(result);
        } else if (result.answer() == Answer.YES) {
            why = groups.stream().map(SupportText::way).collect(joining("; "));
        } else {
            SupportReport.Binary first = groups.get(0).get(0);
            long more = result.binaries().stream()
                            .filter(binary -> binary.answer() != Answer.YES)
                            .count()
                    - 1;
            why = first.path() + ": " + first.reason() + (more == 0 ? "" : " (and " + more + " more)");
        }
        return List.of(result.target(), Words.label(result.answer()), why);
    }

    private static Lines.Tone tone(Answer answer) {
        return switch (answer) {
            case YES -> Lines.Tone.GOOD;
            case NO -> Lines.Tone.BAD;
            case PARTLY, UNKNOWN -> Lines.Tone.DOUBTFUL;
        };
    }
}
