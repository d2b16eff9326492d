package org.rocmaudit.internal.cli;

import static org.junit.jupiter.api.Assertions.assertEquals;

import java.util.EnumSet;
import java.util.List;
import org.junit.jupiter.api.Test;

class ExitTest {
    private static int codeOf(Exit.Event... events) {
        Exit exit = new Exit();
        List.of(events).forEach(exit::note);
        return exit.code();
    }

    @Test
    void onlyAnUnprovedTargetYieldsToAFailure() {
        assertEquals(0, codeOf());
        assertEquals(2, codeOf(Exit.Event.FAILED));
        for (Exit.Event event : EnumSet.complementOf(EnumSet.of(Exit.Event.FAILED))) {
            assertEquals(1, codeOf(event), event.name());
            assertEquals(event == Exit.Event.TARGET_UNPROVED ? 2 : 1, codeOf(event, Exit.Event.FAILED), event.name());
        }
    }
}
