package org.rocmaudit.internal.support;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.io.IOException;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.rocmaudit.internal.support.process.Threads;
import org.rocmaudit.internal.support.process.Workers;

class WorkersTest {
    private static final List<Integer> SIX = List.of(0, 1, 2, 3, 4, 5);

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 3})
    void nestedWorkUsesEveryJobAndNoMore(int jobs) throws IOException {
        Workers workers = new Workers(jobs);
        AtomicInteger running = new AtomicInteger();
        AtomicInteger most = new AtomicInteger();
        CountDownLatch allBusy = new CountDownLatch(jobs);
        List<List<Integer>> results = workers.map(
                SIX,
                outer -> outer,
                outer -> workers.map(SIX, inner -> -inner, inner -> {
                    most.accumulateAndGet(running.incrementAndGet(), Math::max);
                    allBusy.countDown();
                    try {
                        assertTrue(allBusy.await(1, TimeUnit.MINUTES));
                        Thread.sleep(2);
                    } catch (InterruptedException e) {
                        throw Threads.interrupted();
                    }
                    running.decrementAndGet();
                    return outer * 10 + inner;
                }));
        assertEquals(jobs, most.get());
        assertEquals(List.of(30, 31, 32, 33, 34, 35), results.get(3));
    }

    @Test
    void firstFailureInListOrderIsThrown() {
        IOException thrown = assertThrows(
                IOException.class,
                () -> new Workers(3).map(SIX, item -> item, item -> {
                    if (item >= 2) {
                        throw new IOException("item " + item);
                    }
                    return item;
                }));
        assertEquals("item 2", thrown.getMessage());
    }
}
