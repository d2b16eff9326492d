package org.rocmaudit.internal.cli;

import java.util.Timer;
import java.util.TimerTask;
import org.jspecify.annotations.Nullable;
import org.rocmaudit.internal.input.run.Progress;
import org.rocmaudit.internal.model.text.Words;

/** Shows how much has been read. The bar appears only on a terminal, and only once the work has taken a second. */
final class ProgressBar implements AutoCloseable {
    private static final int WIDTH = 30;
    private static final String CLEAR_LINE = "\r\033[K";

    private final Progress progress;
    private final Terminal terminal;
    private java.util.@Nullable Timer timer;
    private boolean drawn;

    ProgressBar(Progress progress, Terminal terminal) {
        this.progress = progress;
        this.terminal = terminal;
    }

    synchronized void start() {
        if (terminal.errIsTerminal() && !terminal.isDumb()) {
            timer = new Timer(true);
            timer.schedule(
                    new TimerTask() {
                        @Override
                        public void run() {
                            draw();
                        }
                    },
                    1000,
                    200);
        }
    }

    private synchronized void draw() {
        if (timer != null) {
            drawn = true;
            terminal.status(CLEAR_LINE + line(progress.done(), progress.expected()));
        }
    }

    static String line(long done, long expected) {
        if (expected <= 0) {
            return "read " + Words.bytes(done);
        }
        long shown = Math.min(done, expected);
        int filled = (int) (WIDTH * shown / expected);
        return "[" + "#".repeat(filled) + ".".repeat(WIDTH - filled) + "] " + Words.bytes(shown) + " of "
                + Words.bytes(expected);
    }

    @Override
    public synchronized void close() {
        if (timer != null) {
            timer.cancel();
            timer = null;
        }
        if (drawn) {
            terminal.status(CLEAR_LINE);
        }
    }
}
