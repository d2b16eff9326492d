package org.rocmaudit.internal.cli;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.rocmaudit.internal.archive.ArchiveAudit;
import org.rocmaudit.internal.archive.ArchiveOptions;
import org.rocmaudit.internal.archive.format.ArchiveFormat;
import org.rocmaudit.internal.archive.repository.ArchiveRequest;
import org.rocmaudit.internal.archive.run.SimulatedTargets;
import org.rocmaudit.internal.archive.select.Scope;
import org.rocmaudit.internal.audit.report.Report;
import org.rocmaudit.internal.check.triage.Triage;
import org.rocmaudit.internal.judge.demand.Policy;
import org.rocmaudit.internal.model.subject.HostSystem;
import org.rocmaudit.internal.model.target.TargetTable;
import org.rocmaudit.internal.model.text.Glob;
import org.rocmaudit.internal.model.text.UsageException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The command {@code archive}, which audits the GPU packages of a whole suite. */
@Command(
        name = "archive",
        header = "Audit a whole suite, and say what needs a rebuild",
        description =
                "Verifies the repository, chooses the ROCm packages from its index, and streams them with their dependencies.",
        footer = {
            "  rocm-audit archive --suite sid --index-only",
            "  rocm-audit archive /srv/mirror --suite sid --overlay experimental --format nmu",
            "  rocm-audit archive --suite sid --all --shard 1/8 --output json=1.json"
        })
final class ArchiveCommand extends Subcommand implements SelfValidating {
    private static final Pattern SHARD = Pattern.compile("([1-9][0-9]{0,5})/([1-9][0-9]{0,5})");

    @Parameters(
            arity = "0..1",
            paramLabel = "SOURCE",
            description =
                    "A mirror's address, a local mirror, a flat repository, a Packages file or a pool directory (default: apt's mirror).")
    @Nullable
    String source;

    @Mixin
    SuiteOptions suite = new SuiteOptions();

    @Option(
            names = "--pretend",
            paramLabel = "PACKAGE=-GPU,+GPU",
            description = "Judge the suite as if this package had lost or gained targets.")
    List<String> pretended = new ArrayList<>();

    @Option(
            names = "--overlay",
            paramLabel = "SUITE",
            description =
                    "Judge the suite as if the newer ROCm sources of this one had been uploaded to it, and plan that transition.")
    @Nullable
    String overlay;

    @Option(names = "--all", description = "Read every package, not only the candidates.")
    boolean all;

    @Option(
            names = "--package",
            paramLabel = "GLOB",
            description =
                    "Audit only the candidates with such a name. With --overlay, upload only the sources that have it, or build it.")
    List<String> names = new ArrayList<>();

    @Option(names = "--index-only", description = "Show what is declared, and download no package.")
    boolean indexOnly;

    @Option(
            names = "--shard",
            paramLabel = "I/N",
            description = "Audit the Ith of N parts, counting from 1; see 'merge'.")
    @Nullable
    String shard;

    @Mixin
    JudgeOptions judging = new JudgeOptions();

    @Mixin
    OutputOptions output = new OutputOptions(ArchiveFormat.all());

    @Mixin
    ReadOptions reading = new ReadOptions();

    @Override
    public void validate(Terminal terminal, TargetTable table) {
        output.destinations.validate(terminal);
        pretended.forEach(text -> SimulatedTargets.parse(text, table));
        if (shard != null) {
            parseShard(shard);
        }
    }

    @Override
    void run(Terminal terminal, Exit exit) throws IOException {
        output.destinations.validate(terminal);
        Scope scope = new Scope(
                all, names.stream().map(Glob::new).toList(), shard == null ? null : parseShard(shard), judging.field);
        Policy policy = judging.policy(terminal, reading.targets.table(terminal), HostSystem.USUAL);
        Triage triage = judging.triage(terminal, List.of());
        ArchiveRequest request = suite.request(source, terminal);
        List<SimulatedTargets> simulated = pretended.stream()
                .map(text -> SimulatedTargets.parse(text, policy.table()))
                .toList();
        boolean pretend = !simulated.isEmpty();
        if (indexOnly && pretend) {
            throw new UsageException("--pretend needs the packages, so not --index-only");
        }

        if (overlay != null && (suite.suite == null || shard != null || pretend)) {
            throw new UsageException("--overlay needs --suite, and takes neither --shard nor --pretend");
        }

        boolean partial = indexOnly || shard != null || !names.isEmpty() || pretend;
        ArchiveFormat.requireFit(
                output.destinations.chosenFormats(), new ArchiveFormat.RunKind(pretend, overlay != null, partial));
        boolean draftsBugs = ArchiveFormat.draftsBugs(output.destinations.chosenFormats());
        ArchiveOptions options = new ArchiveOptions(request, scope, indexOnly, simulated, overlay, draftsBugs);
        Report report = reading.run(terminal, policy, pipeline -> ArchiveAudit.run(options, triage, pipeline));
        output.deliver(report, judging.renewal(policy, List.of()), terminal, exit);
    }

    private static Scope.Shard parseShard(String text) {
        Matcher parts = SHARD.matcher(text);
        if (!parts.matches() || Integer.parseInt(parts.group(1)) > Integer.parseInt(parts.group(2))) {
            throw new UsageException("--shard needs I/N with I from 1 to N, found '" + text + "'");
        }
        return new Scope.Shard(Integer.parseInt(parts.group(1)), Integer.parseInt(parts.group(2)));
    }
}
