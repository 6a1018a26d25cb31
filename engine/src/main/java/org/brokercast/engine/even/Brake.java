package org.brokercast.engine.even;

import java.util.List;
import java.util.concurrent.locks.LockSupport;
import org.brokercast.model.recording.Cap;

/** A way to keep a program from running between its slices. One thread makes all calls. */
sealed interface Brake {
    long USUAL_PERIOD_NANOS = (long) (Cap.EVEN_PERIOD_MS * 1e6);

    long periodNanos(double share);

    /** Lets the program run until the next {@link #holdUntil}. */
    void release();

    /** Takes a time of {@link System#nanoTime}. */
    void holdUntil(long endNanos);

    /** Spins on the program's core, where the program gives way to it. The program notices nothing. */
    record Rival() implements Brake {
        @Override
        public long periodNanos(double share) {
            return USUAL_PERIOD_NANOS;
        }

        @Override
        public void release() {
            // It runs as soon as this thread sleeps.
        }

        @Override
        public void holdUntil(long endNanos) {
            // A hint to spin gently could make a hypervisor take the core away.
            long now;
            do {
                now = System.nanoTime();
            } while (now - endNanos < 0);
        }
    }

    /** Stops and continues the program's processes. Each signal wakes all their threads, at their own cost. */
    final class Signals implements Brake {
        /** In a shorter slice, a program with many threads would do little but wake them. */
        private static final double SHORTEST_SLICE_NANOS = 500_000;

        private final List<Long> pids;
        private boolean stopped;

        Signals(List<Long> pids) {
            this.pids = pids;
        }

        @Override
        public long periodNanos(double share) {
            return Math.max(USUAL_PERIOD_NANOS, (long) (SHORTEST_SLICE_NANOS / share));
        }

        @Override
        public void release() {
            pids.forEach(Kernel::resume);
            stopped = false;
        }

        @Override
        public void holdUntil(long endNanos) {
            if (!stopped) {
                pids.forEach(Kernel::stop);
                stopped = true;
            }
            LockSupport.parkNanos(endNanos - System.nanoTime());
        }
    }
}
