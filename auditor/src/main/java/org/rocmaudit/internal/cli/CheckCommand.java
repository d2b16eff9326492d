package org.rocmaudit.internal.cli;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.rocmaudit.internal.audit.BuildRequest;
import org.rocmaudit.internal.audit.Inputs;
import org.rocmaudit.internal.audit.describe.SubjectDescription;
import org.rocmaudit.internal.audit.report.Report;
import org.rocmaudit.internal.check.triage.OverrideLine;
import org.rocmaudit.internal.check.triage.Triage;
import org.rocmaudit.internal.input.deb.SourcePackage;
import org.rocmaudit.internal.judge.demand.Policy;
import org.rocmaudit.internal.model.target.TargetTable;
import org.rocmaudit.internal.model.text.Glob;
import org.rocmaudit.internal.model.text.UsageException;
import org.rocmaudit.internal.output.format.ReportFormats;
import org.rocmaudit.internal.support.files.FileTrees;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The command {@code check}, which audits its inputs and reports findings. */
@Command(
        name = "check",
        header = "Find what is wrong with a package, an image or a wheel.",
        description =
                "Checks that the shared libraries will be found, and that the GPU code is sound. With --expect, everything must also run on the GPUs that you name. A Debian package must have code for exactly the targets in its X-ROCm-GPU-Architecture field. With no INPUT inside a Debian source package, it checks the last build against the targets that the build asked for.",
        footer = {
            "  # A Debian maintainer, after a build:",
            "  rocm-audit check ../rocrand_6.4.3-1_amd64.changes --with installed:/",
            "  # An image builder, in CI:",
            "  rocm-audit check --expect gfx90a,gfx1100 --output junit=report.xml oci:image:latest",
            "  # A wheel's author, who leaves ROCm to the system:",
            "  rocm-audit check --expect gfx110X-all --system-lib 'libamdhip64.so.*' dist/*.whl",
            "  # Anyone, about a package in Debian:",
            "  rocm-audit check apt:librocrand1 --suite sid"
        })
final class CheckCommand extends Subcommand implements SelfValidating {
    private static final String OVERRIDES_SUFFIX = ".rocm-audit-overrides";

    @Parameters(paramLabel = "INPUT", description = InputOptions.INPUT_HELP)
    List<String> inputs = new ArrayList<>();

    @Option(
            names = "--own-kernels",
            paramLabel = "GLOB",
            description = {
                "These packages must have kernels of their own.",
                "It is not enough that they link a library with kernels."
            })
    List<String> ownKernels = new ArrayList<>();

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
        Policy shared = judging.policy(terminal, input.reading.targets.table(terminal), input.host());
        Policy policy = shared.with(shared.demand()
                .withOwnKernels(ownKernels.stream().map(Glob::new).toList()));
        Path top = SourcePackage.around(terminal.workingDirectory()).orElse(null);
        Triage triage = judging.triage(terminal, top == null ? List.of() : packagingOverrides(top, terminal));
        SourcePackage source = top == null ? null : SourcePackage.at(top).orElse(null);
        if (inputs.isEmpty() && source == null) {
            throw new UsageException(
                    top != null
                            ? "debian/changelog does not begin with 'NAME (VERSION)'"
                            : "name an INPUT, or run this inside a source package; see 'rocm-audit check --help'");
        }
        Inputs audited = source == null ? input.of(inputs, entries.paths, terminal) : inputsIn(source, terminal);
        Report report = input.reading.run(
                terminal, policy, pipeline -> pipeline.check(audited, triage, SubjectDescription.Detail.FILES));
        refuseUnmatched(policy.demand().ownKernels(), report, source);
        output.deliver(report, judging.renewal(policy, input.leftOut()), terminal, exit);
    }

    /** A misspelt name would demand nothing. A build may make only some of its source's packages. */
    private static void refuseUnmatched(List<Glob> ownKernels, Report report, @Nullable SourcePackage source)
            throws IOException {
        for (Glob pattern : ownKernels) {
            boolean isMatched = report.subjects().stream()
                            .anyMatch(subject -> !subject.wasRead() || pattern.matches(subject.name()))
                    || (source != null && source.binaryNames().stream().anyMatch(pattern::matches));
            if (!isMatched) {
                throw new UsageException("--own-kernels " + pattern + " matches no package");
            }
        }
    }

    /** Inside a source package, the default input is the last build, and packages must be what the source asked for. */
    private Inputs inputsIn(SourcePackage source, Terminal terminal) {
        List<String> names = inputs.isEmpty() ? List.of(lastBuild(source, terminal)) : inputs;
        return input.of(names, entries.paths, terminal)
                .builtFor(new BuildRequest(source, terminal.environment(), terminal::say));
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
        for (Path file :
                FileTrees.children(source.resolve("debian")).stream().sorted().toList()) {
            String name = file.getFileName().toString();
            if (name.endsWith(OVERRIDES_SUFFIX)) {
                String owner = name.substring(0, name.length() - OVERRIDES_SUFFIX.length());
                OverrideLine.parse("debian/" + name, terminal.readText(file.toString()))
                        .forEach(line -> overrides.add(line.scopedTo(owner)));
            }
        }
        return overrides;
    }
}
