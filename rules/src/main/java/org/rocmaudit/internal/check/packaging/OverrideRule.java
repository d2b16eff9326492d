package org.rocmaudit.internal.check.packaging;

import java.util.function.Consumer;
import org.rocmaudit.internal.check.rule.Rule;
import org.rocmaudit.internal.judge.Audit;
import org.rocmaudit.internal.model.finding.Finding;

/** A rule about the overrides themselves. Triage reports it, since only triage knows what they covered. */
public abstract class OverrideRule extends Rule {
    public static final OverrideRule MALFORMED = new MalformedOverride();
    public static final OverrideRule UNUSED = new UnusedOverride();

    private static final class MalformedOverride extends OverrideRule {}

    private static final class UnusedOverride extends OverrideRule {}

    public Finding about(String line, String fault, String remedy) {
        return finding(line + ": " + fault).withDetail(fault).fix(remedy);
    }

    @Override
    public void check(Audit audit, Consumer<Finding> report) {}
}
