package org.rocmaudit.internal.model.target;

import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.rocmaudit.internal.model.text.Spelling;
import org.rocmaudit.internal.model.text.UsageException;
import org.rocmaudit.internal.model.text.Words;

/** Parses a line of the target table such as {@code runtime hip 5.7 like=5.x own-parser=always}; see runtimes.txt. */
final class RuntimeLineParser {
    private static final Pattern RELEASE = Pattern.compile("[0-9]{1,4}\\.([0-9]{1,4}(-debian)?|x)");
    private static final Pattern FORMAT = Pattern.compile("plain|kpack|v[0-9](-zlib|-zstd)?");

    private RuntimeLineParser() {}

    static void parse(List<String> words, TargetTable table) {
        RuntimePart part = Stream.of(RuntimePart.HIP, RuntimePart.ROCR)
                .filter(each -> each.name().equalsIgnoreCase(words.get(0)))
                .findFirst()
                .orElse(null);
        if (part == null
                || words.size() < 2
                || !RELEASE.matcher(words.get(1).toLowerCase(Locale.ROOT)).matches()) {
            throw new UsageException(
                    "expected 'runtime hip' or 'runtime rocr', then a release such as 7.2, 7.x or 5.7-debian");
        }
        String name = words.get(1).toLowerCase(Locale.ROOT);
        RuntimeRelease release = table.runtimes()
                .find(part, name.replace("-debian", ""), name.endsWith("-debian"))
                .orElse(RuntimeRelease.UNLIMITED);
        // A list may have spaces after its commas.
        String settings = Words.spaced(words.subList(2, words.size())).replace(", ", ",");
        for (String word : Words.split(settings)) {
            release = apply(word.toLowerCase(Locale.ROOT), release, part, table);
        }
        table.runtimes().put(part, name, release);
    }

    private static RuntimeRelease apply(String word, RuntimeRelease release, RuntimePart part, TargetTable table) {
        int equals = word.indexOf('=');
        if (equals < 1) {
            throw new UsageException("expected a setting such as gpus+=gfx1100, found '" + word + "'");
        }
        char operator = word.charAt(equals - 1);
        boolean isIncremental = operator == '+' || operator == '-';
        String key = word.substring(0, isIncremental ? equals - 1 : equals);
        String value = word.substring(equals + 1);
        if (key.equals("like")) {
            return table.runtimes()
                    .named(part, value)
                    .orElseThrow(() -> new UsageException("no earlier line defines " + part.title() + " " + value));
        }
        RuntimeRelease.Setting setting = settingNamed(key);
        Set<String> given = parseValues(setting, value, isIncremental, table);
        Set<String> values = new HashSet<>(isIncremental ? currentValues(release, setting, table) : given);
        if (operator == '-') {
            values.removeAll(given);
        } else {
            values.addAll(given);
        }
        return release.with(setting, values);
    }

    /** The values that += and -= start from. If gpus or bundles is not set, it allows everything. */
    private static Set<String> currentValues(
            RuntimeRelease release, RuntimeRelease.Setting setting, TargetTable table) {
        return release.get(setting).orElseGet(() -> switch (setting) {
            case GPUS -> table.gpus().stream().map(GpuTarget::processor).collect(Collectors.toSet());
            case BUNDLES -> parseValues(setting, "plain,kpack,v1,v2,v3", false, table);
            default -> Set.of();
        });
    }

    private static RuntimeRelease.Setting settingNamed(String key) {
        for (RuntimeRelease.Setting setting : RuntimeRelease.Setting.values()) {
            if (Words.label(setting).equals(key)) {
                return setting;
            }
        }
        throw Spelling.unknown(
                "setting",
                key,
                Stream.of(RuntimeRelease.Setting.values()).map(Words::label).toList());
    }

    private static Set<String> parseValues(
            RuntimeRelease.Setting setting, String value, boolean isIncremental, TargetTable table) {
        Set<String> values = new HashSet<>();
        List<String> items = Words.split(value, ",");
        switch (setting) {
            case GPUS, GENERIC_SKIPS, OLD_LABELS_FAIL ->
                items.forEach(item -> values.addAll(table.processorNames(item)));
            case SIBLINGS -> items.forEach(item -> addSiblings(item, values, table));
            case BUNDLES -> items.forEach(item -> addFormat(item, values));
            case FILE -> values.addAll(items);
            case CODE_OBJECTS, TABLE_LIMIT ->
                values.add(requireValid(setting, value, !isIncremental && value.matches("[0-9]{1,9}"), "=NUMBER"));
            case OWN_PARSER -> values.add(choice(setting, value, isIncremental, "always", "with-generic", "never"));
            case FORCE_SPIRV -> values.add(choice(setting, value, isIncremental, "always", "plain", "never"));
            case ENTRY_IDS -> values.add(choice(setting, value, isIncremental, "any", "old", "exact"));
            case GENERIC, SPIRV, NEEDS_COMGR -> values.add(choice(setting, value, isIncremental, "yes", "no"));
        }
        return values;
    }

    private static String choice(
            RuntimeRelease.Setting setting, String value, boolean isIncremental, String... allowed) {
        String form = "=" + String.join(", =", allowed).replaceFirst(", (=[^,]*)$", " or $1");
        return requireValid(setting, value, !isIncremental && List.of(allowed).contains(value), form);
    }

    private static String requireValid(RuntimeRelease.Setting setting, String value, boolean valid, String form) {
        if (!valid) {
            throw new UsageException(Words.label(setting) + " takes " + form + ", found '" + value + "'");
        }
        return value;
    }

    /** A bare version such as v3 stands for both methods of compression. */
    private static void addFormat(String item, Set<String> formats) {
        if (!FORMAT.matcher(item).matches()) {
            throw new UsageException("bundles are plain, kpack, or like v3 or v1-zlib, found '" + item + "'");
        }
        formats.addAll(item.length() == 2 ? List.of(item + "-zlib", item + "-zstd") : List.of(item));
    }

    private static void addSiblings(String item, Set<String> pairs, TargetTable table) {
        List<String> sides = Words.fields(item, '>');
        if (sides.size() != 2) {
            throw new UsageException("siblings are written CODE>GPU, found '" + item + "'");
        }
        List<String> gpus = table.processorNames(sides.get(1).replace('/', ','));
        table.processorNames(sides.get(0).replace('/', ','))
                .forEach(code -> gpus.forEach(gpu -> pairs.add(RuntimeRelease.sibling(code, gpu))));
    }
}
