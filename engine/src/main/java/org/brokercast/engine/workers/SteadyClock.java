package org.brokercast.engine.workers;

import java.util.concurrent.TimeUnit;

/** This machine's time of day in µs, which never jumps while the process runs. */
public final class SteadyClock {
    private static final long START_NANOS = System.nanoTime();
    private static final long START_MICROS = TimeUnit.MILLISECONDS.toMicros(System.currentTimeMillis());

    private SteadyClock() {}

    public static long now() {
        return at(System.nanoTime());
    }

    static long at(long nanos) {
        return START_MICROS + (nanos - START_NANOS) / 1000;
    }

    public static long nanosAt(long micros) {
        return START_NANOS + 1000 * (micros - START_MICROS);
    }
}
