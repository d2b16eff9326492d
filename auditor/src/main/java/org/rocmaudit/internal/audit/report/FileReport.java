package org.rocmaudit.internal.audit.report;

import java.util.List;
import org.jspecify.annotations.Nullable;
import org.rocmaudit.internal.model.facts.Packing;
import org.rocmaudit.internal.support.Json.Added;

/**
 * One regular file with GPU code.
 *
 * @param namedOnly targets that are known only from the file's name
 * @param groups each bundle on its own; only {@code list} fills this
 * @param kernels only {@code list --kernels} fills this
 */
public record FileReport(
        String path,
        int bundles,
        List<String> targets,
        List<String> embedded,
        int embeddedObjects,
        List<String> namedOnly,
        List<Packing> containers,
        List<TargetUsage> code,
        @Nullable List<Group> groups,
        @Added @Nullable List<KernelReport> kernels) {

    /** The entries of one bundle or other container. */
    public record Group(Packing container, @Nullable String member, List<TargetUsage> entries) {}
}
