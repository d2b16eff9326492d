package org.rocmaudit.internal.check;

import java.util.function.Consumer;
import org.rocmaudit.internal.judge.Audit;

/** A rule about the overrides themselves. Triage reports it, since only triage knows what they covered. */
public final class OverrideRule extends Rule {
    public static final OverrideRule MALFORMED =
            new OverrideRule("malformed-override", Severity.ERROR, "write it as [PACKAGE:] RULE [CONTEXT] [TARGET...]");
    public static final OverrideRule UNUSED = new OverrideRule("unused-override", Severity.INFO, "remove the line");

    private final String remedy;

    private OverrideRule(String id, Severity severity, String remedy) {
        super(id, severity);
        this.remedy = remedy;
    }

    public Finding about(String line, String fault) {
        return finding(line + ": " + fault).about(fault).fix(remedy);
    }

    @Override
    void check(Audit audit, Consumer<Finding> report) {}
}
