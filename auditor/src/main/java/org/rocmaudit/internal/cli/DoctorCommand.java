package org.rocmaudit.internal.cli;

import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.rocmaudit.internal.doctor.Doctor;
import org.rocmaudit.internal.doctor.DoctorReport;
import org.rocmaudit.internal.doctor.DoctorText;
import org.rocmaudit.internal.doctor.Host;
import org.rocmaudit.internal.doctor.Privacy;
import org.rocmaudit.internal.input.machine.LocalGpus;
import org.rocmaudit.internal.judge.demand.Policy;
import org.rocmaudit.internal.model.result.Answer;
import org.rocmaudit.internal.model.subject.HostSystem;
import org.rocmaudit.internal.model.text.UsageException;
import org.rocmaudit.internal.support.Failures;
import org.rocmaudit.internal.support.Names;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The command {@code doctor}, which says why software does not run on this machine's GPU. */
@Command(
        name = "doctor",
        header = "Say why software does not run on this machine's GPU, and how to fix that.",
        description =
                "Examines the active venv or conda environment, or else the system's ROCm, with this machine's GPUs, libraries and variables. It runs nothing and uses no network. It hides your user and host names, so that you can paste its text into a public issue. Exits with 0 for yes, 2 for no or partly, and 1 where it cannot tell.",
        footer = {
            "  # The environment that you have activated:",
            "  rocm-audit doctor",
            "  # A program:",
            "  rocm-audit doctor llama-server",
            "  # Another environment:",
            "  rocm-audit doctor ~/ComfyUI/venv"
        })
final class DoctorCommand extends Subcommand {
    @Parameters(paramLabel = "PATH", description = "A program, or the directory of an environment.")
    List<String> paths = new ArrayList<>();

    @Option(
            names = "--root",
            paramLabel = "DIR",
            description =
                    "Examine the system in this directory, and not this machine's. Variables then come from --env alone.")
    @Nullable
    String root;

    @Option(
            names = "--topology",
            paramLabel = "DIR",
            description = "A copy of " + LocalGpus.TOPOLOGY + ", which lists the GPUs.")
    @Nullable
    String topology;

    @Option(names = "--env", paramLabel = "NAME=VALUE", description = "Answer as if this variable were set.")
    Map<String, String> variables = new LinkedHashMap<>();

    @Mixin
    FormatOption<DoctorReport> format =
            FormatOption.textOrJson((report, view) -> DoctorText.render(report, view.colour()));

    @Mixin
    TableOption targets = new TableOption();

    @Option(names = "--no-cache", description = "Do not use the cache of what was read before, nor add to it.")
    boolean noCache;

    @Override
    void run(Terminal terminal, Exit exit) throws IOException {
        Path top = terminal.resolve(requireNonNullElse(root, "/"));
        Map<String, String> environment = new HashMap<>(root == null ? terminal.environment() : Map.of());
        environment.putAll(variables);
        Privacy privacy = new Privacy(top, List.of(environment, terminal.environment()));
        DoctorReport report;
        try {
            report = examine(top, environment, privacy, terminal);
        } catch (UsageException | UncheckedIOException e) {
            throw new UsageException(privacy.of(String.valueOf(e.getMessage())));
        } catch (IOException e) {
            throw new UsageException(privacy.of(Failures.describe(e)));
        }
        format.print(report, terminal);
        exit.noteIf(!report.unread().isEmpty(), Exit.Event.INPUT_UNREAD);
        exit.noteIf(report.answer() == Answer.UNKNOWN, Exit.Event.ANSWER_UNKNOWN);
        exit.noteIf(report.answer().fails(), Exit.Event.FAILED);
    }

    private DoctorReport examine(Path top, Map<String, String> environment, Privacy privacy, Terminal terminal)
            throws IOException {
        if (!Files.isDirectory(top)) {
            throw new UsageException("--root " + root + " is not a directory");
        }
        Policy policy = new Policy(targets.table(terminal), List.of(), null, HostSystem.USUAL, Long.MAX_VALUE);
        List<LocalGpus.Card> gpus = LocalGpus.in(
                topology == null ? Names.below(top, LocalGpus.TOPOLOGY) : terminal.resolve(topology),
                environment,
                policy.table());
        if (topology != null && gpus.isEmpty()) {
            throw new UsageException(
                    "--topology " + topology + " lists no AMD GPU; it has to be a copy of " + LocalGpus.TOPOLOGY);
        }
        String here = root == null ? Names.of(terminal.workingDirectory().toAbsolutePath()) : "/";
        Host host = new Host(top.toRealPath(), gpus, topology != null, environment, here);
        ReadOptions reading = new ReadOptions();
        reading.targets = targets;
        reading.noCache = noCache;
        reading.asShown = privacy::of;
        return reading.run(terminal, policy, pipeline -> new Doctor(pipeline, host, privacy).examine(paths));
    }
}
