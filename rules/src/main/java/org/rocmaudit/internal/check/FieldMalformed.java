package org.rocmaudit.internal.check;

import java.util.function.Consumer;
import org.rocmaudit.internal.judge.Audit;
import org.rocmaudit.internal.text.Words;

/** A field, or a part of one, that means nothing. */
final class FieldMalformed extends Rule {
    @Override
    void check(Audit audit, Consumer<Finding> report) {
        audit.field()
                .filter(field -> !field.malformed().isEmpty())
                .ifPresent(field -> report.accept(finding(field.name() + ": " + Words.firstFew(field.malformed()))
                        .counting(field.malformed().size())
                        .fix("write target names such as gfx90a, separated by spaces")));
    }
}
