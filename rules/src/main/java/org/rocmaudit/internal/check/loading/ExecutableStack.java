package org.rocmaudit.internal.check.loading;

import java.util.Set;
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
    /** The architectures on which glibc gives an executable stack to a library without PT_GNU_STACK. */
    private static final Set<String> EXECUTABLE_BY_DEFAULT = Set.of("amd64", "i386", "armel", "armhf", "s390x");

    @Override
    public void check(Audit audit, Consumer<Finding> report) {
        for (Node binary : audit.closures().binaries()) {
            ElfFacts elf = binary.elf().orElseThrow();
            Mapping.Stack stack = elf.linkage().mapping().stack();
            if (stack == Mapping.Stack.PLAIN || elf.kind() != ElfKind.LIBRARY || !HostArchitecture.isKnown(elf)) {
                continue;
            }
            String architecture = HostArchitecture.of(elf.abi()).orElseThrow().name();
            boolean isExplicit = stack == Mapping.Stack.EXECUTABLE;
            boolean isFault =
                    isExplicit ? !architecture.startsWith("mips") : EXECUTABLE_BY_DEFAULT.contains(architecture);
            if (isFault) {
                String message = (isExplicit ? "" : "has no PT_GNU_STACK, which ") + "asks for an executable stack";
                report.accept(finding(binary, message)
                        .causedBy("libraries that ask for an executable stack")
                        .fix("link it with -z noexecstack; dlopen refuses it from glibc 2.41 on"));
            }
        }
    }
}
