package org.rocmaudit.internal.check.targets;

import java.util.Locale;
import java.util.function.Consumer;
import org.rocmaudit.internal.check.rule.Rule;
import org.rocmaudit.internal.judge.Audit;
import org.rocmaudit.internal.model.facts.SubjectKind;
import org.rocmaudit.internal.model.finding.Finding;
import org.rocmaudit.internal.model.result.Cause;
import org.rocmaudit.internal.model.subject.GpuEnvironment.GfxOverride;
import org.rocmaudit.internal.model.target.GpuTarget;

/** An image whose HSA_OVERRIDE_GFX_VERSION does not parse. */
public final class GfxOverrideMalformed extends Rule {
    @Override
    public void check(Audit audit, Consumer<Finding> report) {
        if (audit.subject().kind() != SubjectKind.IMAGE) {
            return;
        }
        for (GfxOverride override : audit.subject().gfxOverrides()) {
            if (override.target() == null) {
                String remedy = GpuTarget.parse(override.value().strip().toLowerCase(Locale.ROOT))
                        .filter(target -> target.processor().startsWith("gfx") && !target.isGeneric())
                        .map(target -> "write " + target.processor() + " as " + target.version())
                        .orElse(Cause.OVERRIDE_MALFORMED.remedy());
                report.accept(finding(override.name() + " is '" + override.value() + "', so the runtime finds no GPU")
                        .withDetail(override.name())
                        .fix(remedy));
            }
        }
    }
}
