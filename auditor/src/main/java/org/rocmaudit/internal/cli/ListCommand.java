package org.rocmaudit.internal.cli;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.rocmaudit.internal.audit.describe.SubjectDescription;
import org.rocmaudit.internal.audit.report.Report;
import org.rocmaudit.internal.check.triage.Triage;
import org.rocmaudit.internal.model.text.Glob;
import org.rocmaudit.internal.output.text.ListText;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The command {@code list}, which shows the GPU code in each file. */
@Command(
        name = "list",
        header = "Show the GPU code in each file.",
        description = "Shows each file's GPU targets, with the number of kernels and the size of the code for each.",
        footer = {
            "  # Which GPUs was this built for?",
            "  rocm-audit list librocblas4_6.4.4-4_amd64.deb",
            "  # Which source file lacks a target?",
            "  rocm-audit list --bundles libdemo.so.1",
            "  # Which GPUs have this kernel?",
            "  rocm-audit list --kernel '*gemm*' libdemo.so.1 | c++filt"
        })
final class ListCommand extends Subcommand {
    @Parameters(paramLabel = "INPUT", arity = "1..*", description = InputOptions.INPUT_HELP)
    List<String> inputs = new ArrayList<>();

    @Option(names = "--bundles", description = "Show each bundle on its own. A binary has one for each source file.")
    boolean eachBundle;

    @Option(names = "--kernels", description = "Show each kernel, with its targets, size, registers and memory.")
    boolean allKernels;

    @Option(
            names = "--kernel",
            paramLabel = "GLOB",
            description = "Like --kernels, for those whose mangled name matches.")
    List<String> kernels = new ArrayList<>();

    @Mixin
    FormatOption<Report> format = FormatOption.textOrJson((report, view) -> ListText.render(report, eachBundle));

    @Mixin
    InputOptions input = new InputOptions();

    @Override
    void run(Terminal terminal, Exit exit) throws IOException {
        List<String> patterns = allKernels && kernels.isEmpty() ? List.of("*") : kernels;
        List<Glob> wanted = patterns.stream().map(Glob::new).toList();
        Report report = input.reading.run(
                terminal,
                input.policy(terminal),
                wanted,
                pipeline -> pipeline.check(
                        input.of(inputs, List.of(), terminal),
                        Triage.ofUnreadInputOnly(),
                        new SubjectDescription.Detail(true, wanted)));
        exit.reportUnread(report.unread(), terminal);
        for (Glob glob : wanted) {
            if (!matchesAKernel(glob, report)) {
                terminal.say(
                        kernels.isEmpty()
                                ? "no linked code object has a kernel; bitcode and SPIR-V are not looked into"
                                : "--kernel " + glob
                                        + " matches nothing. A pattern has to match the whole mangled name, so scale<16> is matched by '*5scaleILi16E*'");
            }
        }
        format.print(report, terminal);
    }

    private static boolean matchesAKernel(Glob glob, Report report) {
        return report.subjects().stream()
                .flatMap(subject -> subject.files().stream())
                .flatMap(file -> requireNonNull(file.kernels()).stream())
                .anyMatch(kernel -> glob.matches(kernel.name()));
    }
}
