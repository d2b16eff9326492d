package org.rocmaudit.internal.check;

import java.util.List;
import java.util.function.Consumer;
import org.rocmaudit.internal.judge.Audit;
import org.rocmaudit.internal.judge.loader.Closure;
import org.rocmaudit.internal.judge.loader.LoadedObject;
import org.rocmaudit.internal.judge.loader.Loader;
import org.rocmaudit.internal.judge.loader.Need;

/** A known run-time dependency that dlopen would not find. */
final class DlopenLibraryMissing extends Rule {
    DlopenLibraryMissing() {
        super("dlopen-library-missing", Severity.WARNING);
    }

    @Override
    void check(Audit audit, Consumer<Finding> report) {
        Loader loader = audit.system().loader();
        for (Closure closure : audit.closures().closures()) {
            LoadedObject opener = closure.root();
            List<String> opened = loader.opensAtRunTime(opener.elf());
            if (opened.isEmpty()) {
                continue;
            }
            for (Need need :
                    loader.closureAtRunTime(opener.node(), opener.node().path()).misses()) {
                boolean shouldBeHere = audit.assumptions()
                        .mustHoldOpenedLibrary(
                                !loader.librariesNamed(need.name(), opener.elf().abi())
                                        .isEmpty());
                if (shouldBeHere
                        && opened.contains(need.name())
                        && need.requester().loader() == null) {
                    Finding finding =
                            finding(opener.node(), "opens " + need.name() + " at run time, which is not found");
                    report.accept(MissExplanation.addTo(finding, need, audit));
                }
            }
        }
    }
}
