package org.rocmaudit.internal.cli;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.rocmaudit.internal.archive.SavedAnswers;
import org.rocmaudit.internal.archive.repository.AptName;
import org.rocmaudit.internal.audit.Outcome;
import org.rocmaudit.internal.audit.Pipeline;
import org.rocmaudit.internal.audit.report.Report;
import org.rocmaudit.internal.audit.report.SupportReport;
import org.rocmaudit.internal.input.machine.LocalGpus;
import org.rocmaudit.internal.input.place.LoaderVariables;
import org.rocmaudit.internal.judge.demand.Policy;
import org.rocmaudit.internal.model.result.Answer;
import org.rocmaudit.internal.model.subject.Device;
import org.rocmaudit.internal.model.subject.Machine;
import org.rocmaudit.internal.model.target.TargetTable;
import org.rocmaudit.internal.model.text.UsageException;
import org.rocmaudit.internal.output.text.SupportText;
import org.rocmaudit.internal.support.Names;
import org.rocmaudit.internal.support.http.Http;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The command {@code supports}, which says whether the inputs run on a GPU. */
@Command(
        name = "supports",
        header = "Say whether something runs on a given GPU, and what stops it.",
        description =
                "The answer is yes if each binary finds its libraries, and it and its libraries have working code for the GPU. Exits with 0 for yes, 2 for no or partly, and 1 where the inputs cannot tell.",
        footer = {
            "  # Before you pull an image:",
            "  rocm-audit supports 'RX 6700 XT' docker://REGISTRY/app:latest",
            "  # To answer a Debian user's report:",
            "  rocm-audit supports gfx1031 apt:llama.cpp --suite sid --env HSA_OVERRIDE_GFX_VERSION=10.3.0",
            "  # A package that you built, with a library that it uses:",
            "  rocm-audit supports gfx90a app.deb --with librocblas4_6.4.4-4_amd64.deb",
            "  # One program of this machine, on its own GPUs:",
            "  rocm-audit supports local --entry /usr/bin/blender rootfs:/"
        })
final class SupportsCommand extends Subcommand {
    @Parameters(
            index = "0",
            paramLabel = "TARGET",
            description =
                    "The GPU: a target such as gfx1100 or gfx90a:xnack+, a product such as 'RX 6700 XT', its line of lspci or rocminfo, a family such as gfx110X-all, or 'local' for this machine's GPUs.")
    String target = "";

    @Parameters(index = "1..*", arity = "1..*", paramLabel = "INPUT", description = InputOptions.INPUT_HELP)
    List<String> inputs = new ArrayList<>();

    @Option(
            names = "--topology",
            paramLabel = "DIR",
            description = "For 'local', take the GPUs from this copy of /sys/class/kfd/kfd/topology.")
    String topology = LocalGpus.TOPOLOGY;

    @Option(
            names = "--env",
            paramLabel = "NAME=VALUE",
            description = "Answer as if this variable were set, such as HSA_OVERRIDE_GFX_VERSION or LD_LIBRARY_PATH.")
    Map<String, String> variables = new LinkedHashMap<>();

    @Option(
            names = "--strict",
            description =
                    "Exit with 1, and not 0, if the answer is yes but a library that its GPU software needs is not among the inputs.")
    boolean strict;

    @Option(
            names = "--from",
            paramLabel = "REPORT",
            description = "Answer for apt:NAME from a saved JSON report of 'archive', in a file or at a URL.")
    @Nullable
    String savedReport;

    @Mixin
    EntryOption entries = new EntryOption();

    @Mixin
    FormatOption<SupportReport> format =
            FormatOption.textOrJson((report, view) -> SupportText.render(report, couldNameEntry(), view.colour()));

    @Mixin
    InputOptions input = new InputOptions();

    @Override
    void run(Terminal terminal, Exit exit) throws IOException {
        Policy policy = input.policy(terminal);
        Machine machine = machine(policy.table(), terminal).with(variables);
        if (machine.gpus().isEmpty()
                || machine.gpus().stream().map(Device::target).anyMatch(gpu -> !gpu.isAmd() || gpu.isAmdSpirv())) {
            throw new UsageException("'" + target + "' names no AMD GPU; see 'rocm-audit targets'");
        }
        Outcome<SupportReport> result = input.reading.run(
                terminal,
                policy,
                pipeline -> savedReport == null
                        ? pipeline.supports(input.of(inputs, entries.paths, terminal), machine)
                        : fromReport(savedReport, pipeline, machine, policy));
        exit.reportUnread(result.unread(), terminal);
        SupportReport report = requireNonNull(result.report());
        format.print(report, terminal);
        boolean yesRestsOnUnsupplied =
                report.answer() == Answer.YES && !report.unchecked().isEmpty();
        exit.noteIf(report.answer() == Answer.UNKNOWN || (strict && yesRestsOnUnsupplied), Exit.Event.ANSWER_UNKNOWN);
        exit.noteIf(report.answer().fails(), Exit.Event.FAILED);
        format.printResult(
                exit.status(), () -> SupportText.result(report, exit.status(), terminal.wantsColour()), terminal);
    }

    private boolean couldNameEntry() {
        return entries.paths.isEmpty() && savedReport == null;
    }

    private Machine machine(TargetTable table, Terminal terminal) {
        for (String name : variables.keySet()) {
            if (!name.matches("\\w+")) {
                throw new UsageException("--env needs NAME=VALUE, and '" + name + "' is not a variable's name");
            }
        }
        for (String name : variables.keySet()) {
            if (!LoaderVariables.isKnown(name)) {
                terminal.say(
                        "--env " + name
                                + " is not a variable that rocm-audit knows, such as HSA_OVERRIDE_GFX_VERSION, HIP_VISIBLE_DEVICES or LD_LIBRARY_PATH; check its spelling, as any other is ignored unless the input is an image");
            }
        }
        if (!target.equals("local")) {
            return Machine.of(table.selectProcessors(target));
        }
        Map<String, String> environment = LoaderVariables.startedIn(
                Names.of(terminal.workingDirectory().toAbsolutePath()), terminal.environment());
        environment.putAll(variables);
        List<Device> gpus = LocalGpus.in(terminal.resolve(topology), environment, table).stream()
                .map(LocalGpus.Card::device)
                .toList();
        if (gpus.isEmpty()) {
            String advice = topology.equals(LocalGpus.TOPOLOGY)
                    ? "is the amdgpu driver loaded? Or name a target such as gfx1100"
                    : "--topology needs a copy of the directory " + LocalGpus.TOPOLOGY;
            throw new UsageException("no AMD GPU in " + terminal.resolve(topology) + "; " + advice);
        }
        return new Machine(gpus, environment, /* given= */ Map.of());
    }

    private Outcome<SupportReport> fromReport(String place, Pipeline pipeline, Machine machine, Policy policy)
            throws IOException {
        boolean changesTheAudit = !entries.paths.isEmpty()
                || !variables.isEmpty()
                || !input.context.isEmpty()
                || !input.without.isEmpty();
        if (changesTheAudit || !inputs.stream().allMatch(AptName::is)) {
            throw new UsageException(
                    "--from answers for apt:NAME as it was audited, so it takes no other input, --entry, --env, --with or --without");
        }
        String shown = Http.withoutCredentials(place);
        SavedAnswers answers = SavedAnswers.in(
                shown,
                Report.parse(shown, Names.decodeTextFile(SavedAnswers.fetch(place, pipeline.environment()))),
                input.suite.suite,
                input.suite.architectures);
        return new Outcome<>(answers.about(AptName.among(inputs), machine, policy.table()), List.of());
    }
}
