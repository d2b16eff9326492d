package org.rocmaudit.internal.check;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.rocmaudit.internal.facts.CodeGroup;
import org.rocmaudit.internal.facts.DeviceCode;
import org.rocmaudit.internal.isa.GpuTarget;
import org.rocmaudit.internal.judge.Audit;
import org.rocmaudit.internal.judge.kernels.GpuFile;
import org.rocmaudit.internal.judge.kernels.KpackLink;
import org.rocmaudit.internal.judge.kernels.runtime.Selection;
import org.rocmaudit.internal.text.Words;

/** A split library whose archive or entry is absent where the input should have it. */
final class KpackMissing extends AbsenceRule {
    private static final String FIX = "ship the hidden .kpack directory from the same build, at its place beside lib";

    KpackMissing() {
        super("kpack-missing", Severity.ERROR);
    }

    @Override
    public boolean dependsOnExpectedTargets() {
        return true;
    }

    @Override
    void check(Audit audit, Consumer<Finding> report) {
        for (KpackLink link : audit.kpackLinks()) {
            if (!link.mayBeElsewhere(audit.assumptions())) {
                gaps(link, audit)
                        .forEach(gap ->
                                report.accept(finding(link.library(), gap).fix(FIX)));
            }
        }
    }

    private static List<String> gaps(KpackLink link, Audit audit) {
        if (link.archives().isEmpty()) {
            return List.of("no kpack archive at " + Words.firstFew(link.pathsFor("*")));
        }
        List<DeviceCode> code = link.code();
        if (code.isEmpty()) {
            return List.of("no entry for it in " + Words.firstFew(link.archives()));
        }
        List<String> gaps = new ArrayList<>();
        for (GpuTarget target : GpuFile.targets(code)) {
            List<String> keys = link.groups().stream()
                    .filter(group -> !Selection.serves(group.entries(), target, audit.table()))
                    .map(CodeGroup::member)
                    .toList();
            if (!keys.isEmpty()) {
                gaps.add("the archive for " + target.id() + " lacks " + Words.firstFew(keys));
            }
        }
        // An archive that is there without this library means that the library leaves the target out on purpose.
        List<String> absent = Stream.concat(audit.declared().stream(), audit.policy().expected().stream())
                .filter(target -> !Selection.serves(code, target, audit.table()))
                .map(target -> link.pathsFor(target.id()))
                .filter(paths -> paths.stream()
                        .allMatch(path -> audit.subject().tree().find(path).isEmpty()))
                .flatMap(List::stream)
                .distinct()
                .toList();
        if (!absent.isEmpty()) {
            gaps.add("no kpack archive at " + Words.firstFew(absent));
        }
        return gaps;
    }
}
