package org.rocmaudit.internal.check;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.rocmaudit.internal.facts.FileFacts;
import org.rocmaudit.internal.judge.Audit;
import org.rocmaudit.internal.place.Subject;
import org.rocmaudit.internal.place.SubjectKind;

/** Applies the user's overrides and those that packages ship, and reports the ones that are of no use. */
public final class Overrides {

    static final Rule MALFORMED = new AboutOverrides("malformed-override", Severity.ERROR);
    static final Rule UNUSED = new AboutOverrides("unused-override", Severity.INFO);

    private final List<OverrideLine> given;
    private final Set<OverrideLine> used = new HashSet<>();
    private final Set<OverrideLine> concerned = new HashSet<>();

    public Overrides(List<OverrideLine> given) {
        this.given = given;
    }

    /** The findings, with the covered ones marked, and those about the subject's shipped overrides. */
    public List<Finding> apply(Subject subject, List<Finding> findings) {
        String shippedPath = FileFacts.SHIPPED_OVERRIDES + subject.name();
        List<OverrideLine> shipped = subject.control() == null
                ? List.of()
                : OverrideLine.parse(
                        shippedPath, subject.tree().text(shippedPath).orElse(""));
        List<OverrideLine> active = Stream.concat(given.stream(), shipped.stream())
                .filter(line -> line.concerns(subject))
                .toList();
        concerned.addAll(active);
        List<Finding> result = new ArrayList<>();
        for (Finding finding : findings) {
            List<OverrideLine> covering =
                    active.stream().filter(line -> line.covers(finding)).toList();
            used.addAll(covering);
            result.add(
                    covering.isEmpty()
                            ? finding
                            : finding.overridden(covering.get(0).reason()));
        }
        // An installed package's closure findings go to its system, so its overrides may well be idle there.
        if (subject.kind() == SubjectKind.PACKAGE && subject.isComplete()) {
            result.addAll(review(shipped.stream()
                    .filter(line -> given.stream().noneMatch(other -> isCopy(line, other)))
                    .toList()));
        }
        return result;
    }

    private static boolean isCopy(OverrideLine a, OverrideLine b) {
        return a.rule().equals(b.rule()) && a.context().equals(b.context());
    }

    /** Findings about the given overrides, once every subject has been seen. */
    public List<Finding> reviewGiven() {
        return review(given);
    }

    private List<Finding> review(List<OverrideLine> lines) {
        List<Finding> findings = new ArrayList<>();
        for (OverrideLine line : lines) {
            if (line.fault() != null) {
                findings.add(MALFORMED
                        .finding(line.place() + ": " + line.fault())
                        .fix("write it as [PACKAGE:] RULE [CONTEXT]"));
            } else if (concerned.contains(line) && !used.contains(line)) {
                findings.add(UNUSED.finding(line.place() + ": " + (line.rule() + " " + line.context()).strip()
                                + " matches no finding")
                        .fix("remove the line"));
            }
        }
        return findings;
    }

    /** These rules are about the findings of the others, so {@link Overrides} reports them itself. */
    private static final class AboutOverrides extends Rule {
        AboutOverrides(String id, Severity severity) {
            super(id, severity);
        }

        @Override
        void check(Audit audit, Consumer<Finding> report) {}
    }
}
