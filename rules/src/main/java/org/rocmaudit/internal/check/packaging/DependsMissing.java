package org.rocmaudit.internal.check.packaging;

import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import org.rocmaudit.internal.check.rule.Rule;
import org.rocmaudit.internal.judge.Audit;
import org.rocmaudit.internal.judge.demand.SourceBuildSpec;
import org.rocmaudit.internal.model.facts.ElfFacts;
import org.rocmaudit.internal.model.facts.LibraryRole;
import org.rocmaudit.internal.model.facts.Node;
import org.rocmaudit.internal.model.facts.PackageInfo;
import org.rocmaudit.internal.model.finding.Finding;
import org.rocmaudit.internal.model.text.Words;

/** A package of the build that links libraries which it does not ship, and depends on nothing. */
public final class DependsMissing extends Rule implements Rule.NeedsEveryFile {
    @Override
    public void check(Audit audit, Consumer<Finding> report) {
        SourceBuildSpec build = audit.declaration().buildSpec().orElse(null);
        if (build == null || hasDepends(build.built())) {
            return;
        }
        Set<String> linked = new TreeSet<>();
        for (Node binary : audit.inventory().binaries()) {
            ElfFacts elf = binary.elf().orElseThrow();
            elf.linkage().needed().stream()
                    .filter(name -> !LibraryRole.HOST.includes(name)
                            && !audit.closures().loader().ships(name, elf.abi()))
                    .forEach(linked::add);
        }
        if (!linked.isEmpty()) {
            report.accept(finding("links " + Words.firstFew(linked) + ", but has no Depends")
                    .fix("add 'Depends: ${shlibs:Depends}' to its stanza in debian/control"));
        }
    }

    private static boolean hasDepends(PackageInfo info) {
        return !info.field("depends").orElse("").isBlank()
                || !info.field("pre-depends").orElse("").isBlank();
    }
}
