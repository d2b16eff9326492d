package org.rocmaudit.internal.check.field;

import java.util.function.Consumer;
import org.rocmaudit.internal.check.rule.Rule;
import org.rocmaudit.internal.judge.Audit;
import org.rocmaudit.internal.judge.demand.DeclaredField;
import org.rocmaudit.internal.model.finding.Finding;
import org.rocmaudit.internal.model.text.Words;

/** A field that is understood but not spelled canonically. */
public final class FieldStyle extends Rule {
    @Override
    public void check(Audit audit, Consumer<Finding> report) {
        DeclaredField field = audit.declaration().field().orElse(null);
        if (field != null && !field.styleFaults().isEmpty() && !field.targets().isEmpty()) {
            report.accept(finding(field.name() + " has " + Words.firstFew(field.styleFaults()))
                    .withAmount(field.styleFaults().size())
                    .fix("write it as: " + Words.spaced(field.targets())));
        }
    }
}
