package org.rocmaudit.internal.cli;

import org.jspecify.annotations.Nullable;
import org.rocmaudit.internal.model.target.TargetTable;
import org.rocmaudit.internal.model.text.UsageException;
import org.rocmaudit.internal.support.Sizes;
import picocli.CommandLine.Option;

/** The option --max-size, which limits the unpacked size of an input. */
final class BudgetOption implements SelfValidating {
    @Option(
            names = "--max-size",
            paramLabel = "SIZE",
            description = "Fail if it is larger when unpacked, such as 1.5GB or 800MiB.")
    @Nullable
    String size;

    @Override
    public void validate(Terminal terminal, TargetTable table) {
        bytes();
    }

    /** Long.MAX_VALUE where there is no budget. */
    long bytes() {
        if (size == null) {
            return Long.MAX_VALUE;
        }
        return Sizes.ofBudget(size)
                .orElseThrow(() ->
                        new UsageException("--max-size needs a size such as 1.5GB or 800MiB, found '" + size + "'"));
    }
}
