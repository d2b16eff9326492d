package org.rocmaudit.internal.check;

import java.util.List;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.rocmaudit.internal.facts.Node;
import org.rocmaudit.internal.facts.SubjectKind;
import org.rocmaudit.internal.isa.GpuTarget;
import org.rocmaudit.internal.judge.Audit;
import org.rocmaudit.internal.judge.Verdict;

/** An image whose HSA_OVERRIDE_GFX_VERSION names a target that its binaries lack. */
final class GfxOverrideUnserved extends Rule {
    private static final Pattern VERSION = Pattern.compile("([0-9]{1,2})\\.([0-9]{1,2})\\.([0-9]{1,2})");

    GfxOverrideUnserved() {
        super("gfx-override-unserved", Severity.WARNING);
    }

    @Override
    void check(Audit audit, Consumer<Finding> report) {
        if (audit.subject().kind() != SubjectKind.IMAGE) {
            return;
        }
        audit.subject().surroundings().variables().forEach((name, value) -> {
            Matcher version = VERSION.matcher(value.strip());
            if (!name.startsWith("HSA_OVERRIDE_GFX_VERSION") || !version.matches()) {
                return;
            }
            GpuTarget target = GpuTarget.of("gfx" + Integer.parseInt(version.group(1))
                    + Integer.toHexString(Integer.parseInt(version.group(2)))
                    + Integer.toHexString(Integer.parseInt(version.group(3))));
            List<Node> lacking = audit.on(target).verdicts().stream()
                    .filter(verdict -> verdict.obstacles().stream()
                            .anyMatch(obstacle -> obstacle.cause().isGap()))
                    .map(Verdict::place)
                    .toList();
            for (Node binary : lacking) {
                report.accept(
                        finding(binary, name + "=" + value + " maps GPUs onto " + target + ", which this cannot serve")
                                .fix("drop the variable, or set it to a target that the image was built for"));
            }
        });
    }
}
