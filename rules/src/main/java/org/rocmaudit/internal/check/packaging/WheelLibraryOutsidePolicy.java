package org.rocmaudit.internal.check.packaging;

import java.util.List;
import java.util.function.Consumer;
import org.rocmaudit.internal.check.rule.Rule;
import org.rocmaudit.internal.judge.Audit;
import org.rocmaudit.internal.judge.load.LibcVersions;
import org.rocmaudit.internal.model.facts.LibraryRole;
import org.rocmaudit.internal.model.facts.Node;
import org.rocmaudit.internal.model.finding.Finding;

/** A manylinux wheel that leaves a library to the system, though its tag promises to need no such thing. */
public final class WheelLibraryOutsidePolicy extends Rule implements Rule.NeedsEveryFile {
    private static final String FIX =
            "bundle it, as 'auditwheel repair' does, or name it with --system-lib if users are told to install it";

    @Override
    public void check(Audit audit, Consumer<Finding> report) {
        for (String tag : audit.subject().wheelPlatforms()) {
            LibcVersions.ofWheelTag(tag).ifPresent(platform -> check(platform.manylinuxLibraries(), audit, report));
        }
    }

    private void check(List<String> allowed, Audit audit, Consumer<Finding> report) {
        for (Node binary : audit.closures().binaries()) {
            for (String name : binary.elf().orElseThrow().linkage().needed()) {
                if (audit.closures().external().contains(name)
                        && !allowed.contains(name)
                        && !LibraryRole.isInterpreter(name)
                        && !audit.assumptions().isLeftToHost(name)) {
                    String message = "needs " + name + ", which manylinux does not let it leave to the system";
                    report.accept(finding(binary, message).withDetail(name).fix(FIX));
                }
            }
        }
    }
}
