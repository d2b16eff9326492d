package org.rocmaudit.internal.check.kernels;

import java.util.SortedSet;
import java.util.TreeSet;
import java.util.function.Consumer;
import org.rocmaudit.internal.check.rule.Rule;
import org.rocmaudit.internal.judge.Audit;
import org.rocmaudit.internal.judge.kernels.GpuFile;
import org.rocmaudit.internal.model.facts.DeviceCode;
import org.rocmaudit.internal.model.facts.KernelSummary;
import org.rocmaudit.internal.model.finding.Finding;
import org.rocmaudit.internal.model.target.GpuTarget;
import org.rocmaudit.internal.model.text.Words;

/** A file whose kernels do nothing on one target, though they do something on another. */
public final class KernelsAreStubs extends Rule {
    @Override
    public void check(Audit audit, Consumer<Finding> report) {
        for (GpuFile file : audit.inventory().gpuFiles()) {
            SortedSet<GpuTarget> stubs = new TreeSet<>();
            SortedSet<GpuTarget> working = new TreeSet<>();
            for (DeviceCode code : file.builtCode()) {
                if (code.kernels() > 0) {
                    boolean isStub = code.summary().quality() == KernelSummary.Quality.STUBS;
                    (isStub ? stubs : working).add(code.target().withoutGenericVersion());
                }
            }
            stubs.removeAll(working);
            if (!stubs.isEmpty() && !working.isEmpty()) {
                report.accept(finding(
                                file.node(),
                                stubs,
                                targets -> "every kernel is empty or only traps on " + Words.spaced(targets))
                        .with("real code", Words.spaced(working))
                        .fix("extend the source's #if to these targets, or stop building for them and declaring them"));
            }
        }
    }
}
