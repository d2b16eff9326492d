package org.rocmaudit.internal.slim;

import java.io.IOException;
import java.util.List;
import org.rocmaudit.internal.audit.Inputs;
import org.rocmaudit.internal.audit.Outcome;
import org.rocmaudit.internal.audit.Pipeline;
import org.rocmaudit.internal.audit.describe.FindingGroups;
import org.rocmaudit.internal.audit.report.FindingReport;
import org.rocmaudit.internal.check.Rules;
import org.rocmaudit.internal.input.Pruned;
import org.rocmaudit.internal.input.place.PlacedInput;
import org.rocmaudit.internal.input.scan.FileScanner;
import org.rocmaudit.internal.judge.Judge;
import org.rocmaudit.internal.model.facts.Entry;
import org.rocmaudit.internal.model.facts.SubjectKind;
import org.rocmaudit.internal.model.finding.RuleIds;
import org.rocmaudit.internal.model.subject.Subject;
import org.rocmaudit.internal.model.target.GpuTarget;
import org.rocmaudit.internal.model.text.Glob;
import org.rocmaudit.internal.model.text.UsageException;
import org.rocmaudit.internal.slim.closure.ClosureBuilder;
import org.rocmaudit.internal.slim.closure.ClosureReport;
import org.rocmaudit.internal.slim.extract.ExtractOptions;
import org.rocmaudit.internal.slim.extract.Extraction;
import org.rocmaudit.internal.slim.size.SizeBuilder;
import org.rocmaudit.internal.slim.size.SizeReport;

/** What the commands {@code closure}, {@code size} and {@code extract} ask of the judge. */
public record Slimming(Pipeline pipeline) {
    public Outcome<ClosureReport> closure(Inputs inputs, List<GpuTarget> gpus) throws IOException {
        return pipeline.aboutOneSubject(
                inputs,
                Pipeline.Proof.ALL_BINARIES_CHECKED,
                subject -> new ClosureBuilder(subject.judge(), gpus)
                        .build(inputs.placement(), subject.input().pruned()));
    }

    public Outcome<SizeReport> size(Inputs inputs, SizeBuilder.Options question) throws IOException {
        return pipeline.aboutOneSubject(inputs.readWhole(), proofFor(inputs), subject -> {
            List<FindingReport> overBudget = FindingGroups.of(
                    Rules.of(RuleIds.SIZE_OVER_BUDGET, subject.judge().audit()));
            List<String> unread = Pipeline.unproved(List.of(subject.judge().audit()), Pipeline.Proof.ALL_FILES_READ);
            return new SizeBuilder(subject.input(), subject.judge())
                    .build(inputs.entries(), question, inputs.placement(), overBudget, unread);
        });
    }

    /** Plans an extract. The input is read a second time only when that is written. */
    public Outcome<Extraction> extraction(Inputs inputs, ExtractOptions options) throws IOException {
        Outcome<Extraction> outcome =
                pipeline.aboutOneSubject(inputs, proofFor(inputs), subject -> plan(subject, inputs, options));
        Extraction planned = outcome.report();
        return planned == null || !outcome.unread().isEmpty() ? outcome : new Outcome<>(planned, planned.unreadable());
    }

    private Extraction plan(Pipeline.OneSubject subject, Inputs inputs, ExtractOptions options) throws IOException {
        Pruned pruned = subject.input().pruned();
        List<String> unmatched = pruned == null ? List.of() : pruned.unmatched();
        for (String pattern : unmatched) {
            if (!matchesADeletedFile(pattern, subject.input())) {
                throw new UsageException("--without " + pattern + " matches nothing");
            }
        }
        Subject whole =
                pruned == null ? subject.input().subject() : subject.unpruned().get();
        // Only --without, --keep and an image's command concern files that the entry points do not lead to.
        boolean entriesSuffice = options.kept().isEmpty() && whole.kind() != SubjectKind.IMAGE;
        Judge before = pruned == null && (inputs.entries().isEmpty() || entriesSuffice)
                ? subject.judge()
                : Judge.of(whole, pipeline.policy());
        FileScanner scanner = pipeline.environment().tools().files();
        return new Extraction(
                subject.input(),
                subject.judge(),
                new Extraction.Original(whole, before),
                options,
                inputs.placement(),
                scanner);
    }

    /** A file that a later layer deleted is still in the image, and --keep-layers would keep it there. */
    private static boolean matchesADeletedFile(String pattern, PlacedInput input) {
        Glob glob = new Glob(pattern);
        return input.layers().stream()
                .flatMap(layer -> layer.entries().stream())
                .map(Entry::path)
                .anyMatch(glob::matchesPath);
    }

    /** To take only what the entry points need, one has to know what each binary loads. */
    private static Pipeline.Proof proofFor(Inputs inputs) {
        return inputs.entries().isEmpty() ? Pipeline.Proof.ALL_FILES_READ : Pipeline.Proof.ALL_BINARIES_CHECKED;
    }
}
