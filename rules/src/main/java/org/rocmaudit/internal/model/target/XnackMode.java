package org.rocmaudit.internal.model.target;

/** How the kernel sets a processor's xnack. HSA_XNACK changes the first two. */
public enum XnackMode {
    OFF,
    ON,
    NEVER,
    ALWAYS;

    Feature given(Feature asked) {
        if (this == NEVER || this == ALWAYS || asked == Feature.ANY) {
            return this == ON || this == ALWAYS ? Feature.ON : Feature.OFF;
        }
        return asked;
    }
}
