package org.rocmaudit.internal.cli.manual;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The README with every file that its links reach, moved into one directory, and the links changed to match. */
final class InstalledManual {
    private static final String RESOURCES = "rules/src/main/resources/org/rocmaudit/";

    /** Each directory of the source that is installed, and its place in the manual. */
    private static final Map<String, String> PLACES =
            Map.of("", "", "docs/", "", "src/ci/", "examples/", RESOURCES, "tables/", RESOURCES + "rules/", "rules/");

    private static final Pattern LOCAL_LINK = Pattern.compile("]\\((?![a-z]+:)([^)#\\s]+)");

    private InstalledManual() {}

    /** Each file by its path in the manual. A link that would be dead there fails the build. */
    static SortedMap<String, byte[]> of(Path top) throws IOException {
        SortedMap<String, byte[]> files = new TreeMap<>();
        Deque<Path> pending = new ArrayDeque<>(List.of(Path.of("README.md")));
        while (!pending.isEmpty()) {
            Path file = pending.remove();
            if (files.containsKey(place(file).toString())) {
                continue;
            }
            byte[] content = Files.readAllBytes(top.resolve(file));
            if (file.toString().endsWith(".md")) {
                content = withMovedLinks(file, new String(content, UTF_8), pending)
                        .getBytes(UTF_8);
            }
            files.put(place(file).toString(), content);
        }
        return files;
    }

    /** Points each link of a page at the installed place of its target, and adds that target to {@code pending}. */
    private static String withMovedLinks(Path page, String text, Deque<Path> pending) {
        Path installedDirectory = place(page).resolveSibling("");
        return LOCAL_LINK.matcher(text).replaceAll(link -> {
            Path target = page.resolveSibling(link.group(1)).normalize();
            pending.add(target);
            return Matcher.quoteReplacement("](" + installedDirectory.relativize(place(target)));
        });
    }

    /** Where a file of the source goes in the manual. The resources of auditor/ go where those of rules/ do. */
    private static Path place(Path file) {
        String name = file.getFileName().toString();
        String directory =
                PLACES.get(file.toString().replaceFirst("^auditor/", "rules/").replaceFirst("[^/]*$", ""));
        if (directory == null) {
            throw new IllegalArgumentException("the manual links to " + file + ", which is not installed with it");
        }
        return Path.of(directory + name);
    }
}
