package org.rocmaudit.internal.model.target;

/** How Linux sets xnack on a processor. OFF and ON are defaults that HSA_XNACK can change; the others are fixed. */
public enum XnackMode {
    OFF,
    ON,
    NEVER,
    ALWAYS;

    Feature given(Feature asked) {
        return switch (this) {
            case OFF -> asked == Feature.ANY ? Feature.OFF : asked;
            case ON -> asked == Feature.ANY ? Feature.ON : asked;
            case NEVER -> Feature.OFF;
            case ALWAYS -> Feature.ON;
        };
    }
}
