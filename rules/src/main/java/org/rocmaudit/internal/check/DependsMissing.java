package org.rocmaudit.internal.check;

import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import org.rocmaudit.internal.facts.ElfFacts;
import org.rocmaudit.internal.facts.LibraryRole;
import org.rocmaudit.internal.facts.Node;
import org.rocmaudit.internal.judge.Audit;
import org.rocmaudit.internal.judge.demand.BuildOrder;
import org.rocmaudit.internal.text.Words;

/** A package of the build that links libraries which it does not ship, and depends on nothing. */
final class DependsMissing extends AbsenceRule {
    @Override
    void check(Audit audit, Consumer<Finding> report) {
        if (audit.order()
                .map(BuildOrder::built)
                .filter(built -> (built.text("depends") + built.text("pre-depends")).isBlank())
                .isEmpty()) {
            return;
        }
        Set<String> linked = new TreeSet<>();
        for (Node binary : audit.binaries()) {
            ElfFacts elf = binary.elf().orElseThrow();
            elf.linkage().needed().stream()
                    .filter(name -> !LibraryRole.HOST.includes(name)
                            && !audit.system().loader().ships(name, elf.abi()))
                    .forEach(linked::add);
        }
        if (!linked.isEmpty()) {
            report.accept(finding("links " + Words.firstFew(linked) + ", but has no Depends")
                    .fix("add 'Depends: ${shlibs:Depends}' to its stanza in debian/control"));
        }
    }
}
