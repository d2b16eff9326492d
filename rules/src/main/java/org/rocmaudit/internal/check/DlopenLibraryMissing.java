package org.rocmaudit.internal.check;

import java.util.List;
import java.util.function.Consumer;
import org.rocmaudit.internal.facts.ElfFacts;
import org.rocmaudit.internal.facts.Node;
import org.rocmaudit.internal.judge.Audit;
import org.rocmaudit.internal.judge.load.loader.Loader;
import org.rocmaudit.internal.judge.load.loader.Need;

/** A known run-time dependency that dlopen would not find. */
final class DlopenLibraryMissing extends Rule {
    @Override
    void check(Audit audit, Consumer<Finding> report) {
        Loader loader = audit.system().loader();
        for (Node binary : audit.closures().binaries()) {
            ElfFacts elf = binary.elf().orElseThrow();
            List<String> opened = loader.opensAtRunTime(elf);
            if (opened.isEmpty()) {
                continue;
            }
            for (Need need : loader.closureAtRunTime(binary, binary.path()).misses()) {
                boolean shouldBeHere = audit.assumptions()
                        .mustHoldOpenedLibrary(
                                !loader.librariesNamed(need.name(), elf.abi()).isEmpty());
                if (shouldBeHere
                        && opened.contains(need.name())
                        && need.requester().loader() == null) {
                    Finding finding = finding(binary, "opens " + need.name() + " at run time, which is not found");
                    report.accept(MissExplanation.addTo(finding, need, audit));
                }
            }
        }
    }
}
