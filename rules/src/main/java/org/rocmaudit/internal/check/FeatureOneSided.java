package org.rocmaudit.internal.check;

import java.util.function.Consumer;
import org.rocmaudit.internal.isa.Feature;
import org.rocmaudit.internal.judge.Audit;
import org.rocmaudit.internal.judge.demand.Gap;
import org.rocmaudit.internal.text.Words;

/** A processor with code only for the xnack mode that it is not in by default. */
final class FeatureOneSided extends AbsenceRule {
    @Override
    void check(Audit audit, Consumer<Finding> report) {
        for (Shortfall gaps : Shortfall.among(
                audit.gaps(Gap.Asker.DEFAULT_MODE).stream(), gap -> gap.target().xnack())) {
            String mode = gaps.first().target().xnack() == Feature.ON ? "xnack+" : "xnack-";
            report.accept(finding(
                            gaps,
                            gaps.processors(),
                            names -> Words.spaced(names) + " has only " + mode + " code, so the default mode has none")
                    .fix("build the other mode as well, or name the processor without a feature"));
        }
    }
}
