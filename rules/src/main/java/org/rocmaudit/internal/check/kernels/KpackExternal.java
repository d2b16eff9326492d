package org.rocmaudit.internal.check.kernels;

import java.util.List;
import java.util.function.Consumer;
import org.rocmaudit.internal.check.rule.Rule;
import org.rocmaudit.internal.judge.Audit;
import org.rocmaudit.internal.judge.kernels.DeviceWheels;
import org.rocmaudit.internal.judge.kernels.KpackLink;
import org.rocmaudit.internal.model.finding.Finding;
import org.rocmaudit.internal.model.text.Words;

/** A split library audited without the package that holds its archives. */
public final class KpackExternal extends Rule implements Rule.NeedsEveryFile {
    @Override
    public void check(Audit audit, Consumer<Finding> report) {
        for (KpackLink link : audit.inventory().kpackLinks()) {
            if (link.mayBeElsewhere(audit.assumptions())) {
                String places = Words.firstFew(link.pathsFor("*"));
                report.accept(finding(link.library(), "its GPU code is in " + places + ", which was not supplied")
                        .fix(DeviceWheels.remedy(link.library(), List.of())
                                .map(remedy -> remedy + ", or add it with --with")
                                .orElse("add the device packages with --with to audit its targets")));
            }
        }
    }
}
