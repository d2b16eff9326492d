package org.rocmaudit.internal.report;

import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.rocmaudit.internal.check.Finding;
import org.rocmaudit.internal.check.Overrides;
import org.rocmaudit.internal.check.Rules;
import org.rocmaudit.internal.facts.Node;
import org.rocmaudit.internal.facts.Stanza;
import org.rocmaudit.internal.isa.GpuTarget;
import org.rocmaudit.internal.judge.Audit;
import org.rocmaudit.internal.judge.ClosureReview;
import org.rocmaudit.internal.judge.Coverage;
import org.rocmaudit.internal.judge.DeclaredField;
import org.rocmaudit.internal.judge.Policy;
import org.rocmaudit.internal.judge.Rebuild;
import org.rocmaudit.internal.judge.RocmRelease;
import org.rocmaudit.internal.judge.loader.Need;
import org.rocmaudit.internal.place.Subject;
import org.rocmaudit.internal.place.SubjectKind;
import org.rocmaudit.internal.place.assemble.Assembled;
import org.rocmaudit.internal.place.assemble.Pruned;

/** Runs the rules over each subject and collects the report. */
public final class ReportBuilder {
    private static final Comparator<Finding> WORST_FIRST =
            Comparator.comparing(Finding::severity).reversed();

    private final Policy policy;
    private final Triage triage;
    private final Detail detail;
    private final Overrides overrides;
    private final Set<List<String>> baseline = new HashSet<>();
    private final List<SubjectReport> subjects = new ArrayList<>();

    /** How much a report says. */
    public enum Detail {
        FILES,
        BUNDLES
    }

    public ReportBuilder(Policy policy, Triage triage, Detail detail) {
        this.policy = policy;
        this.triage = triage;
        this.detail = detail;
        this.overrides = new Overrides(triage.overrides());
        for (SubjectReport old : triage.baseline() == null
                ? List.<SubjectReport>of()
                : triage.baseline().subjects()) {
            Stream.concat(old.findings().stream(), old.known().stream())
                    .forEach(finding -> baseline.add(key(old.identity(), finding)));
        }
    }

    /** A new upload may rename libfoo.so.1.2 to libfoo.so.1.3, which makes no finding new. */
    static List<String> key(String identity, Finding finding) {
        return List.of(identity, finding.rule(), finding.context().replaceAll("(\\.so\\.[0-9]+)[.0-9]*", "$1"));
    }

    public void add(Assembled input, Collection<String> sourcesNeeded) {
        Audit audit = new Audit(input.subject(), policy);
        subjects.add(describe(audit, input.pruned(), sourcesNeeded));
        audit.installed().forEach(installed -> subjects.add(describe(installed, null, List.of())));
    }

    public Report build() {
        return new Report(
                Report.SCHEMA,
                List.copyOf(subjects),
                overrides.reviewGiven().stream().filter(triage::keeps).toList(),
                null);
    }

    private SubjectReport describe(Audit audit, @Nullable Pruned pruned, Collection<String> sourcesNeeded) {
        Subject subject = audit.subject();
        Stanza control = subject.control();
        String identity =
                SubjectReport.identity(subject.kind(), subject.name(), control == null ? "" : control.architecture());
        List<Finding> standing = new ArrayList<>();
        List<Finding> overridden = new ArrayList<>();
        List<Finding> known = new ArrayList<>();
        for (Finding finding : overrides.apply(subject, Rules.check(audit)).stream()
                .filter(triage::keeps)
                .sorted(WORST_FIRST)
                .toList()) {
            boolean unread = finding.rule().equals(Rules.UNREADABLE_FILE);
            if (finding.overrideReason() != null) {
                overridden.add(finding);
            } else if (!unread && baseline.contains(key(identity, finding))) {
                known.add(finding);
            } else {
                standing.add(finding);
            }
        }
        List<Node> regular =
                audit.filesWithInstalled().stream().filter(Node::isFile).toList();
        boolean unread = control != null && !subject.wasRead();
        return new SubjectReport(
                subject.name(),
                control == null ? null : control.version(),
                subject.kind(),
                subject.isComplete(),
                Optional.ofNullable(control)
                        .flatMap(fields -> DeclaredField.of(fields, policy))
                        .map(field -> strings(field.targets()))
                        .orElse(null),
                audit.builtProcessors().stream()
                        .filter(name -> GpuTarget.of(name).isAmd())
                        .toList(),
                audit.gpuFiles().stream()
                        .map(file -> FileReport.of(file, detail == Detail.BUNDLES))
                        .toList(),
                standing,
                overridden,
                known,
                !subject.wasRead() ? null : audit.kernelSource(),
                unread ? Coverage.ofIndex(audit) : Coverage.of(audit),
                strings(Rebuild.lacking(audit)),
                regular.size(),
                regular.stream().mapToLong(file -> file.entry().size()).sum(),
                control == null
                        ? null
                        : new SubjectReport.Debian(
                                control.architecture(),
                                control.sourceName(),
                                control.sourceVersion(),
                                control.text("Maintainer"),
                                List.copyOf(sourcesNeeded)),
                !subject.wasRead() || subject.kind() == SubjectKind.INSTALLED_PACKAGE
                        ? null
                        : libraries(audit.closures()),
                subject.kind() == SubjectKind.INSTALLED_PACKAGE
                        ? null
                        : RocmRelease.of(subject.tree()).orElse(null),
                pruned);
    }

    private static SubjectReport.Libraries libraries(ClosureReview review) {
        return new SubjectReport.Libraries(
                review.closures().size(),
                review.resolved().map(Need::name).distinct().sorted().toList(),
                List.copyOf(review.external()),
                List.copyOf(review.notFound().keySet()),
                review.notChecked());
    }

    private static List<String> strings(List<GpuTarget> targets) {
        return targets.stream().map(GpuTarget::toString).toList();
    }
}
