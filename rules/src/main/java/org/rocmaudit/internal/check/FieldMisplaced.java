package org.rocmaudit.internal.check;

import java.util.function.Consumer;
import org.rocmaudit.internal.judge.Audit;
import org.rocmaudit.internal.judge.demand.BuildOrder;

/** A field in the source stanza, where it does not say which packages must have GPU code. */
final class FieldMisplaced extends Rule {
    @Override
    void check(Audit audit, Consumer<Finding> report) {
        audit.order()
                .flatMap(BuildOrder::misplacedField)
                .ifPresent(field -> report.accept(finding(
                                "debian/control has " + field.name()
                                        + " in the source stanza; it belongs in the stanza of each binary package with GPU code")
                        .fix("move it there, as XB-" + field.name())));
    }
}
