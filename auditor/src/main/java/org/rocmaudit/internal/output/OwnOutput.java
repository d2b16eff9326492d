package org.rocmaudit.internal.output;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.rocmaudit.internal.check.Rules;
import org.rocmaudit.internal.check.rule.Rule;

/** Knows a report that rocm-audit wrote, in any format and release, by how it opens. */
public final class OwnOutput {
    private static final String FINDING = Rules.all().stream()
            .map(Rule::id)
            .collect(Collectors.joining("|", "(error|warning|info|overridden) (", ") "));

    private static final Pattern OPENING = Pattern.compile(String.join(
            "|",
            "\\{\n  \"schema\": [0-9]+,\n  \"(revision|subjects|name)\": ",
            "\\{\n  \"\\$schema\": .*\n(.*\n){3} *\"name\": \"rocm-audit\"",
            "<\\?xml .*\n<testsuites name=\"rocm-audit\"",
            "<!DOCTYPE html>\n(.*\n){2}<title>rocm-audit: ",
            "package,(version,architecture,source,maintainer|architecture,gpu,through)",
            "From rocm-audit ",
            "nmu .* -m \"Rebuild for ",
            "# (No target is expected|From the index alone|The binNMUs help|No Sources index|needs a source upload|\\S+: it is in a cycle)",
            "\n?(Shared causes\n|Source .*\n)?" + FINDING,
            ".*: (passed|failed|not proved|incomplete)( \\(.*\\))?\n  read ",
            "Built for\n( +[0-9 ]+\n)*gfx",
            "\n?.*: [0-9]+ of [0-9]+ packages? (audited, [0-9]+ read with|listed from the index)",
            "\n[0-9]+ source packages? to rebuild, ",
            ".*: [0-9.]+ [kMGT]?B in [0-9]+ files?\n(.*\\.\n)*\n",
            "\\z"));

    private OwnOutput() {}

    /** An empty file counts, as there is nothing in it to lose. */
    public static boolean isIn(Path file) throws IOException {
        try (InputStream in = Files.newInputStream(file)) {
            return OPENING.matcher(new String(in.readNBytes(4096), ISO_8859_1)).lookingAt();
        }
    }
}
