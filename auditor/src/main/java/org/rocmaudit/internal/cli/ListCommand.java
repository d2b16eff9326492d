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
        header = "What GPU code is in it, file by file?",
        description = "Shows each file's targets, kernels, sizes and code object versions.",
        footer = {
            "  rocm-audit list librocblas4_6.4.4-4_amd64.deb",
            "  rocm-audit list --bundles libdemo.so.1",
            "  rocm-audit list --kernel '*gemm*' libdemo.so.1 | c++filt"
        })
final class ListCommand extends Subcommand {
    @Parameters(paramLabel = "INPUT", arity = "1..*", description = InputOptions.INPUT_HELP)
    List<String> inputs = new ArrayList<>();

    @Option(names = "--bundles", description = "Show each bundle on its own; JSON always does.")
    boolean eachBundle;

    @Option(names = "--kernels", description = "Show each kernel, with its targets, size, registers and memory.")
    boolean allKernels;

    @Option(
            names = "--kernel",
            paramLabel = "GLOB",
            description = "The same for the kernels whose mangled name matches.")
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
                                        + " matches nothing; names are mangled, so scale<16> is matched by '*5scaleILi16E*'");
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
