package org.rocmaudit.internal.check.targets;

import java.util.function.Consumer;
import org.rocmaudit.internal.check.rule.Rule;
import org.rocmaudit.internal.judge.Audit;
import org.rocmaudit.internal.judge.gaps.UnloadableCode;
import org.rocmaudit.internal.model.facts.Node;
import org.rocmaudit.internal.model.finding.Finding;
import org.rocmaudit.internal.model.result.Cause;
import org.rocmaudit.internal.model.result.Obstacle;

/** Code that the runtime in its process loads on no GPU. */
public final class RuntimeCannotLoad extends Rule implements Rule.AboutTheWholeInput {
    @Override
    public void check(Audit audit, Consumer<Finding> report) {
        for (UnloadableCode code : audit.gaps().onEveryGpu()) {
            report.accept(describe(code));
        }
    }

    private Finding describe(UnloadableCode code) {
        Obstacle obstacle = code.obstacle();
        String reason = obstacle.detail().describe();
        if (obstacle.cause() == Cause.RUNTIME_INCOMPLETE) {
            return finding(code.binary(), reason).fix(obstacle.cause().remedy());
        }
        Node file = obstacle.file();
        Finding finding = file.origin().judged()
                ? finding(file, reason)
                : finding(code.binary(), "loads " + file.name() + ", and " + reason)
                        .withDetail(file.name());
        return finding.with("runtime", code.runtime().toString())
                .fix("use the runtime of the release that built it, or build code that this one reads");
    }
}
