package org.brokercast.engine.mqtt;

import io.netty.bootstrap.Bootstrap;
import io.netty.channel.ChannelHandler;
import io.netty.channel.ChannelOption;
import io.netty.channel.EventLoop;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.epoll.EpollChannelOption;
import io.netty.channel.epoll.EpollMode;
import io.netty.handler.codec.mqtt.MqttMessage;
import io.netty.handler.codec.mqtt.MqttMessageBuilders;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.brokercast.model.MachineException;
import org.brokercast.model.workload.Group;
import org.jspecify.annotations.Nullable;

/**
 * Opens connections to one broker. All of them report on one thread, so their state needs no locks. Devices are spread
 * over the addresses of its host. Clients that make their own CONNECT stay on one, since they rely on the order of events.
 */
public final class Dialer implements AutoCloseable {
    private static final int CLOSING_SECONDS = 2;

    private final Transport transport;
    private volatile Protocol protocol;
    private final Access access;
    private final Driver driver;
    private final EventLoopGroup group;
    private final ExecutorService pool =
            Executors.newCachedThreadPool(new DefaultThreadFactory("brokercast-paho", true));
    private final Bootstrap bootstrap;
    private final Addresses addresses;
    private final Map<Device.Certificate, Transport> ownTransports = new ConcurrentHashMap<>();
    private volatile @Nullable Device visitor;
    private int loginsTried = 1;

    /**
     * Where a connection of a load runs.
     *
     * @param source the local address, unless the system chooses it
     * @param beforeCodec sees the bytes of the packets, inside any TLS and WebSocket
     */
    public record Route(EventLoop loop, @Nullable InetAddress source, ChannelHandler beforeCodec) {}

    public Dialer(Endpoint endpoint, Protocol protocol, Access access, Driver driver) {
        this(endpoint, protocol, access, driver, InetAddress::getAllByName);
    }

    @SuppressWarnings("FutureReturnValueIgnored") // The renewals end with the thread.
    Dialer(Endpoint endpoint, Protocol protocol, Access access, Driver driver, Addresses.Resolver resolver) {
        this.transport = access.transport(endpoint);
        this.protocol = protocol;
        this.access = access;
        this.driver = driver;
        addresses = new Addresses(endpoint, resolver, pool);
        group = newLoops(1, "brokercast-clients");
        bootstrap = new Bootstrap()
                .group(group)
                .channel(SocketKind.BEST.channel())
                .option(ChannelOption.TCP_NODELAY, true)
                .option(ChannelOption.CONNECT_TIMEOUT_MILLIS, 0);
        long life = Addresses.LIFE.toSeconds();
        group.scheduleWithFixedDelay(() -> pool.execute(addresses::renew), life, life, TimeUnit.SECONDS);
    }

    /** Event loops on the native transport where there is one. */
    public static EventLoopGroup newLoops(int count, String name) {
        return SocketKind.BEST.newLoops(count, new DefaultThreadFactory(name, true));
    }

    /** The addresses of the host that get no clients, since they accepted no connection. */
    public List<String> addressesLeftOut() {
        return addresses.leftOut();
    }

    /** Makes probes log in as a client of a fleet. They keep an id of their own, so as to end nobody's session. */
    public void probeAs(Device device) {
        visitor = device;
    }

    /** Changes the protocol of the connections to come. */
    public void speak(Protocol other) {
        protocol = other;
    }

    public Endpoint endpoint() {
        return transport.endpoint();
    }

    public Access access() {
        return access;
    }

    /** The thread of all connections. */
    public ScheduledExecutorService thread() {
        return group.next();
    }

    /** Starts to connect through Paho, if that is the driver. The listener hears it on a loop, on which to call this. */
    public Optional<PahoConnection> library(
            Device device, Connection.Start start, Executor loop, Connection.Listener listener) {
        if (driver == Driver.NETTY) {
            return Optional.empty();
        }
        PahoConnection connection = new PahoConnection(
                transportOf(device),
                new ConnectRequest(protocol, device, start),
                listener,
                unlessClosed(loop),
                unlessClosed(pool));
        connection.open(transportOf(device));
        return Optional.of(connection);
    }

    private Transport transportOf(Device device) {
        return device.certificate() == null
                ? transport
                : ownTransports.computeIfAbsent(
                        device.certificate(), files -> access.showing(files).transport(endpoint()));
    }

    /** Starts to connect on a route of its own. Call it on the route's loop, where the listener hears the channel. */
    public MqttChannel channel(Device device, Connection.Start start, Route route, MqttChannel.Listener listener) {
        MqttChannel channel = new MqttChannel(
                transportOf(device), new ConnectRequest(protocol, device, start).packet(), route.loop, null, listener);
        Bootstrap bound = bootstrap.clone();
        if (route.source != null) {
            bound.localAddress(route.source, 0);
        }
        if (SocketKind.BEST == SocketKind.EPOLL) {
            // Edge-triggered sockets take one more system call for each read, to find that nothing is left.
            bound.option(EpollChannelOption.EPOLL_MODE, EpollMode.LEVEL_TRIGGERED);
            // Otherwise the kernel searches for a port that is free towards every destination, which takes ever longer.
            bound.option(EpollChannelOption.IP_BIND_ADDRESS_NO_PORT, route.source == null ? null : true);
        }
        channel.wire().open(bound, addresses.next(), route.loop, route.beforeCodec);
        return channel;
    }

    /** Starts to connect with a clean session. The listener hears the channel through the executor. */
    public MqttChannel channel(Device device, Executor executor, MqttChannel.Listener listener) {
        return open(new ConnectRequest(protocol, device, Connection.Start.PURGE), executor, listener);
    }

    public Protocol protocol() {
        return protocol;
    }

    /**
     * Starts to connect, with the login of client number {@code client}.
     *
     * @param executor without one, the listener hears the channel on {@link #thread()}
     * @param beforeCodec see the bytes of the packets, inside any TLS and WebSocket
     */
    public MqttChannel channel(
            int client,
            MqttMessageBuilders.ConnectBuilder connect,
            @Nullable Executor executor,
            MqttChannel.Listener listener,
            ChannelHandler... beforeCodec) {
        MqttMessage signed = ConnectRequest.signed(connect, access.login(client));
        return open(transport, addresses.first(), signed, executor, listener, beforeCodec);
    }

    private MqttChannel open(ConnectRequest request, @Nullable Executor executor, MqttChannel.Listener listener) {
        return open(transportOf(request.device()), addresses.next(), request.packet(), executor, listener);
    }

    private MqttChannel open(
            Transport layers,
            InetSocketAddress address,
            MqttMessage connect,
            @Nullable Executor executor,
            MqttChannel.Listener listener,
            ChannelHandler... beforeCodec) {
        MqttChannel channel = new MqttChannel(layers, connect, thread(), executor, listener);
        channel.wire().open(bootstrap, address, group.next(), beforeCodec);
        return channel;
    }

    /** Paho's threads may still report after we have stopped listening. */
    private static Executor unlessClosed(Executor executor) {
        return task -> {
            try {
                executor.execute(task);
            } catch (RejectedExecutionException closed) {
                return;
            }
        };
    }

    /** Connects and leaves again. Returns why no accepting CONNACK came in time, or nothing where one did. */
    public Optional<Failure> probe(Duration patience) {
        return probe(protocol, patience);
    }

    /** The same in a given protocol. */
    public Optional<Failure> probe(Protocol spoken, Duration patience) {
        // A broker that refuses a fleet's login under a strange id is there all the same.
        return run(newProbe(0, spoken, null, 0), patience)
                .filter(failure -> visitor == null || failure.cause() != Failure.Cause.IDENTITY_REFUSED);
    }

    /** What the broker declares in a protocol; no limits where it does not answer. */
    public Limits limits(Protocol spoken, Duration patience) {
        Probe probe = newProbe(0, spoken, null, 0);
        return run(probe, patience).isEmpty() ? probe.limits() : Limits.NONE;
    }

    /** Makes sure that a message to our topics is allowed and arrives, and returns what the broker allows, such as this QoS. */
    public Limits tryTopics(Duration patience, int qos) {
        return tryTopics(0, qos, patience);
    }

    /** The same for each further login that this many clients will use. A refused one must not pass for a slow broker. */
    public void tryLogins(int clients, Duration patience) {
        for (; loginsTried < Math.min(clients, access.logins().size()); loginsTried++) {
            tryTopics(loginsTried, 0, patience);
        }
    }

    /** Whether a message to ourselves arrives. A fleet's rules may forbid our topic, so for a fleet a refusal will do. */
    public boolean passesMessages(Duration patience) {
        return run(newProbe(0, protocol, newTopic(), 0), patience)
                .filter(failure -> visitor == null || failure.kind() != Failure.Kind.BROKER)
                .isEmpty();
    }

    private String newTopic() {
        return access.topicPrefix() + "bc" + RunName.random() + "/0";
    }

    private Limits tryTopics(int login, int qos, Duration patience) {
        String topic = newTopic();
        Probe probe = newProbe(login, protocol, topic, qos);
        Optional<Failure> outcome = run(probe, patience);
        if (outcome.isPresent() && probe.ignoredAtQos2()) {
            return tryTopics(login, 1, patience).atMostQos(1);
        }
        outcome.ifPresent(failure -> {
            throw unusable((login == 0 ? "" : "with login number " + (login + 1) + ", ") + failure.message()
                    + ". That was " + access.login(login).map(Login::phrase).orElse("a client without a login")
                    + ", on the topic '" + topic + "'");
        });
        return probe.limits();
    }

    /** Says that the broker cannot be measured, and why. */
    public MachineException unusable(String why) {
        return new MachineException("Cannot use the broker at " + endpoint() + ": " + why + ".");
    }

    private Probe newProbe(int login, Protocol spoken, @Nullable String topic, int qos) {
        Device own = Objects.requireNonNullElseGet(
                visitor, () -> Device.plain("", access.login(login), Group.KEEP_ALIVE_SECONDS));
        Device stranger = Device.plain(access.newClientId(), own.login(), Group.KEEP_ALIVE_SECONDS)
                .withCertificate(own.certificate());
        return new Probe(new ConnectRequest(spoken, stranger, Connection.Start.PURGE), thread(), topic, qos);
    }

    private Optional<Failure> run(Probe probe, Duration patience) {
        return probe.run(request -> open(request, null, probe), patience);
    }

    @Override
    public void close() {
        group.shutdownGracefully(0, CLOSING_SECONDS, TimeUnit.SECONDS).awaitUninterruptibly();
        pool.shutdown();
    }
}
