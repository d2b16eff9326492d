package org.rocmaudit.internal.check;

import java.util.function.Consumer;
import org.rocmaudit.internal.judge.Audit;
import org.rocmaudit.internal.judge.demand.DeclaredField;
import org.rocmaudit.internal.text.Words;

/** Both names of the field, saying different things. */
final class FieldConflict extends Rule {
    FieldConflict() {
        super("field-conflict", Severity.ERROR);
    }

    @Override
    void check(Audit audit, Consumer<Finding> report) {
        DeclaredField field = audit.field().orElse(null);
        if (field != null && field.conflict() != null) {
            report.accept(finding(field.name() + " and " + field.conflict().name() + " disagree on "
                            + Words.spaced(field.conflict().targets()))
                    .fix("keep one of the two fields, or fill both from the same substvar"));
        }
    }
}
