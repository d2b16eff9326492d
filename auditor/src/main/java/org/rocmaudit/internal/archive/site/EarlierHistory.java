package org.rocmaudit.internal.archive.site;

import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.rocmaudit.internal.audit.report.Report;
import org.rocmaudit.internal.model.facts.PosixPath;

/** Converts a history of an earlier release, which knew a finding only by the opening words of its message. */
public final class EarlierHistory {
    private static final Pattern FROM_FIRST_TARGET_OR_COUNT = Pattern.compile("(?:^| )(?:gfx[0-9]|[0-9]+ ).*");

    private EarlierHistory() {}

    /** Each open finding takes its places and targets from the first of the reports that has it. */
    public static History convert(History old, List<Report> reports) {
        Map<List<String>, List<History.Seen>> byWords = new HashMap<>();
        reports.forEach(report -> History.Seen.in(report, 0, "")
                .collect(Collectors.groupingBy(EarlierHistory::words))
                .forEach(byWords::putIfAbsent));
        Map<Object, History.Seen> converted = new LinkedHashMap<>();
        for (History.Seen seen : old.findings()) {
            for (History.Seen part :
                    seen.dates().fixed() == null ? byWords.getOrDefault(words(seen), List.of(seen)) : List.of(seen)) {
                converted.putIfAbsent(
                        part.equals(seen) ? seen : part.identity(),
                        new History.Seen(
                                part.name(),
                                part.architecture(),
                                part.rule(),
                                part.severity(),
                                part.message(),
                                part.place(),
                                part.key(),
                                seen.dates(),
                                seen.options()));
            }
        }
        return new History(History.FORMAT, 1, old.suite(), old.runs(), List.copyOf(converted.values()));
    }

    private static List<String> words(History.Seen seen) {
        return List.of(
                seen.name(),
                seen.architecture(),
                seen.rule(),
                FROM_FIRST_TARGET_OR_COUNT
                        .matcher(PosixPath.withoutMinorVersions(seen.message()))
                        .replaceFirst(""));
    }
}
