package org.rocmaudit.internal.check.loading;

import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.rocmaudit.internal.check.rule.AbsenceRule;
import org.rocmaudit.internal.check.rule.Rule;
import org.rocmaudit.internal.judge.Audit;
import org.rocmaudit.internal.judge.load.loader.Attempt;
import org.rocmaudit.internal.judge.load.loader.Loader;
import org.rocmaudit.internal.model.facts.ElfFacts;
import org.rocmaudit.internal.model.facts.Node;
import org.rocmaudit.internal.model.finding.Finding;
import org.rocmaudit.internal.model.target.RuntimePart;

/** A ROCm prefix in a system whose loader knows nothing of it. */
public final class PrefixUnregistered extends AbsenceRule implements Rule.AboutTheWholeInput {
    @Override
    public void check(Audit audit, Consumer<Finding> report) {
        if (!audit.assumptions().mustHoldLoaderCache() || audit.closures().hasEntryPoints()) {
            return;
        }
        List<Node> runtimes = Stream.of(RuntimePart.HIP, RuntimePart.ROCR)
                .flatMap(part -> audit.runtimes().files(part).stream())
                .filter(file -> file.origin().judged() && file.path().startsWith("/opt/rocm"))
                .toList();
        // Of several releases side by side, only one can be the default.
        if (!runtimes.isEmpty()
                && runtimes.stream()
                        .noneMatch(file -> isRegistered(file, audit.closures().loader()))) {
            Node directory = runtimes.get(0).parent();
            String path = audit.subject()
                            .tree()
                            .find("/opt/rocm/lib")
                            .filter(directory::equals)
                            .isPresent()
                    ? "/opt/rocm/lib"
                    : directory.path();
            report.accept(finding(directory, "is on no search path, so only programs with a RUNPATH to it find ROCm")
                    .fix("write " + path + " into /etc/ld.so.conf.d/rocm.conf and run ldconfig"));
        }
    }

    private static boolean isRegistered(Node library, Loader loader) {
        ElfFacts elf = library.elf().orElseThrow();
        Attempt found = loader.open(Objects.requireNonNullElse(elf.linkage().soname(), library.name()), elf.abi());
        return loader.isOnSearchPath(library) || (found != null && found.file().isSameFile(library));
    }
}
