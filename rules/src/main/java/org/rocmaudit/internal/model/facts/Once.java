package org.rocmaudit.internal.model.facts;

import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A value that is worked out when it is first needed, and then kept. */
public final class Once<T> implements Supplier<T> {
    private final Supplier<T> work;
    private @Nullable T value;

    public Once(Supplier<T> work) {
        this.work = work;
    }

    @Override
    public T get() {
        if (value == null) {
            value = work.get();
        }
        return value;
    }
}
