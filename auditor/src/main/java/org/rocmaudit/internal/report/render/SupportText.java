package org.rocmaudit.internal.report.render;

import java.util.List;
import org.rocmaudit.internal.judge.Verdict;
import org.rocmaudit.internal.report.json.SupportReport;

/** The text of {@code supports}: the answer first, then each binary's. */
public final class SupportText {
    private SupportText() {}

    public static String render(SupportReport report, boolean colour) {
        Lines out = new Lines(colour);
        for (SupportReport.Result result : report.results()) {
            String none = result.complete() ? "; no GPU code and no link to a ROCm library" : "; it could not be read";
            out.add(
                    result.name() + " on " + result.target() + ": ",
                    tone(result.answer()),
                    result.answer(),
                    result.binaries().isEmpty() ? none : "");
            for (Verdict answer : result.binaries()) {
                String word = SupportReport.word(answer.verdict(), true);
                out.add("  ", tone(word), Lines.pad(word, 7), " " + answer.path() + ": " + answer.reason());
            }
            List<String> unchecked = result.binaries().stream()
                    .flatMap(answer -> answer.unchecked().stream())
                    .distinct()
                    .sorted()
                    .toList();
            if (!unchecked.isEmpty()) {
                out.add("  not available to check (add them with --with): " + String.join(", ", unchecked));
            }
        }
        if (report.results().size() > 1) {
            out.add("overall: ", tone(report.answer()), report.answer(), "");
        }
        return out.toString();
    }

    private static Lines.Tone tone(String answer) {
        return switch (answer) {
            case "yes" -> Lines.Tone.GOOD;
            case "no" -> Lines.Tone.BAD;
            default -> Lines.Tone.DOUBTFUL;
        };
    }
}
