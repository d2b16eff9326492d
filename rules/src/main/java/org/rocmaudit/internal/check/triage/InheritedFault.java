package org.rocmaudit.internal.check.triage;

import java.util.ArrayList;
import java.util.List;
import org.rocmaudit.internal.check.field.DeclaredTargetMissing;
import org.rocmaudit.internal.check.targets.ExpectedTargetMissing;
import org.rocmaudit.internal.judge.Audit;
import org.rocmaudit.internal.judge.demand.DeclaredField;
import org.rocmaudit.internal.judge.demand.Policy;
import org.rocmaudit.internal.judge.load.loader.LoadedObject;
import org.rocmaudit.internal.model.facts.Node;
import org.rocmaudit.internal.model.facts.PackageInfo;
import org.rocmaudit.internal.model.finding.Finding;
import org.rocmaudit.internal.model.finding.RuleIds;
import org.rocmaudit.internal.model.target.GpuTarget;

/**
 * A target that a binary lacks only through a library in another package of its source.
 *
 * @param owner that package
 * @param atLibrary the finding as that package gets it, and as its overrides spell it
 */
record InheritedFault(String owner, Finding atLibrary) {
    /** One for each such library on the way from the finding's binary to the file that is at fault. */
    static List<InheritedFault> behind(Finding finding, Audit audit) {
        boolean isExpected = finding.rule().equals(RuleIds.EXPECTED_TARGET_MISSING);
        String faulty = finding.data().detail();
        if (finding.path() == null
                || faulty.isEmpty()
                || !(isExpected || finding.rule().equals(RuleIds.DEPENDENCY_LACKS_TARGET))) {
            return List.of();
        }
        LoadedObject atFault = audit.subject().tree().find(finding.path()).stream()
                .filter(Node::isLoadable)
                .flatMap(binary -> audit.closures().closureOf(binary).dependencies().stream())
                .filter(object -> object.node().name().equals(faulty))
                .findFirst()
                .orElse(null);
        List<InheritedFault> faults = new ArrayList<>();
        for (LoadedObject object = atFault; object != null; object = object.loader()) {
            Node library = object.node();
            PackageInfo sibling = library.origin().sibling();
            if (sibling != null) {
                Finding atLibrary = finding.movedTo(library.shippedPath(), finding.wording());
                if (library.name().equals(faulty)) {
                    atLibrary = isExpected
                            ? ExpectedTargetMissing.atFaultyLibrary(finding, library)
                            : new DeclaredTargetMissing()
                                    .about(declaredAmong(finding.targets(), sibling, audit.policy()));
                }
                faults.add(new InheritedFault(sibling.name(), atLibrary));
            }
        }
        return faults;
    }

    /** A library has no finding, and so no override, for a GPU that it never promised. */
    private static List<GpuTarget> declaredAmong(List<GpuTarget> gpus, PackageInfo library, Policy policy) {
        List<GpuTarget> declared = DeclaredField.of(library, policy).stream()
                .flatMap(field -> field.targets().stream())
                .flatMap(target -> policy.table().gpusOf(target).stream())
                .toList();
        return gpus.stream()
                .filter(gpu -> declared.stream().anyMatch(gpu::matches))
                .toList();
    }
}
