package org.rocmaudit.internal.read.apt;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.rocmaudit.internal.io.Tool;
import org.rocmaudit.internal.text.UsageException;
import org.rocmaudit.internal.text.Words;

/** The mirror and suite that apt is configured with. */
record AptDefaults(String mirror, @Nullable String suite) {
    static AptDefaults ask(Map<String, String> environment) throws IOException {
        Path apt = Tool.find("apt-get", environment)
                .orElseThrow(() -> new UsageException("this system has no apt; name a SOURCE"));
        // The distribution's own mirror comes first; apt knows which that is only after an update.
        for (String filter : List.of("Label: Debian", "Label: Ubuntu", "--no-release-info")) {
            Tool.Result result = Tool.run(
                    List.of(
                            apt.toString(),
                            "indextargets",
                            "--format",
                            "$(REPO_URI) $(RELEASE)",
                            "Identifier: Packages",
                            filter),
                    new byte[0]);
            List<String> words = Words.split(result.output());
            if (result.status() == 0 && words.size() >= 2) {
                return new AptDefaults(words.get(0), words.get(1).endsWith("/") ? null : words.get(1));
            }
        }
        throw new UsageException("apt is configured with no mirror; name a SOURCE");
    }
}
