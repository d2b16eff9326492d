package org.rocmaudit.internal.judge;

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
        /** The Tensile directory or the kpack archives are not there at all. */
        SIDECAR_ABSENT,
        NO_CODE,
        SOME_BUNDLES_LACK,
        SIDECAR_LACKS,
        DAMAGED,
        UNLINKED;

        Outcome outcome() {
            return switch (this) {
                case SOME_BUNDLES_LACK -> Outcome.PARTIAL;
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

        /** Whether kernels are lacking or broken. */
        public boolean concernsKernels() {
            return isGap() || this == SIDECAR_ABSENT || this == DAMAGED;
        }
    }
}
