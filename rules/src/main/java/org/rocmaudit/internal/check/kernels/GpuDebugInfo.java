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
        long debugBytes = 0;
        long totalBytes = 0;
        for (GpuFile file : audit.inventory().gpuFiles()) {
            long before = debugBytes;
            // A split library's code is counted in its archives.
            for (DeviceCode code : new GpuFile(file.node(), file.node().facts().code()).builtCode()) {
                debugBytes += code.summary().debugBytes();
                totalBytes += code.size();
            }
            if (debugBytes > before) {
                files.add(file.node().shippedPath());
            }
        }
        if (debugBytes > 0) {
            report.accept(finding("its GPU code carries debug information")
                    .with("DWARF", Words.bytes(debugBytes) + " of " + Words.bytes(totalBytes))
                    .listingFiles(files)
                    .fix("add '-Xarch_device -g0' after -g in the HIP compiler's flags"));
        }
    }
}
