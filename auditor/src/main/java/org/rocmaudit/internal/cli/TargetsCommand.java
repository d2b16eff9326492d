package org.rocmaudit.internal.cli;

import static java.util.Objects.requireNonNullElse;

import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.rocmaudit.internal.audit.report.Report;
import org.rocmaudit.internal.model.target.GpuTarget;
import org.rocmaudit.internal.model.target.TargetTable;
import org.rocmaudit.internal.model.text.UsageException;
import org.rocmaudit.internal.model.text.Words;
import org.rocmaudit.internal.output.text.Lines;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** The command {@code targets}, which shows the target table. */
@Command(
        name = "targets",
        header = "Show which target a GPU is, and which GPUs a target stands for.",
        description = "Without an argument, it shows every processor and family that rocm-audit knows.",
        footer = {
            "  # Which target is my card?",
            "  rocm-audit targets 'RX 6700 XT'",
            "  # Which GPUs does this generic target or family cover?",
            "  rocm-audit targets gfx11-generic gfx110X-all"
        })
final class TargetsCommand extends Subcommand {
    @Parameters(
            paramLabel = "SELECTOR",
            description =
                    "A target, a product such as 'RX 6700 XT', a generic target, or a family such as gfx110X-all.")
    List<String> selectors = new ArrayList<>();

    @Mixin
    FormatOption<Rows> format = FormatOption.textOrJson((rows, view) -> text(rows));

    @Mixin
    TableOption targets = new TableOption();

    private record Row(String name, @Nullable String generic, List<String> features, String products) {}

    private record Rows(int schema, List<Row> targets, Map<String, List<String>> families) {}

    @Override
    void run(Terminal terminal, Exit exit) throws IOException {
        TargetTable table = targets.table(terminal);
        Set<String> wanted = new HashSet<>();
        for (GpuTarget target : table.selectProcessors(String.join(" ", selectors))) {
            wanted.add(table.named(target.processor())
                    .orElseThrow(() -> new UsageException(target + " is not an AMD processor"))
                    .name());
        }
        List<Row> rows = table.processors().stream()
                .filter(processor ->
                        !processor.isGeneric() && (selectors.isEmpty() || wanted.contains(processor.name())))
                .map(processor ->
                        new Row(processor.name(), processor.generic(), processor.features(), processor.products()))
                .toList();
        Rows result = new Rows(Report.SCHEMA, rows, selectors.isEmpty() ? table.families() : Map.of());
        format.print(result, terminal);
    }

    private static String text(Rows rows) {
        List<List<String>> processors = new ArrayList<>();
        processors.add(List.of("Target", "Generic target", "Features", "Products"));
        for (Row row : rows.targets()) {
            String features = row.features().isEmpty() ? "-" : String.join(",", row.features());
            processors.add(List.of(row.name(), requireNonNullElse(row.generic(), "-"), features, row.products()));
        }
        Lines out = new Lines(false).table("", processors);
        if (!rows.families().isEmpty()) {
            List<List<String>> families = new ArrayList<>();
            families.add(List.of("Family", "Targets"));
            rows.families().forEach((name, members) -> families.add(List.of(name, Words.spaced(members))));
            out.add("").table("", families);
        }
        return out.toString();
    }
}
