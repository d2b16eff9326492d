package org.rocmaudit.internal.check;

import java.util.function.Consumer;
import org.rocmaudit.internal.judge.Audit;
import org.rocmaudit.internal.judge.KernelSource;
import org.rocmaudit.internal.text.Words;

/** A wrapper's field, which describes the library that it wraps. */
final class FieldInherited extends AbsenceRule {
    FieldInherited() {
        super("field-inherited", Severity.INFO);
    }

    @Override
    void check(Audit audit, Consumer<Finding> report) {
        if (!audit.declared().isEmpty()
                && audit.kernelSource() == KernelSource.INHERITED
                && !FieldOnDevPackage.applies(audit)) {
            report.accept(finding("has no kernels of its own; its targets are those of what it links")
                    .with("links", Words.spaced(audit.linkedRocmLibraries())));
        }
    }
}
