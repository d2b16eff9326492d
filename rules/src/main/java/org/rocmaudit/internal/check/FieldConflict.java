package org.rocmaudit.internal.check;

import java.util.function.Consumer;
import org.rocmaudit.internal.judge.Audit;
import org.rocmaudit.internal.judge.demand.DeclaredField;
import org.rocmaudit.internal.text.Words;

/** Both names of the field, saying different things. */
final class FieldConflict extends Rule {
    @Override
    void check(Audit audit, Consumer<Finding> report) {
        DeclaredField field = audit.field().orElse(null);
        if (field != null && field.conflict() != null) {
            String names = field.name() + " and " + field.conflict().name();
            report.accept(finding(field.conflict().targets(), some -> names + " disagree on " + Words.spaced(some))
                    .fix("keep one of the two fields, or fill both from the same substvar"));
        }
    }
}
