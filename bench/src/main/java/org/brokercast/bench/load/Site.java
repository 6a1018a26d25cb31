package org.brokercast.bench.load;

import io.netty.channel.EventLoopGroup;
import java.time.Duration;
import java.util.Optional;
import org.brokercast.bench.broker.Broker;
import org.brokercast.bench.client.Access;
import org.brokercast.bench.client.Connection;
import org.brokercast.bench.client.Device;
import org.brokercast.bench.client.Dialer;
import org.brokercast.bench.client.Failure;
import org.brokercast.bench.client.MqttChannel;
import org.brokercast.bench.client.Protocol;

/** Where a load runs: its clock, its threads and its way to the broker. Tests put a simulated one in its place. */
interface Site {
    long nanos();

    /** Lets the thread that leads the load sleep. */
    void sleep(double ms);

    EventLoopGroup newThreads(int count);

    /** Starts to connect, as {@link Dialer#channel} does. */
    MqttChannel connect(Device device, Connection.Start start, Dialer.Route route, MqttChannel.Listener listener);

    Broker broker();

    Protocol protocol();

    Access access();

    /** Why the broker does not answer a new client; nothing where it does. */
    Optional<Failure> probe(Duration patience);

    /** The CPU time of the calling thread. */
    double threadCpuMs();

    double processCpuSeconds();

    /** How long Java has compiled so far. */
    long compiledMs();
}
