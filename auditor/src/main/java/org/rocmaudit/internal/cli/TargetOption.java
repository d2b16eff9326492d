package org.rocmaudit.internal.cli;

import java.util.ArrayList;
import java.util.List;
import org.rocmaudit.internal.model.target.GpuTarget;
import org.rocmaudit.internal.model.target.TargetTable;
import org.rocmaudit.internal.model.text.UsageException;
import org.rocmaudit.internal.model.text.Words;
import picocli.CommandLine.Option;

/** Limits the kernel files that count to those of some GPUs. */
final class TargetOption implements SelfValidating {
    @Option(
            names = "--target",
            paramLabel = "GPUS",
            description = "Keep the kernel files only for these GPUs: targets, families or product names.")
    List<String> names = new ArrayList<>();

    @Override
    public void validate(Terminal terminal, TargetTable table) {
        gpus(table);
    }

    List<GpuTarget> gpus(TargetTable table) {
        if (names.stream().anyMatch(name -> Words.split(name, ",;").isEmpty())) {
            throw new UsageException("--target names no GPU");
        }
        return names.stream()
                .flatMap(name -> table.selectProcessors(name).stream())
                .distinct()
                .toList();
    }
}
