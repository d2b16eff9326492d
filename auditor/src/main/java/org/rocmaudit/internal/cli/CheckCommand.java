package org.rocmaudit.internal.cli;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.rocmaudit.internal.audit.BuildRequest;
import org.rocmaudit.internal.audit.Inputs;
import org.rocmaudit.internal.audit.describe.SubjectDescription;
import org.rocmaudit.internal.check.triage.OverrideLine;
import org.rocmaudit.internal.check.triage.Triage;
import org.rocmaudit.internal.input.deb.SourcePackage;
import org.rocmaudit.internal.judge.demand.Policy;
import org.rocmaudit.internal.model.target.TargetTable;
import org.rocmaudit.internal.model.text.UsageException;
import org.rocmaudit.internal.output.format.ReportFormats;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** The audit. */
@Command(
        name = "check",
        header = "Is this package or image right?",
        description =
                "Holds the GPU code against the declared field and proves the library closure. With no INPUT inside a source package, it audits the last build. Packages that were built from that source are also held against the targets that it asked for.",
        footer = {
            "  rocm-audit check ../rocrand_6.4.3-1_amd64.changes",
            "  rocm-audit check --dist sid --output junit=report.xml *.deb",
            "  rocm-audit check --at /opt/rocm --without 'librocprof*' rocm.tar.gz",
            "  rocm-audit check --expect gfx110X-all --entry /opt/app/bin/app oci:image:latest"
        })
final class CheckCommand extends Subcommand implements SelfValidating {
    private static final String OVERRIDES = "rocm-audit-overrides";

    @Parameters(paramLabel = "INPUT", description = InputOptions.INPUT_HELP)
    List<String> inputs = new ArrayList<>();

    @Mixin
    EntryOption entries = new EntryOption();

    @Mixin
    JudgeOptions judging = new JudgeOptions();

    @Mixin
    OutputOptions output = new OutputOptions(ReportFormats.ALL);

    @Mixin
    InputOptions input = new InputOptions();

    @Override
    public void validate(Terminal terminal, TargetTable table) {
        output.destinations.validate(terminal);
    }

    @Override
    void run(Terminal terminal, Exit exit) throws IOException {
        output.destinations.validate(terminal);
        Policy policy = judging.policy(terminal, input.reading.targets.table(terminal), input.host());
        Optional<Path> top = SourcePackage.around(terminal.workingDirectory());
        Triage triage = judging.triage(terminal, top.isPresent() ? packagingOverrides(top.get(), terminal) : List.of());
        Optional<SourcePackage> source = top.isPresent() ? SourcePackage.at(top.get()) : Optional.empty();
        if (inputs.isEmpty() && source.isEmpty()) {
            throw new UsageException(
                    top.isPresent()
                            ? "debian/changelog does not begin with 'NAME (VERSION)'"
                            : "name an INPUT, or run this inside a source package; see 'rocm-audit check --help'");
        }
        Inputs named = input.of(
                inputs.isEmpty() ? List.of(lastBuild(source.orElseThrow(), terminal)) : inputs,
                entries.paths,
                terminal);
        Inputs given = source.map(each -> named.builtFor(new BuildRequest(each, terminal.environment(), terminal::say)))
                .orElse(named);
        output.deliver(
                input.reading.run(
                        terminal, policy, pipeline -> pipeline.check(given, triage, SubjectDescription.Detail.FILES)),
                judging.renewal(policy, input.leftOut()),
                terminal,
                exit);
    }

    private static String lastBuild(SourcePackage source, Terminal terminal) {
        String changes =
                terminal.workingDirectory().relativize(source.lastBuild()).toString();
        terminal.say("auditing the last build, " + changes);
        return changes;
    }

    /** Each debian/PACKAGE.rocm-audit-overrides, which holds for that package only. */
    private static List<OverrideLine> packagingOverrides(Path source, Terminal terminal) throws IOException {
        List<OverrideLine> overrides = new ArrayList<>();
        try (Stream<Path> files = Files.list(source.resolve("debian"))) {
            for (Path file : files.sorted().toList()) {
                String name = file.getFileName().toString();
                if (name.endsWith("." + OVERRIDES)) {
                    String owner = name.substring(0, name.length() - OVERRIDES.length() - 1);
                    OverrideLine.parse("debian/" + name, terminal.readText(file.toString()))
                            .forEach(line -> overrides.add(line.scopedTo(owner)));
                }
            }
        }
        return overrides;
    }
}
