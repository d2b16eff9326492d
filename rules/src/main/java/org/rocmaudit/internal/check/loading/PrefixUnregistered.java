package org.rocmaudit.internal.check.loading;

import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.rocmaudit.internal.check.rule.Rule;
import org.rocmaudit.internal.judge.Audit;
import org.rocmaudit.internal.judge.load.loader.Attempt;
import org.rocmaudit.internal.judge.load.loader.Loader;
import org.rocmaudit.internal.model.facts.Node;
import org.rocmaudit.internal.model.finding.Finding;
import org.rocmaudit.internal.model.target.RuntimePart;

/** A ROCm prefix in a system whose loader knows nothing of it. */
public final class PrefixUnregistered extends Rule implements Rule.NeedsEveryFile, Rule.AboutTheWholeInput {
    @Override
    public void check(Audit audit, Consumer<Finding> report) {
        if (!audit.assumptions().mustHoldLoaderCache() || audit.closures().hasEntryPoints()) {
            return;
        }
        List<Node> runtimes = Stream.of(RuntimePart.HIP, RuntimePart.ROCR)
                .flatMap(part -> audit.runtimes().files(part).stream())
                .filter(file -> file.origin().judged() && file.path().startsWith("/opt/rocm"))
                .toList();
        Loader loader = audit.closures().loader();
        // Of several releases side by side, only one can be the default.
        if (!runtimes.isEmpty() && runtimes.stream().noneMatch(file -> isRegistered(file, loader))) {
            Node directory = runtimes.get(0).parent();
            Node usualDirectory = audit.subject().tree().find("/opt/rocm/lib").orElse(null);
            String path = directory.equals(usualDirectory) ? "/opt/rocm/lib" : directory.path();
            report.accept(finding(directory, "is on no search path, so only programs with a RUNPATH to it find ROCm")
                    .fix("write " + path + " into /etc/ld.so.conf.d/rocm.conf and run ldconfig"));
        }
    }

    private static boolean isRegistered(Node library, Loader loader) {
        Attempt found = loader.findForDlopen(
                library.sonameOrName(), library.elf().orElseThrow().abi());
        return loader.isOnSearchPath(library) || (found != null && found.file().isSameFile(library));
    }
}
