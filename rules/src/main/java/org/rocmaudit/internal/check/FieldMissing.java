package org.rocmaudit.internal.check;

import static java.util.Objects.requireNonNullElse;

import java.util.List;
import java.util.function.Consumer;
import org.rocmaudit.internal.facts.RocmField;
import org.rocmaudit.internal.facts.Stanza;
import org.rocmaudit.internal.facts.SubjectKind;
import org.rocmaudit.internal.judge.Audit;
import org.rocmaudit.internal.judge.KernelSource;
import org.rocmaudit.internal.text.Words;

/** A Debian package with GPU code and no field. */
final class FieldMissing extends Rule {
    FieldMissing() {
        super("field-missing", Severity.WARNING);
    }

    @Override
    void check(Audit audit, Consumer<Finding> report) {
        String name = requireNonNullElse(audit.policy().field(), RocmField.DEBIAN_NAME);
        if (audit.subject().kind() == SubjectKind.PACKAGE && lacksField(audit)) {
            boolean wrapper = audit.kernelSource() == KernelSource.INHERITED;
            report.accept(finding((wrapper ? "uses the kernels of its libraries" : "ships GPU code") + " but has no "
                            + name + " field")
                    .in(audit.filesWith(audit.policy()::covers))
                    .fix("add XB-" + name
                            + (wrapper
                                    ? " with the targets of those libraries"
                                    : ": " + Words.spaced(audit.builtProcessors()))));
        }
        List<String> installed = audit.installed().stream()
                .filter(FieldMissing::lacksField)
                .map(each -> each.subject().name())
                .toList();
        if (!installed.isEmpty()) {
            report.accept(finding("GPU code and no " + name + " field in "
                            + Words.count(installed.size(), "installed package"))
                    .with("packages", Words.firstFew(installed))
                    .fix("use --expect to hold them against the targets that you need"));
        }
    }

    private static boolean lacksField(Audit audit) {
        Stanza control = audit.subject().control();
        return control != null
                && !audit.isLimited()
                && !control.isDebugSymbols()
                && audit.field().isEmpty()
                && !audit.builtCode().isEmpty();
    }
}
