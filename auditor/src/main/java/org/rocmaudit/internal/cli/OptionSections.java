package org.rocmaudit.internal.cli;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.rocmaudit.internal.model.text.DataLine;
import picocli.CommandLine;
import picocli.CommandLine.Model.OptionSpec;

/** Sorts the options in --help under headings. The everyday ones, which no heading here lists, come first. */
final class OptionSections {
    private static final String FIRST = "Options";
    private static final List<DataLine> HEADINGS = DataLine.parse("""
Policy --field --own-kernels --only --max-glibc --max-size --show-overrides --verbose --target-table --config --no-config
Context --at --without --exclude --one-file-system --library-path --opens --system-lib --no-system-libs
Archive --mirror --suite --base-suite --component --arch --keyring --allow-unsigned --allow-expired
Registry --platform --plain-http --ca-file --timeout --retries
Tuning --jobs --no-cache --pure-java --limit --no-progress
""");

    private OptionSections() {}

    static String render(CommandLine.Help help) {
        Map<String, List<OptionSpec>> sections = new LinkedHashMap<>();
        sections.put(FIRST, new ArrayList<>());
        HEADINGS.forEach(row -> sections.put(row.first(), new ArrayList<>()));
        for (OptionSpec option : help.commandSpec().options()) {
            String heading = HEADINGS.stream()
                    .filter(row -> row.from(1).contains(option.longestName()))
                    .map(DataLine::first)
                    .findFirst()
                    .orElse(FIRST);
            sections.computeIfAbsent(heading, any -> new ArrayList<>()).add(option);
        }
        StringBuilder text = new StringBuilder();
        sections.forEach((heading, options) -> {
            if (!options.isEmpty()) {
                text.append("\n").append(heading).append(":\n").append(help.optionListExcludingGroups(options));
            }
        });
        return text.toString();
    }
}
