package org.brokercast.engine.drive;

import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/** The one thing that a client waits to do. */
final class Alarm {
    private final LoadLoop loop;
    private @Nullable Future<?> timer;

    Alarm(LoadLoop loop) {
        this.loop = loop;
    }

    /** It takes the place of what was set before. */
    void after(double ms, Runnable task) {
        cancel();
        timer = loop.after(ms, task);
    }

    void cancel() {
        if (timer != null) {
            timer.cancel(false);
            timer = null;
        }
    }
}
