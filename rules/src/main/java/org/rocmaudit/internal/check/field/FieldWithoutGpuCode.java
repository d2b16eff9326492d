package org.rocmaudit.internal.check.field;

import java.util.List;
import java.util.function.Consumer;
import org.rocmaudit.internal.check.rule.AbsenceRule;
import org.rocmaudit.internal.judge.Audit;
import org.rocmaudit.internal.model.facts.LibraryRole;
import org.rocmaudit.internal.model.finding.Finding;
import org.rocmaudit.internal.model.text.Words;

/** A field on a package that neither holds nor reaches any GPU code. */
public final class FieldWithoutGpuCode extends AbsenceRule {
    @Override
    public void check(Audit audit, Consumer<Finding> report) {
        if (audit.declaration().isEmptyPromise()) {
            List<String> runtimes = audit.inventory().linked(LibraryRole.RUNTIME);
            Finding finding = finding("declares "
                            + Words.count(audit.declaration().targets().size(), "target")
                            + " but holds no GPU code and links "
                            + (runtimes.isEmpty() ? "no ROCm library" : "only a runtime"))
                    .withAmount(audit.declaration().targets().size())
                    .with("declared", Words.spaced(audit.declaration().targets()));
            report.accept(
                    runtimes.isEmpty()
                            ? finding.fix(
                                    "check that the build really enabled HIP, or drop the field from this package")
                            : finding.with("links", Words.spaced(runtimes))
                                    .fix(
                                            "check that the build compiled the kernels; if they are in a library that it links, give that with --with"));
        }
    }
}
