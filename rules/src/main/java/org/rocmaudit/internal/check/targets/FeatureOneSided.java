package org.rocmaudit.internal.check.targets;

import java.util.function.Consumer;
import org.rocmaudit.internal.check.rule.GapGroup;
import org.rocmaudit.internal.check.rule.Rule;
import org.rocmaudit.internal.judge.Audit;
import org.rocmaudit.internal.judge.gaps.Gap;
import org.rocmaudit.internal.judge.gaps.RequirementSource;
import org.rocmaudit.internal.model.finding.Finding;
import org.rocmaudit.internal.model.target.GpuTarget;
import org.rocmaudit.internal.model.text.Words;

/** A processor with code only for an xnack or sramecc mode that it is not in by default. */
public final class FeatureOneSided extends Rule implements Rule.NeedsEveryFile {
    @Override
    public void check(Audit audit, Consumer<Finding> report) {
        for (GapGroup gaps : GapGroup.among(
                audit.gaps().of(RequirementSource.DEFAULT_MODE).stream(), FeatureOneSided::unusualMode)) {
            String mode = unusualMode(gaps.first());
            report.accept(finding(
                            gaps,
                            gaps.processors(),
                            names -> Words.spaced(names) + " has only " + mode + " code, so the default mode has none")
                    .fix("build the other mode as well, or name the processor without a feature"));
        }
    }

    /** The mode that the code was built for, such as "xnack+". */
    private static String unusualMode(Gap gap) {
        GpuTarget built = gap.target();
        boolean xnackFits = built.xnack().fits(gap.gpu().xnack());
        String suffix =
                xnackFits ? built.sramecc().suffix("sramecc") : built.xnack().suffix("xnack");
        return suffix.substring(":".length());
    }
}
