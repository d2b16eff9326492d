package org.rocmaudit.internal.support.http;

import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.http.HttpResponse;
import java.util.Map;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.LongConsumer;
import org.rocmaudit.internal.support.bytes.BulkStream;
import org.rocmaudit.internal.support.process.Threads;

/** A response body that times out when it stalls, and resumes by Range when its connection breaks. */
public final class Download extends BulkStream {
    private static final ScheduledExecutorService WATCHDOG =
            Executors.newSingleThreadScheduledExecutor(Threads::daemon);
    private static final long NOT_READING = Long.MIN_VALUE;

    private final HttpSettings settings;
    private final Opener opener;
    private final LongConsumer progress;
    private final ScheduledFuture<?> stallCheck;
    private volatile InputStream body = InputStream.nullInputStream();
    private volatile long readingSince = NOT_READING;
    private volatile boolean stalled;
    private long position;
    private int failures;

    /** Sends the request, with extra headers such as Range. */
    @FunctionalInterface
    public interface Opener {
        HttpResponse<InputStream> open(Map<String, String> headers) throws IOException;
    }

    public Download(Http http, Opener opener, LongConsumer progress) throws IOException {
        this.settings = http.settings();
        this.opener = opener;
        this.progress = progress;
        connect();
        stallCheck = WATCHDOG.scheduleWithFixedDelay(this::closeIfStalled, 250, 250, TimeUnit.MILLISECONDS);
    }

    private void connect() throws IOException {
        HttpResponse<InputStream> response =
                opener.open(position == 0 ? Map.of() : Map.of("Range", "bytes=" + position + "-"));
        body = response.body();
        stalled = false;
        boolean resumed = response.statusCode() == 206
                && response.headers().firstValue("Content-Range").orElse("").startsWith("bytes " + position + "-");
        if (resumed) {
            return;
        }
        if (response.statusCode() != 200) {
            body.close();
            throw new Http.StatusException(response.statusCode());
        }
        // The body starts at byte 0, even if a Range was asked for, so skip what was already delivered.
        byte[] scratch = new byte[64 << 10];
        long left = position;
        while (left > 0) {
            int count = timedRead(scratch, 0, (int) Math.min(left, scratch.length));
            if (count < 0) {
                throw new EOFException();
            }
            left -= count;
        }
    }

    private int timedRead(byte[] into, int offset, int length) throws IOException {
        readingSince = System.nanoTime();
        try {
            int count = body.read(into, offset, length);
            if (count < 0 && stalled) {
                throw new EOFException();
            }
            return count;
        } finally {
            readingSince = NOT_READING;
        }
    }

    /** HttpClient has no timeout for reading a body, so the watchdog ends a blocked read by closing the body. */
    private void closeIfStalled() {
        long since = readingSince;
        if (since != NOT_READING
                && System.nanoTime() - since > settings.timeout().toNanos()) {
            stalled = true;
            try {
                body.close();
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
    }

    @Override
    protected int readSome(byte[] into, int offset, int length) throws IOException {
        boolean mustReconnect = false;
        while (true) {
            try {
                if (mustReconnect) {
                    connect();
                }
                int count = timedRead(into, offset, length);
                if (count > 0) {
                    position += count;
                    failures = 0;
                    progress.accept(count);
                }
                return count;
            } catch (Http.StatusException e) {
                throw e;
            } catch (IOException e) {
                body.close();
                if (failures >= settings.retries()) {
                    throw new IOException(
                            "the connection " + (stalled ? "stalled" : "broke") + " after " + position + " bytes", e);
                }
                Http.pause(Http.backoff(failures++));
                mustReconnect = true;
            }
        }
    }

    @Override
    public void close() throws IOException {
        stallCheck.cancel(false);
        body.close();
    }
}
