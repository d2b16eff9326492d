package org.rocmaudit.internal.judge.kernels;

import java.util.List;
import java.util.SortedSet;
import org.rocmaudit.internal.judge.kernels.runtime.Refusal;
import org.rocmaudit.internal.model.target.GpuTarget;
import org.rocmaudit.internal.model.text.Detail;
import org.rocmaudit.internal.model.text.Words;

/** The details of the obstacles in a file's own kernels. */
public final class KernelDetails {
    private KernelDetails() {}

    /**
     * The targets that a file has, where it lacks the one that was asked for.
     *
     * @param hollow those whose code has none of the kernels that it should have
     */
    record BuiltFor(SortedSet<GpuTarget> working, SortedSet<GpuTarget> hollow) implements Detail {
        @Override
        public String describe() {
            String builtFor = "built only for " + Words.spaced(working);
            if (hollow.isEmpty()) {
                return builtFor;
            }
            String inVain = "its code for " + Words.spaced(hollow) + " has none of the kernels that it should have";
            return working.isEmpty() ? inVain : builtFor + "; " + inVain;
        }
    }

    /** Some of a binary's bundles have nothing for the GPU. */
    public record BundlesLack(List<String> parts, int bundles) implements Detail {
        @Override
        public String describe() {
            return parts.size() + " of " + bundles + " bundles with kernels have no code for this GPU: bundle "
                    + Words.firstFew(parts);
        }
    }

    /** The runtime loads none of the file's code for the GPU. */
    record AllRefused(List<Refusal> refusals) implements Detail {
        @Override
        public String describe() {
            return Words.firstFew(
                    refusals.stream().distinct().map(Refusal::describe).toList());
        }
    }

    record SomeRefused(List<Refusal> refusals, int bundles) implements Detail {
        @Override
        public String describe() {
            return refusals.size() + " of " + bundles + " bundles of GPU code cannot be loaded: "
                    + new AllRefused(refusals).describe();
        }
    }

    record Unlinked(GpuTarget target) implements Detail {
        @Override
        public String describe() {
            return "bitcode for " + target + ", not yet linked";
        }
    }

    record Damaged(String processor) implements Detail {
        @Override
        public String describe() {
            return "its code for " + processor + " is damaged";
        }
    }

    record SidecarAbsent(Sidecars.Kind kind) implements Detail {
        @Override
        public String describe() {
            return "lacks its " + kind.noun();
        }
    }
}
