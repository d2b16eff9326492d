package org.rocmaudit.internal.check.field;

import java.util.List;
import java.util.function.Consumer;
import org.rocmaudit.internal.check.rule.Rule;
import org.rocmaudit.internal.judge.Audit;
import org.rocmaudit.internal.model.facts.LibraryRole;
import org.rocmaudit.internal.model.finding.Finding;
import org.rocmaudit.internal.model.target.GpuTarget;
import org.rocmaudit.internal.model.text.Words;

/** A field on a package that neither holds nor reaches any GPU code. */
public final class FieldWithoutGpuCode extends Rule implements Rule.NeedsEveryFile {
    static final String FIX = "check that the build really enabled HIP, or drop the field from this package";

    @Override
    public void check(Audit audit, Consumer<Finding> report) {
        if (!audit.declaration().isEmptyPromise()) {
            return;
        }
        List<GpuTarget> declared = audit.declaration().targets();
        List<String> runtimes = audit.inventory().linked(LibraryRole.RUNTIME);
        Finding finding = finding(
                        "declares " + Words.count(declared.size(), "target") + " but holds no GPU code and links "
                                + (runtimes.isEmpty() ? "no ROCm library" : "only a runtime"))
                .withAmount(declared.size())
                .with("declared", Words.spaced(declared));
        if (runtimes.isEmpty()) {
            report.accept(finding.fix(FIX));
        } else {
            report.accept(finding.with("links", Words.spaced(runtimes))
                    .fix("check that the build compiled the kernels;"
                            + " if they are in a library that it links, give that with --with"));
        }
    }
}
