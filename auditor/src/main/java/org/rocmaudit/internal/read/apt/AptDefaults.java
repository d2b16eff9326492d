package org.rocmaudit.internal.read.apt;

import java.io.IOException;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.rocmaudit.internal.io.Tool;
import org.rocmaudit.internal.text.UsageException;
import org.rocmaudit.internal.text.Words;

/** One suite that apt is configured with. A flat repository has none. */
record AptDefaults(String mirror, @Nullable String suite, List<String> components) {
    /** The distribution's own mirror comes first; apt knows which that is only after an update. */
    static AptDefaults ask(Map<String, String> environment) throws IOException {
        for (String filter : List.of("Label: Debian", "Label: Ubuntu")) {
            List<AptDefaults> found = all(filter, environment);
            if (!found.isEmpty()) {
                return found.get(0);
            }
        }
        return all(environment).get(0);
    }

    static List<AptDefaults> all(Map<String, String> environment) throws IOException {
        List<AptDefaults> found = all("--no-release-info", environment);
        if (found.isEmpty()) {
            throw new UsageException("apt is configured with no mirror; name one");
        }
        return found;
    }

    private static List<AptDefaults> all(String filter, Map<String, String> environment) throws IOException {
        Path apt = Tool.find("apt-get", environment)
                .orElseThrow(() -> new UsageException("this system has no apt; name a mirror"));
        Tool.Result result = Tool.run(
                List.of(
                        apt.toString(),
                        "indextargets",
                        "--format",
                        "$(REPO_URI) $(RELEASE) $(COMPONENT)",
                        "Identifier: Packages",
                        filter),
                new byte[0]);
        Map<List<String>, Set<String>> components = new LinkedHashMap<>();
        for (String line : result.status() == 0 ? result.output().lines().toList() : List.<String>of()) {
            List<String> words = Words.split(line);
            if (words.size() >= 2) {
                components
                        .computeIfAbsent(words.subList(0, 2), key -> new LinkedHashSet<>())
                        .addAll(words.subList(2, words.size()));
            }
        }
        return components.entrySet().stream()
                .map(each -> each.getKey().get(1).endsWith("/")
                        ? new AptDefaults(each.getKey().get(0), null, List.of())
                        : new AptDefaults(each.getKey().get(0), each.getKey().get(1), List.copyOf(each.getValue())))
                .toList();
    }
}
