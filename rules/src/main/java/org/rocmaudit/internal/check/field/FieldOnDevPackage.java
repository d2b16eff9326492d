package org.rocmaudit.internal.check.field;

import java.util.function.Consumer;
import org.rocmaudit.internal.check.rule.Rule;
import org.rocmaudit.internal.judge.Audit;
import org.rocmaudit.internal.model.finding.Finding;

/** A field on a development package that holds no GPU code. */
public final class FieldOnDevPackage extends Rule implements Rule.NeedsEveryFile {
    static boolean applies(Audit audit) {
        return !audit.declaration().targets().isEmpty()
                && audit.subject().isDevelopmentPackage()
                && audit.inventory().code().isEmpty();
    }

    @Override
    public void check(Audit audit, Consumer<Finding> report) {
        if (applies(audit)) {
            report.accept(finding("a -dev package without GPU code declares targets")
                    .fix("drop the field here, and keep it on the package that ships the code"));
        }
    }
}
