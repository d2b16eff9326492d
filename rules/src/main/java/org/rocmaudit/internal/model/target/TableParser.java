package org.rocmaudit.internal.model.target;

import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.rocmaudit.internal.model.text.DataLine;
import org.rocmaudit.internal.model.text.UsageException;
import org.rocmaudit.internal.model.text.Words;

/** Parses the target table. The format is described at the top of targets.txt. */
final class TableParser {
    private static final List<String> LINE_KINDS =
            List.of("processor", "generic", "alias", "family", "override", "runtime");

    private TableParser() {}

    static void parse(String fileName, String text, TargetTable table) {
        for (DataLine line : DataLine.parse(text)) {
            try {
                parseLine(line, table);
            } catch (UsageException e) {
                throw new UsageException(fileName + ":" + line.number() + ": " + e.getMessage());
            }
        }
    }

    private static void parseLine(DataLine line, TargetTable table) {
        String kind = line.first().toLowerCase(Locale.ROOT);
        if (line.words().size() < 2 || !LINE_KINDS.contains(kind)) {
            throw new UsageException(
                    "expected 'processor', 'generic', 'alias', 'family', 'override' or 'runtime', and then a name");
        }
        String name = line.words().get(1);
        switch (kind) {
            case "runtime" -> RuntimeLineParser.parse(line.from(1), table);
            case "alias" -> addAliases(name, line.from(2), table);
            case "override" -> addOverrides(line, table);
            case "family" -> addFamily(name, line.from(2), table);
            default -> table.add(processor(name.toLowerCase(Locale.ROOT), kind.equals("generic"), line.from(2), table));
        }
    }

    private static void addAliases(String processor, List<String> aliases, TargetTable table) {
        Processor row =
                table.named(processor).orElseThrow(() -> new UsageException("no earlier line defines " + processor));
        table.addAliases(row.name(), Words.spaced(aliases));
    }

    private static void addFamily(String name, List<String> members, TargetTable table) {
        if (members.isEmpty()) {
            throw new UsageException("family " + name + " has no members");
        }
        table.addFamily(
                name,
                table.select(Words.spaced(members)).stream()
                        .map(GpuTarget::processor)
                        .toList());
    }

    private static void addOverrides(DataLine line, TargetTable table) {
        String rest = Words.spaced(line.from(1)).replace(", ", ",");
        if (!rest.contains(" ")) {
            throw new UsageException("override " + rest + " names no GPU that works as it");
        }
        List<String> targets = table.processorNames(rest.substring(0, rest.indexOf(' ')));
        for (String gpu : table.processorNames(rest.substring(rest.indexOf(' ')))) {
            targets.forEach(target -> table.addOverride(gpu, target));
        }
    }

    private static Feature sramecc(String value) {
        return switch (value) {
            case "on" -> Feature.ON;
            case "off" -> Feature.OFF;
            default -> throw new UsageException("sramecc is on or off, found '" + value + "'");
        };
    }

    private static XnackMode xnack(String value) {
        return Stream.of(XnackMode.values())
                .filter(mode -> Words.label(mode).equals(value))
                .findFirst()
                .orElseThrow(() -> new UsageException("xnack is off, on, never or always, found '" + value + "'"));
    }

    private static Processor processor(String name, boolean isGeneric, List<String> settings, TargetTable table) {
        GpuTarget target = GpuTarget.parse(name).orElse(null);
        if (target == null || !target.processor().equals(name) || target.isGeneric() != isGeneric) {
            throw new UsageException("'" + name + "' is not a name like " + (isGeneric ? "gfx11-generic" : "gfx1100"));
        }
        int mach = Processor.NO_MACH;
        List<String> features = List.of();
        // A user's table may be older than the xnack= and sramecc= keys, so a row that it replaces keeps those values.
        XnackMode xnack = table.xnackOf(name);
        Feature sramecc = table.srameccOf(name);
        String generic = null;
        for (int i = 0; i < settings.size(); i++) {
            String setting = settings.get(i).toLowerCase(Locale.ROOT);
            String key = setting.substring(0, setting.indexOf('=') + 1);
            String value = setting.substring(key.length());
            switch (key) {
                case "mach=" -> mach = mach(value);
                case "features=" -> features = features(value);
                case "sramecc=" -> sramecc = sramecc(value);
                case "xnack=" -> xnack = xnack(value);
                case "generic=" ->
                    generic = table.named(value)
                            .filter(Processor::isGeneric)
                            .orElseThrow(
                                    () -> new UsageException("no earlier line defines the generic target " + value))
                            .name();
                case "products=" -> {
                    // Product names have spaces, so they take the rest of the line.
                    String products = String.join(" ", settings.subList(i, settings.size()));
                    return new Processor(
                            name, mach, features, sramecc, xnack, generic, products.substring(key.length()));
                }
                default ->
                    throw new UsageException(
                            "expected mach=, features=, sramecc=, xnack=, generic= or products=, found '"
                                    + settings.get(i) + "'");
            }
        }
        return new Processor(name, mach, features, sramecc, xnack, generic, "");
    }

    private static int mach(String value) {
        if (value.startsWith("0x") && value.length() > 2 && value.length() < 7) {
            String digits = value.substring(2);
            if (digits.chars().allMatch(HexFormat::isHexDigit) && HexFormat.fromHexDigits(digits) <= 0xff) {
                return HexFormat.fromHexDigits(digits);
            }
        }
        throw new UsageException("mach must be 0x00 to 0xff, found '" + value + "'");
    }

    private static List<String> features(String value) {
        List<String> features = Words.split(value, ",");
        if (!List.of("sramecc", "xnack").containsAll(features)) {
            throw new UsageException("features are sramecc and xnack, found '" + value + "'");
        }
        return features;
    }
}
