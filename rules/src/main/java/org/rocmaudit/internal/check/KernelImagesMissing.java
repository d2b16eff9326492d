package org.rocmaudit.internal.check;

import java.util.function.Consumer;
import org.rocmaudit.internal.facts.Node;
import org.rocmaudit.internal.judge.Audit;

/** A library such as aotriton without the directory that holds its kernels. */
final class KernelImagesMissing extends AbsenceRule {
    @Override
    void check(Audit audit, Consumer<Finding> report) {
        for (Node library : audit.binaries()) {
            audit.system()
                    .absentImages(library)
                    .filter(directory -> audit.assumptions().mustHoldKernelDirectory(library, directory))
                    .ifPresent(directory -> report.accept(finding(library, "has no kernel images in " + directory)
                            .fix("ship that directory with the library")));
        }
    }
}
