package org.rocmaudit.internal.check.field;

import java.util.List;
import java.util.function.Consumer;
import org.rocmaudit.internal.check.rule.Rule;
import org.rocmaudit.internal.judge.Audit;
import org.rocmaudit.internal.judge.load.loader.OpensTable;
import org.rocmaudit.internal.model.facts.Node;
import org.rocmaudit.internal.model.finding.Finding;
import org.rocmaudit.internal.model.result.KernelSource;

/** A field on a package that compiles its kernels on the user's machine. */
public final class FieldRuntimeCompiled extends Rule implements Rule.NeedsEveryFile {
    @Override
    public void check(Audit audit, Consumer<Finding> report) {
        if (!audit.declaration().targets().isEmpty()
                && audit.inventory().kernelSource() == KernelSource.RUN_TIME
                && !FieldOnDevPackage.applies(audit)) {
            List<Node> compiling = audit.inventory().binaries().stream()
                    .filter(file ->
                            file.elf().filter(OpensTable::compilesKernels).isPresent())
                    .toList();
            report.accept(finding("has no kernels of its own; it compiles them at run time through hipRTC or comgr")
                    .listingFiles(compiling));
        }
    }
}
