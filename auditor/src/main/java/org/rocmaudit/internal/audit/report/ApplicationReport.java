package org.rocmaudit.internal.audit.report;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.rocmaudit.internal.model.finding.Evidence;
import org.rocmaudit.internal.model.result.FrameworkBuild;
import org.rocmaudit.internal.support.Json;

/**
 * Whose answer a subject's is.
 *
 * @param platformAnswers whether the input has no application, so that the answer is that of ROCm itself
 * @param command the program that an image's command starts, if that is an application
 * @param notFollowed the script or interpreter at which following an image's command ended; null if there is none
 */
public record ApplicationReport(
        boolean platformAnswers,
        List<Framework> frameworks,
        @Json.Added @Nullable String command,
        @Nullable String notFollowed) {
    private static final String LABEL = "application";

    /** An installed framework. The version is empty where no package says, and the path is that of the file that shows the build. */
    public record Framework(String name, String version, FrameworkBuild.Vendor build, String path) {}

    /** One line for each thing that there is to say. */
    public List<Evidence> lines() {
        List<Evidence> lines = new ArrayList<>();
        if (platformAnswers) {
            lines.add(new Evidence(
                    LABEL, "none was found; only ROCm's own files use a GPU here, so the answer is about those"));
        }
        if (command != null) {
            lines.add(new Evidence(LABEL, command + ", which the image starts"));
        }
        if (notFollowed != null) {
            lines.add(new Evidence(
                    LABEL,
                    "the image starts " + notFollowed
                            + ", which may run anything in it; to ask about one program, name it with --entry"));
        }
        frameworks.forEach(each ->
                lines.add(new Evidence("framework", each.build().describe(each.name(), each.version()))));
        return lines;
    }
}
