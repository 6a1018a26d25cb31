package org.brokercast.engine.drive;

import io.netty.channel.EventLoopGroup;
import io.netty.util.ResourceLeakDetector;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.Executor;
import java.util.concurrent.locks.LockSupport;
import org.brokercast.engine.broker.Broker;
import org.brokercast.engine.mqtt.Access;
import org.brokercast.engine.mqtt.Connection;
import org.brokercast.engine.mqtt.Device;
import org.brokercast.engine.mqtt.Dialer;
import org.brokercast.engine.mqtt.Failure;
import org.brokercast.engine.mqtt.MqttChannel;
import org.brokercast.engine.mqtt.PahoConnection;
import org.brokercast.engine.mqtt.Protocol;
import org.brokercast.model.Units;

/** Real time, real threads and real sockets. */
public record ThisMachine(@Override Broker broker, Dialer dialer) implements Site {
    @Override
    public long nanos() {
        return System.nanoTime();
    }

    @Override
    public void sleep(double ms) {
        LockSupport.parkNanos(Math.round(1e6 * ms));
    }

    @Override
    public EventLoopGroup newThreads(int count) {
        // Netty's search for leaked buffers allocates for one in 128 of them.
        ResourceLeakDetector.setLevel(ResourceLeakDetector.Level.DISABLED);
        return Dialer.newLoops(count, "brokercast-load");
    }

    @Override
    public MqttChannel connect(
            Device device, Connection.Start start, Dialer.Route route, MqttChannel.Listener listener) {
        return dialer.channel(device, start, route, listener);
    }

    @Override
    public Optional<PahoConnection> library(
            Device device, Connection.Start start, Executor loop, Connection.Listener listener) {
        return dialer.library(device, start, loop, listener);
    }

    @Override
    public Protocol protocol() {
        return dialer.protocol();
    }

    @Override
    public Access access() {
        return dialer.access();
    }

    @Override
    public Optional<Failure> probe(Duration patience) {
        return dialer.probe(patience);
    }

    @Override
    public double threadCpuMs() {
        return (double) ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime() / 1e6;
    }

    @Override
    public double processCpuSeconds() {
        return ProcessHandle.current()
                .info()
                .totalCpuDuration()
                .map(time -> Units.toMs(time) / 1000)
                .orElse(0.0);
    }

    @Override
    public long compiledMs() {
        return ManagementFactory.getCompilationMXBean().getTotalCompilationTime();
    }
}
