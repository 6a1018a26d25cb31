package org.brokercast.engine.run;

import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import org.brokercast.engine.mqtt.Connection;
import org.brokercast.engine.mqtt.Device;
import org.brokercast.engine.mqtt.Dialer;

/** The one thread on which a case's clients run: its clock, its timers and its way to the broker. */
interface ClientThread {
    long nanos();

    Future<?> after(long delayNanos, Runnable task);

    Connection connect(Device device, Connection.Start start, Connection.Listener listener);

    static ClientThread of(Dialer dialer) {
        return new ClientThread() {
            @Override
            public long nanos() {
                return System.nanoTime();
            }

            @Override
            public Future<?> after(long delayNanos, Runnable task) {
                return delayNanos <= 0
                        ? dialer.thread().submit(task)
                        : dialer.thread().schedule(task, delayNanos, TimeUnit.NANOSECONDS);
            }

            @Override
            public Connection connect(Device device, Connection.Start start, Connection.Listener listener) {
                return dialer.connect(device, start, listener);
            }
        };
    }
}
