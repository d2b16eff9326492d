package org.rocmaudit.internal.cli;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.rocmaudit.internal.model.target.TargetTable;
import picocli.CommandLine.Option;

/** The user's additions to the target table. */
final class TableOption {
    @Option(
            names = "--target-table",
            paramLabel = "FILE",
            description = "Learn of further GPUs and HIP releases from this file.")
    List<String> files = new ArrayList<>();

    private final Map<String, String> texts = new LinkedHashMap<>();
    private @Nullable TargetTable table;

    TargetTable table(Terminal terminal) {
        if (table == null) {
            files.forEach(file -> texts.put(file, terminal.readText(file)));
            table = TargetTable.withAdditions(texts);
        }
        return table;
    }

    /** The text of the additions. It is a part of the key of cached facts, which depend on the table. */
    String fingerprint() {
        return texts.values().toString();
    }
}
