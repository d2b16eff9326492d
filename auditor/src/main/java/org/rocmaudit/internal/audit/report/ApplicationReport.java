package org.rocmaudit.internal.audit.report;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.rocmaudit.internal.model.result.FrameworkBuild;

/**
 * Whose answer a subject's is.
 *
 * @param platformAnswers whether the input has no application, so that the answer is that of ROCm itself
 * @param notFollowed the script or interpreter at which following an image's command ended; null if there is none
 */
public record ApplicationReport(
        boolean platformAnswers,
        List<Framework> frameworks,
        @Nullable String notFollowed) {
    /** An installed framework. The version is empty where no package says, and the path is that of the file that shows the build. */
    public record Framework(String name, String version, FrameworkBuild.Vendor build, String path) {}

    /** One line for each thing that there is to say. */
    public List<String> lines() {
        List<String> lines = new ArrayList<>();
        if (platformAnswers) {
            lines.add("none, so the answer is that of ROCm itself");
        }
        frameworks.forEach(each -> lines.add(each.build().describe(each.name(), each.version())));
        if (notFollowed != null) {
            lines.add("what " + notFollowed
                    + " starts is not known, so the answer is for the whole image; --entry narrows it");
        }
        return lines;
    }
}
