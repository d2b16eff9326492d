package org.rocmaudit.internal.check.field;

import java.util.function.Consumer;
import org.rocmaudit.internal.check.rule.Rule;
import org.rocmaudit.internal.judge.Audit;
import org.rocmaudit.internal.judge.demand.SourceBuildSpec;
import org.rocmaudit.internal.model.finding.Finding;

/** A field in the source stanza, where it does not say which packages must have GPU code. */
public final class FieldMisplaced extends Rule {
    @Override
    public void check(Audit audit, Consumer<Finding> report) {
        audit.declaration()
                .buildSpec()
                .flatMap(SourceBuildSpec::misplacedField)
                .ifPresent(field -> report.accept(finding(
                                "debian/control has " + field.name()
                                        + " in the source stanza; it belongs in the stanza of each binary package with GPU code")
                        .fix("move it there, as XB-" + field.name())));
    }
}
