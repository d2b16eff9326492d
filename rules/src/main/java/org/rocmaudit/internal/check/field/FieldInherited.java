package org.rocmaudit.internal.check.field;

import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import org.rocmaudit.internal.check.rule.Rule;
import org.rocmaudit.internal.judge.Audit;
import org.rocmaudit.internal.model.facts.LibraryRole;
import org.rocmaudit.internal.model.finding.Finding;
import org.rocmaudit.internal.model.result.KernelSource;
import org.rocmaudit.internal.model.text.Words;

/** A wrapper's field, which describes the library that it wraps. */
public final class FieldInherited extends Rule implements Rule.NeedsEveryFile {
    @Override
    public void check(Audit audit, Consumer<Finding> report) {
        if (!audit.declaration().targets().isEmpty()
                && audit.inventory().kernelSource() == KernelSource.INHERITED
                && !FieldOnDevPackage.applies(audit)) {
            Set<String> wrapped = new TreeSet<>(audit.inventory().linked(LibraryRole.COMPUTE));
            if (wrapped.isEmpty()) {
                wrapped.addAll(audit.inventory().loadedKernelLibraries());
            }
            Finding finding = finding("has no kernels of its own; its targets are those of what it links");
            report.accept(wrapped.isEmpty() ? finding : finding.with("links", Words.spaced(wrapped)));
        }
    }
}
