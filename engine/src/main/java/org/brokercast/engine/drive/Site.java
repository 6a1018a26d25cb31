package org.brokercast.engine.drive;

import io.netty.channel.EventLoopGroup;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.Executor;
import org.brokercast.engine.broker.Broker;
import org.brokercast.engine.mqtt.Access;
import org.brokercast.engine.mqtt.Connection;
import org.brokercast.engine.mqtt.Device;
import org.brokercast.engine.mqtt.Dialer;
import org.brokercast.engine.mqtt.Failure;
import org.brokercast.engine.mqtt.MqttChannel;
import org.brokercast.engine.mqtt.PahoConnection;
import org.brokercast.engine.mqtt.Protocol;

/** Where a load runs: its clock, its threads and its way to the broker. Tests put a simulated one in its place. */
public interface Site {
    long nanos();

    /** Lets the thread that leads the load sleep. */
    void sleep(double ms);

    EventLoopGroup newThreads(int count);

    /** Starts to connect, as {@link Dialer#channel} does. */
    MqttChannel connect(Device device, Connection.Start start, Dialer.Route route, MqttChannel.Listener listener);

    /** The same through a client library, as {@link Dialer#library} does. */
    default Optional<PahoConnection> library(
            Device device, Connection.Start start, Executor loop, Connection.Listener listener) {
        return Optional.empty();
    }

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
