package org.rocmaudit.internal.check.field;

import java.util.function.Consumer;
import org.rocmaudit.internal.check.rule.Rule;
import org.rocmaudit.internal.judge.Audit;
import org.rocmaudit.internal.judge.demand.DeclaredField;
import org.rocmaudit.internal.model.finding.Finding;
import org.rocmaudit.internal.model.text.Words;

/** A package that has the field under both its names, with different targets. */
public final class FieldConflict extends Rule {
    @Override
    public void check(Audit audit, Consumer<Finding> report) {
        DeclaredField field = audit.declaration().field().orElse(null);
        if (field != null && field.conflict() != null) {
            String names = field.name() + " and " + field.conflict().name();
            report.accept(finding(field.conflict().targets(), some -> names + " disagree on " + Words.spaced(some))
                    .fix("keep one of the two fields, or fill both from the same substvar"));
        }
    }
}
