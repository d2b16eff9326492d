package org.rocmaudit.internal.check.field;

import java.util.function.Consumer;
import org.rocmaudit.internal.check.rule.AbsenceRule;
import org.rocmaudit.internal.judge.Audit;
import org.rocmaudit.internal.judge.demand.SourceBuildSpec;
import org.rocmaudit.internal.model.facts.PackageInfo;
import org.rocmaudit.internal.model.facts.RocmField;
import org.rocmaudit.internal.model.finding.Finding;

/** A package whose stanza in debian/control asks for the field, and which came out without one. */
public final class FieldUnfilled extends AbsenceRule {
    @Override
    public void check(Audit audit, Consumer<Finding> report) {
        SourceBuildSpec.Field field = audit.declaration()
                .buildSpec()
                .flatMap(SourceBuildSpec::field)
                .filter(SourceBuildSpec.Field::mayGetLost)
                .orElse(null);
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
        String asked = "debian/control asks for " + name + ", which got no value: ";
        String byHand = "give the value with dh_gencontrol -- -V" + RocmField.substvarOf(name) + "=...";
        report.accept(
                switch (audit.inventory().kernelSource()) {
                    case NONE ->
                        finding(asked + "the package holds no GPU code and links no library that has any")
                                .fix("check that the build really enabled HIP, or drop the field from this package");
                    case INHERITED ->
                        finding(asked + "the package is a wrapper, and no target is known that all its libraries have")
                                .fix("install those libraries for the build, or " + byHand);
                    case RUN_TIME ->
                        finding(asked + "the package compiles its kernels at run time")
                                .fix(byHand);
                    case SPLIT_OFF ->
                        finding(asked + "the package's kernels are in kpack archives elsewhere")
                                .fix(byHand);
                    case INCIDENTAL ->
                        finding(asked + "the package's GPU code holds no kernels of its own")
                                .fix(byHand);
                    case OWN ->
                        finding(asked + "nothing set the substvar")
                                .fix("build-depend on dh-sequence-rocm-audit, and write ${" + RocmField.substvarOf(name)
                                        + "}");
                });
    }
}
