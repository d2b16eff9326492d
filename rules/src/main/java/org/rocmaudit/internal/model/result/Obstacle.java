package org.rocmaudit.internal.model.result;

import java.util.List;
import org.rocmaudit.internal.model.facts.Node;

/**
 * One thing that keeps a binary from running.
 *
 * @param file the binary itself, or the library that has the fault
 * @param parts the bundles, kernel files or libraries that are lacking
 */
public record Obstacle(Node file, Cause cause, String detail, List<String> parts) {
    public Obstacle(Node file, Cause cause, String detail) {
        this(file, cause, detail, List.of());
    }

    /** The kinds of obstacle. */
    public enum Cause {
        FOREIGN_ARCHITECTURE,
        UNINSTALLABLE,
        CANNOT_START,
        /** An image's command loads none of its GPU code. */
        GPU_CODE_NOT_REACHED,
        DOES_NOT_LOAD,
        /** HIP cannot open comgr, and so finds no GPU. */
        RUNTIME_INCOMPLETE,
        /** Its process would hold two major releases of HIP. */
        RUNTIME_CONFLICT,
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
        /** A file that the library opens for all GPUs has nothing for this one, so some of its functions fail. */
        SHARED_FILE_LACKS,
        DAMAGED,
        UNLINKED,
        /** The kernels that it would run are in something that was not supplied. */
        KERNELS_NOT_SUPPLIED,
        /** The same, where the input has kernels of its own to be judged by. */
        DEPENDENCY_NOT_SUPPLIED,
        /** No model of its loader exists. */
        NOT_CHECKED;

        /** Whether it only keeps a yes from being proved. */
        public boolean isDoubt() {
            return this == KERNELS_NOT_SUPPLIED || this == DEPENDENCY_NOT_SUPPLIED || this == NOT_CHECKED;
        }

        /** Whether it stops the binary before any GPU is looked at. */
        public boolean stopsLoading() {
            return this == UNINSTALLABLE || this == CANNOT_START || this == DOES_NOT_LOAD || this == RUNTIME_CONFLICT;
        }

        /** Whether building for the GPU would remove it. */
        public boolean isGap() {
            return this == NO_CODE || this == SOME_BUNDLES_LACK || isInTensileDirectory();
        }

        public boolean isInTensileDirectory() {
            return this == SIDECAR_LACKS || this == SHARED_FILE_LACKS;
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
