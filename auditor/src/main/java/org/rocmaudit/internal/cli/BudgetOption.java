package org.rocmaudit.internal.cli;

import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.rocmaudit.internal.model.target.TargetTable;
import org.rocmaudit.internal.model.text.UsageException;
import picocli.CommandLine.Option;

/** The most that an input may ship. */
final class BudgetOption implements SelfValidating {
    @Option(
            names = "--max-size",
            paramLabel = "SIZE",
            description = "Fail if it ships more when unpacked, such as 1.5GB or 800MiB.")
    @Nullable
    String size;

    @Override
    public void validate(Terminal terminal, TargetTable table) {
        bytes();
    }

    /** Reports count in thousands, so a budget does too unless it says otherwise. */
    long bytes() {
        if (size == null) {
            return Long.MAX_VALUE;
        }
        Matcher amount = Pattern.compile("([0-9]{1,15}(?:\\.[0-9]+)?) ?(?:([kmgt])(i?))?b?")
                .matcher(size.toLowerCase(Locale.ROOT));
        if (!amount.matches()) {
            throw new UsageException("--max-size needs a size such as 1.5GB or 800MiB, found '" + size + "'");
        }
        double unit = amount.group(2) == null
                ? 1
                : Math.pow(amount.group(3).isEmpty() ? 1000 : 1024, "kmgt".indexOf(amount.group(2)) + 1);
        return Math.round(Double.parseDouble(amount.group(1)) * unit);
    }
}
