package org.rocmaudit.internal.audit.describe;

import java.util.List;
import org.jspecify.annotations.Nullable;
import org.rocmaudit.internal.audit.report.ApplicationReport;
import org.rocmaudit.internal.judge.verdict.Application;
import org.rocmaudit.internal.model.facts.Node;

/** Describes whose answer a subject's is. */
final class ApplicationDescription {
    private ApplicationDescription() {}

    /** Null if there is nothing to say, as for a package. */
    static @Nullable ApplicationReport of(Application application) {
        List<ApplicationReport.Framework> frameworks = application.frameworks().stream()
                .map(each -> new ApplicationReport.Framework(
                        each.name(), each.version(), each.vendor(), each.file().shippedPath()))
                .toList();
        String notFollowed = application.scriptNotFollowed().map(Node::path).orElse(null);
        String command = application.programStarted().map(Node::path).orElse(null);
        boolean hasNothingToSay =
                frameworks.isEmpty() && !application.isAbsent() && command == null && notFollowed == null;
        return hasNothingToSay ? null : new ApplicationReport(application.isAbsent(), frameworks, command, notFollowed);
    }
}
