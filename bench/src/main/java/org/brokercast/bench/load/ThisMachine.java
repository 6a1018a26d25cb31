package org.brokercast.bench.load;

import io.netty.channel.EventLoopGroup;
import io.netty.util.ResourceLeakDetector;
import java.lang.management.ManagementFactory;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;
import org.brokercast.bench.broker.Broker;
import org.brokercast.bench.client.Access;
import org.brokercast.bench.client.Connection;
import org.brokercast.bench.client.Device;
import org.brokercast.bench.client.Dialer;
import org.brokercast.bench.client.Failure;
import org.brokercast.bench.client.MqttChannel;
import org.brokercast.bench.client.Protocol;
import org.brokercast.model.Units;

/** Real time, real threads and real sockets. */
record ThisMachine(@Override Broker broker, Dialer dialer) implements Site {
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
