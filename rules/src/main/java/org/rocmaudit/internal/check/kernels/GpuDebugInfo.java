package org.rocmaudit.internal.check.kernels;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.rocmaudit.internal.check.rule.Rule;
import org.rocmaudit.internal.judge.Audit;
import org.rocmaudit.internal.judge.kernels.GpuFile;
import org.rocmaudit.internal.model.facts.DeviceCode;
import org.rocmaudit.internal.model.finding.Finding;
import org.rocmaudit.internal.model.text.Words;

/** DWARF inside GPU code, where dh_strip does not reach. */
public final class GpuDebugInfo extends Rule {
    @Override
    public void check(Audit audit, Consumer<Finding> report) {
        List<String> files = new ArrayList<>();
        long debug = 0;
        long all = 0;
        for (GpuFile file : audit.inventory().gpuFiles()) {
            long before = debug;
            // A split library's code is counted in its archives.
            for (DeviceCode code : GpuFile.entries(file.node().facts().code().stream()
                    .filter(group -> group.packing().countsAsBuilt()))) {
                debug += code.summary().debugBytes();
                all += code.size();
            }
            if (debug > before) {
                files.add(file.node().shippedPath());
            }
        }
        if (debug > 0) {
            report.accept(finding("its GPU code carries debug information")
                    .with("DWARF", Words.bytes(debug) + " of " + Words.bytes(all))
                    .listingFiles(files)
                    .fix("add '-Xarch_device -g0' after -g in the HIP compiler's flags"));
        }
    }
}
