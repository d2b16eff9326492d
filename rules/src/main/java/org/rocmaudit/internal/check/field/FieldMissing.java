package org.rocmaudit.internal.check.field;

import static java.util.Objects.requireNonNullElse;

import java.util.List;
import java.util.function.Consumer;
import org.rocmaudit.internal.check.rule.Rule;
import org.rocmaudit.internal.judge.Audit;
import org.rocmaudit.internal.model.facts.RocmField;
import org.rocmaudit.internal.model.facts.SubjectKind;
import org.rocmaudit.internal.model.finding.Finding;
import org.rocmaudit.internal.model.result.KernelSource;
import org.rocmaudit.internal.model.text.Words;

/** A Debian package with GPU code and no field. */
public final class FieldMissing extends Rule {
    @Override
    public void check(Audit audit, Consumer<Finding> report) {
        String name = requireNonNullElse(audit.policy().field(), RocmField.DEBIAN_NAME);
        boolean isUnfilled = FieldUnfilled.fieldThatMayGetLost(audit).isPresent();
        if (audit.subject().kind() == SubjectKind.PACKAGE && lacksField(audit) && !isUnfilled) {
            boolean wrapper = audit.inventory().kernelSource() == KernelSource.INHERITED;
            report.accept(finding((wrapper ? "uses the kernels of its libraries" : "ships GPU code") + " but has no "
                            + name + " field")
                    .listingFiles(audit.inventory().filesWith(audit.policy()::covers))
                    .fix(remedy(name)));
        }
        List<String> installed = audit.installed().stream()
                .filter(FieldMissing::lacksField)
                .map(each -> each.subject().name())
                .toList();
        if (!installed.isEmpty()) {
            report.accept(
                    finding("GPU code and no " + name + " field in "
                                    + Words.count(installed.size(), "installed package"))
                            .withAmount(installed.size())
                            .with("packages", Words.firstFew(installed))
                            .fix(
                                    "none is needed if you give --expect, which checks their code against the GPUs that you name"));
        }
    }

    /** Recommends a substvar, since a list of targets in debian/control goes stale with the next rebuild. */
    private static String remedy(String name) {
        return RocmField.isRocmField(name)
                ? "add 'XB-" + name + ": ${" + RocmField.substvarOf(name)
                        + "}' to debian/control; dh-sequence-rocm-audit fills it"
                : "add XB-" + name + " to debian/control, with a substvar that 'rocm-audit field --field " + name
                        + "' fills";
    }

    private static boolean lacksField(Audit audit) {
        return audit.declaration().lacksField()
                && !audit.inventory().builtCode().isEmpty();
    }
}
