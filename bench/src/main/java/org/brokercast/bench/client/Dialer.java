package org.brokercast.bench.client;

import io.netty.bootstrap.Bootstrap;
import io.netty.channel.ChannelOption;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.epoll.Epoll;
import io.netty.channel.epoll.EpollEventLoopGroup;
import io.netty.channel.epoll.EpollSocketChannel;
import io.netty.channel.nio.NioEventLoopGroup;
import io.netty.channel.socket.nio.NioSocketChannel;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.net.InetSocketAddress;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.brokercast.model.MachineException;
import org.brokercast.model.Units;
import org.brokercast.model.session.Answer;
import org.jspecify.annotations.Nullable;

/** Opens connections to one broker. All of them share one thread, so their state needs no locks. */
public final class Dialer implements AutoCloseable {
    private final Endpoint endpoint;
    private final Protocol protocol;
    private final EventLoopGroup group;
    private final Bootstrap bootstrap;

    public Dialer(Endpoint endpoint, Protocol protocol) {
        this.endpoint = endpoint;
        this.protocol = protocol;
        InetSocketAddress address = new InetSocketAddress(endpoint.host(), endpoint.port());
        if (address.isUnresolved()) {
            throw new MachineException("The host of " + endpoint + " is unknown. Check its spelling.");
        }
        DefaultThreadFactory threads = new DefaultThreadFactory("brokercast-clients", true);
        // NIO's timers fire on whole milliseconds, which would send operations in bunches.
        group = Epoll.isAvailable() ? new EpollEventLoopGroup(1, threads) : new NioEventLoopGroup(1, threads);
        bootstrap = new Bootstrap()
                .group(group)
                .channel(Epoll.isAvailable() ? EpollSocketChannel.class : NioSocketChannel.class)
                .option(ChannelOption.TCP_NODELAY, true)
                .option(ChannelOption.CONNECT_TIMEOUT_MILLIS, 0)
                .remoteAddress(address);
    }

    public Endpoint endpoint() {
        return endpoint;
    }

    /** The thread of all connections. */
    public ScheduledExecutorService thread() {
        return group.next();
    }

    /** Starts to connect. Call it on {@link #thread()}. */
    public Connection connect(String clientId, Connection.Start start, Connection.Listener listener) {
        NettyConnection connection = new NettyConnection(protocol, clientId, start, listener, group.next());
        connection.open(bootstrap);
        return connection;
    }

    /** Connects and leaves again. Returns why no accepting CONNACK came in time, or nothing where one did. */
    public Optional<Failure> probe(Duration patience) {
        Probe probe = new Probe();
        thread().execute(() -> probe.connection = connect("bc" + RunName.random(), Connection.Start.PURGE, probe));
        try {
            return probe.outcome.get(patience.toNanos(), TimeUnit.NANOSECONDS);
        } catch (TimeoutException | ExecutionException e) {
            thread().execute(() -> Objects.requireNonNull(probe.connection).abort());
            return Optional.of(new Failure(Failure.Kind.CONNECTION, "no CONNACK came within " + Units.clock(patience)));
        } catch (InterruptedException e) {
            throw new CancellationException("interrupted");
        }
    }

    @Override
    public void close() {
        group.shutdownGracefully(0, 1, TimeUnit.SECONDS).awaitUninterruptibly();
    }

    private static final class Probe implements Connection.Listener {
        final CompletableFuture<Optional<Failure>> outcome = new CompletableFuture<>();

        @Nullable
        Connection connection;

        @Override
        public void answered(Answer answer) {
            if (answer == Answer.CLOSED) {
                outcome.complete(Optional.empty());
            } else {
                Objects.requireNonNull(connection).disconnect();
            }
        }

        @Override
        public void failed(Failure failure) {
            outcome.complete(Optional.of(failure));
        }

        @Override
        public void received(ByteBuffer payload) {}
    }
}
