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
        header = "Check a whole Debian suite, or plan a ROCm transition.",
        description =
                "Verifies the repository, picks the packages that have to do with ROCm, and checks each together with its dependencies. The first run on sid downloads about 5 GB; later runs read only what is new.",
        footer = {
            "  # Archive QA:",
            "  rocm-audit archive --suite sid --output html=sid.html --output json=sid.json",
            "  # The ROCm team, before uploading a new release:",
            "  rocm-audit archive --suite sid --overlay experimental --output nmu=rebuilds.txt",
            "  # A porter, who wants the suite to run on a new GPU:",
            "  rocm-audit archive --suite sid --expect gfx950 --format nmu",
            "  # Your own packages, in a directory:",
            "  rocm-audit archive ./pool"
        })
final class ArchiveCommand extends Subcommand implements SelfValidating {
    private static final Pattern SHARD = Pattern.compile("([1-9][0-9]{0,5})/([1-9][0-9]{0,5})");

    @Parameters(
            arity = "0..1",
            paramLabel = "SOURCE",
            description =
                    "A mirror's URL, a local mirror, a flat repository, a Packages file or a directory of packages (default: apt's mirror).")
    @Nullable
    String source;

    @Mixin
    SuiteOptions suite = new SuiteOptions();

    @Option(
            names = "--pretend",
            paramLabel = "PACKAGE=-GPU,+GPU",
            description = "Show what would change if this package lost (-) or gained (+) targets.")
    List<String> pretended = new ArrayList<>();

    @Option(
            names = "--overlay",
            paramLabel = "SUITE",
            description =
                    "Plan a transition: check the suite as if this other suite's newer ROCm sources had been uploaded to it.")
    @Nullable
    String overlay;

    @Option(names = "--all", description = "Check every package, also those that show no sign of ROCm.")
    boolean all;

    @Option(
            names = "--package",
            paramLabel = "GLOB",
            description =
                    "Check only the packages with such a name. With --overlay, upload only the sources that have such a name or build such a package.")
    List<String> names = new ArrayList<>();

    @Option(names = "--index-only", description = "Read only the repository's indexes, and download no package.")
    boolean indexOnly;

    @Option(
            names = "--shard",
            paramLabel = "I/N",
            description = "Check only part I of N, counting from 1. 'merge' joins the reports.")
    @Nullable
    String shard;

    @Mixin
    JudgeOptions judging = new JudgeOptions();

    @Mixin
    ArchiveOutputOptions output = new ArchiveOutputOptions();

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
            throw new UsageException("--pretend has to read the packages, so it cannot be used with --index-only");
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
