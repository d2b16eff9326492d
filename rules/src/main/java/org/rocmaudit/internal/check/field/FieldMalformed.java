package org.rocmaudit.internal.check.field;

import java.util.function.Consumer;
import org.rocmaudit.internal.check.rule.Rule;
import org.rocmaudit.internal.judge.Audit;
import org.rocmaudit.internal.judge.demand.DeclaredField;
import org.rocmaudit.internal.model.finding.Finding;
import org.rocmaudit.internal.model.text.Words;

/** A field that is empty, or has a word that is no target. */
public final class FieldMalformed extends Rule {
    @Override
    public void check(Audit audit, Consumer<Finding> report) {
        DeclaredField field = audit.declaration().field().orElse(null);
        if (field != null && !field.malformed().isEmpty()) {
            report.accept(finding(field.name() + ": " + Words.firstFew(field.malformed()))
                    .withAmount(field.malformed().size())
                    .fix("write target names such as gfx90a, separated by spaces"));
        }
    }
}
