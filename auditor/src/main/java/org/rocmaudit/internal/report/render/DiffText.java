package org.rocmaudit.internal.report.render;

import static java.util.Objects.requireNonNullElse;

import java.util.List;
import java.util.function.Function;
import org.rocmaudit.internal.report.Diff;
import org.rocmaudit.internal.report.json.TargetUsage;
import org.rocmaudit.internal.text.Words;

/** The text of {@code diff}. */
public final class DiffText {
    private DiffText() {}

    public static String render(Diff diff, boolean colour) {
        Lines out = new Lines(colour);
        for (Diff.Change change : diff.subjects()) {
            String versions = requireNonNullElse(change.oldVersion(), "absent") + " -> "
                    + requireNonNullElse(change.newVersion(), "absent");
            out.add(change.name() + (versions.equals(" -> ") ? "" : " " + versions));
            if (!change.lost().isEmpty()) {
                String served = change.lostButServed().isEmpty()
                        ? ""
                        : " (still served indirectly: " + Words.spaced(change.lostButServed()) + ")";
                out.add("  ", Lines.Tone.BAD, "lost", "       " + Words.spaced(change.lost()) + served);
            }
            list("gained", change.gained(), out);
            if (change.lost().isEmpty() && change.gained().isEmpty()) {
                out.detail("targets", "unchanged");
            }
            out.table(
                    "    ",
                    change.targets().stream()
                            .map(target -> List.of(
                                    target.target(),
                                    sides(
                                                    target,
                                                    usage -> usage.kernels() == null
                                                            ? "uncounted"
                                                            : usage.kernels().toString(),
                                                    "0")
                                            + " kernels",
                                    sides(target, usage -> Words.bytes(usage.bytes()), "0 B")))
                            .toList());
            list("now needs", change.librariesAdded(), out);
            list("no longer needs", change.librariesRemoved(), out);
            list("no longer finds", change.librariesBroken(), out);
            change.findingsAdded()
                    .forEach(finding -> out.detail(
                            "new", Words.label(finding.severity()) + " " + FindingText.headline("", finding)));
            change.findingsRemoved()
                    .forEach(finding -> out.detail(
                            "gone", Words.label(finding.severity()) + " " + FindingText.headline("", finding)));
        }
        return out.toString();
    }

    private static String sides(Diff.TargetChange change, Function<TargetUsage, String> figure, String none) {
        String before = change.before() == null ? none : figure.apply(change.before());
        String after = change.after() == null ? none : figure.apply(change.after());
        return before.equals(after) ? before : before + " -> " + after;
    }

    private static void list(String label, List<String> items, Lines out) {
        if (!items.isEmpty()) {
            out.detail(label, Words.spaced(items));
        }
    }
}
