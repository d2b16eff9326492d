package org.rocmaudit.internal.audit.report;

import java.util.List;
import org.rocmaudit.internal.model.result.FrameworkBuild;

/**
 * Whose answer a subject's is.
 *
 * @param platformAnswers whether the input has no application, so that the answer is that of ROCm itself
 */
public record ApplicationReport(boolean platformAnswers, List<Framework> frameworks) {
    /** An installed framework. The version is empty where no package says, and the path is that of the file that shows the build. */
    public record Framework(String name, String version, FrameworkBuild.Vendor build, String path) {}

    /** One line for each thing that there is to say. */
    public List<String> lines() {
        return platformAnswers
                ? List.of("none, so the answer is that of ROCm itself")
                : frameworks.stream()
                        .map(each -> each.build().describe(each.name(), each.version()))
                        .toList();
    }
}
