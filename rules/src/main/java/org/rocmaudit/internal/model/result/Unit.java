package org.rocmaudit.internal.model.result;

import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.rocmaudit.internal.model.facts.Node;
import org.rocmaudit.internal.model.target.GpuTarget;

/**
 * Something that gets a verdict: a host binary with what it loads, a kernel file, or a directory of kernel files.
 *
 * @param builtFor the targets of its own kernels
 * @param kernelsFrom for a unit without kernels, the libraries whose kernels it uses or that compile some for it
 * @param runtime the HIP and ROCr that its process would load
 * @param callsRuntime false for a unit that uses no GPU, and for ROCr and the compilers, which load no HIP themselves
 * @param notSupplied the libraries that an answer about it rests on, and that the audit did not have
 */
public record Unit(
        Node place,
        Role role,
        KernelSource source,
        GpuUse use,
        Set<GpuTarget> builtFor,
        KernelProviders kernelsFrom,
        RuntimeNames runtime,
        boolean callsRuntime,
        List<String> notSupplied) {

    /** The libraries, by file name, that have precompiled kernels for a unit, and the one that compiles some for it. */
    public record KernelProviders(
            List<String> libraries, @Nullable String compiler) {}

    /** Such as "HIP 6.4.3" and "ROCr 6.4.3". The latter is null where ROCr's release is not known. */
    public record RuntimeNames(String hip, @Nullable String rocr) {
        @Override
        public String toString() {
            return rocr == null ? hip : hip + ", " + rocr;
        }
    }

    /** Where findings about its targets are placed. Alternatives share one place, which stays the same when one is added. */
    public String label() {
        return role instanceof Role.OneOf group ? group.place() : place.shippedPath();
    }
}
