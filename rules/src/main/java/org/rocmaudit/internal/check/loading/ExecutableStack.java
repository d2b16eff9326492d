package org.rocmaudit.internal.check.loading;

import java.util.function.Consumer;
import org.rocmaudit.internal.check.rule.Rule;
import org.rocmaudit.internal.judge.Audit;
import org.rocmaudit.internal.model.facts.ElfFacts;
import org.rocmaudit.internal.model.facts.ElfKind;
import org.rocmaudit.internal.model.facts.Mapping;
import org.rocmaudit.internal.model.facts.Node;
import org.rocmaudit.internal.model.finding.Finding;
import org.rocmaudit.internal.model.subject.HostArchitecture;

/** A library for which ld.so would have to make the stack executable. */
public final class ExecutableStack extends Rule {

    @Override
    public void check(Audit audit, Consumer<Finding> report) {
        for (Node binary : audit.closures().binaries()) {
            ElfFacts elf = binary.elf().orElseThrow();
            if (elf.kind() == ElfKind.LIBRARY && HostArchitecture.needsExecutableStack(elf)) {
                boolean isExplicit = elf.linkage().mapping().stack() == Mapping.Stack.EXECUTABLE;
                String message = (isExplicit ? "" : "has no PT_GNU_STACK, which ") + "asks for an executable stack";
                report.accept(finding(binary, message)
                        .causedBy("libraries that ask for an executable stack")
                        .fix("link it with -z noexecstack; dlopen refuses it from glibc 2.41 on"));
            }
        }
    }
}
