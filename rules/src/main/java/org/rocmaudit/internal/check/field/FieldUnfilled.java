package org.rocmaudit.internal.check.field;

import java.util.Optional;
import java.util.function.Consumer;
import org.rocmaudit.internal.check.rule.Rule;
import org.rocmaudit.internal.judge.Audit;
import org.rocmaudit.internal.judge.demand.SourceBuildSpec;
import org.rocmaudit.internal.model.facts.PackageInfo;
import org.rocmaudit.internal.model.facts.RocmField;
import org.rocmaudit.internal.model.finding.Finding;

/** A package whose stanza in debian/control asks for the field, and which came out without one. */
public final class FieldUnfilled extends Rule implements Rule.NeedsEveryFile {
    /** The field in the package's stanza of debian/control, if dpkg might leave it out of the package. */
    static Optional<SourceBuildSpec.Field> fieldThatMayGetLost(Audit audit) {
        return audit.declaration()
                .buildSpec()
                .flatMap(SourceBuildSpec::field)
                .filter(SourceBuildSpec.Field::mayGetLost);
    }

    @Override
    public void check(Audit audit, Consumer<Finding> report) {
        SourceBuildSpec.Field field = fieldThatMayGetLost(audit).orElse(null);
        PackageInfo control = audit.subject().packageInfo();
        if (field == null || control == null || control.field(field.name()).isPresent()) {

            return;
        }
        String name = field.name();
        if (!field.reachesPackage()) {
            report.accept(finding("debian/control asks for " + name + " without the prefix XB-, so dpkg left it out")
                    .fix("name the field XB-" + name));
            return;
        }
        String substvar = RocmField.substvarOf(name);
        String byHand = "give the value with dh_gencontrol -- -V" + substvar + "=...";
        report.accept(
                switch (audit.inventory().kernelSource()) {
                    case NONE ->
                        noValue(name, "the package holds no GPU code and links no library that has any")
                                .fix(FieldWithoutGpuCode.FIX);
                    case INHERITED ->
                        noValue(name, "the package is a wrapper, and no target is known that all its libraries have")
                                .fix("install those libraries for the build, or " + byHand);
                    case RUN_TIME ->
                        noValue(name, "the package compiles its kernels at run time")
                                .fix(byHand);
                    case SPLIT_OFF ->
                        noValue(name, "the package's kernels are in kpack archives elsewhere")
                                .fix(byHand);
                    case INCIDENTAL ->
                        noValue(name, "the package's GPU code holds no kernels of its own")
                                .fix(byHand);
                    case OWN ->
                        noValue(name, "nothing set the substvar")
                                .fix("build-depend on dh-sequence-rocm-audit, and write ${" + substvar + "}");
                });
    }

    private Finding noValue(String field, String why) {
        return finding("debian/control asks for " + field + ", which got no value: " + why);
    }
}
