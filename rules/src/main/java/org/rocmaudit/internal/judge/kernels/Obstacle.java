package org.rocmaudit.internal.judge.kernels;

import org.rocmaudit.internal.facts.Node;

/**
 * One thing that keeps a binary from running.
 *
 * @param file the binary itself, or the library that has the fault
 */
public record Obstacle(Node file, Cause cause, String detail) {
    /** The kinds of obstacle. */
    public enum Cause {
        FOREIGN_ARCHITECTURE,
        UNINSTALLABLE,
        DOES_NOT_LOAD,
        /** HIP cannot open comgr, and so finds no GPU. */
        RUNTIME_INCOMPLETE,
        OVERRIDE_MALFORMED,
        /** A variable hides the GPU, or has it taken for one whose code it cannot run. */
        ENVIRONMENT,
        RUNTIME_REFUSES_GPU,
        RUNTIME_REFUSES_CODE,
        RUNTIME_REFUSES_SOME_BUNDLES,
        /** The Tensile directory or the kpack archives are not there at all. */
        SIDECAR_ABSENT,
        NO_CODE,
        SOME_BUNDLES_LACK,
        SIDECAR_LACKS,
        DAMAGED,
        UNLINKED;

        public Outcome outcome() {
            return switch (this) {
                case SOME_BUNDLES_LACK, RUNTIME_REFUSES_SOME_BUNDLES -> Outcome.PARTIAL;
                case UNLINKED -> Outcome.UNLINKED;
                default -> Outcome.NO;
            };
        }

        /** Whether it stops the binary before any GPU is looked at. */
        public boolean stopsLoading() {
            return this == UNINSTALLABLE || this == DOES_NOT_LOAD;
        }

        /** Whether building for the GPU would remove it. */
        public boolean isGap() {
            return this == NO_CODE || this == SOME_BUNDLES_LACK || this == SIDECAR_LACKS;
        }

        public boolean isRefusalOfCode() {
            return this == RUNTIME_REFUSES_CODE || this == RUNTIME_REFUSES_SOME_BUNDLES;
        }

        /** Whether kernels are lacking or broken. */
        public boolean concernsKernels() {
            return isGap() || this == SIDECAR_ABSENT || this == DAMAGED;
        }
    }
}
