package org.brokercast.engine.drive;

import io.netty.channel.EventLoop;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.epoll.Epoll;
import java.net.Inet4Address;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.ListIterator;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.Objects;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.IntPredicate;
import java.util.function.Predicate;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.brokercast.model.Units;
import org.brokercast.model.workload.LoadStage;

/** The threads of one load, as the thread that leads it sees them. */
public final class LoadLoops implements AutoCloseable {
    /** A source address has some 28,000 ports, and finding a free one gets slow long before they run out. */
    private static final int CLIENTS_PER_LOOPBACK_ADDRESS = 10_000;

    /** Java runs the first connects slowly. They get more time each, so that they do not wait for each other. */
    private static final int SLOW_CONNECTS = 30;

    private static final double SLOW_CONNECT_MS = 10;
    private static final int CLOSING_SECONDS = 5;

    private final SharedState shared;
    private final EventLoopGroup threads;
    private final List<LoadLoop> loops = new ArrayList<>();
    private boolean begun;

    public LoadLoops(SharedState shared) {

        this.shared = shared;
        this.threads = shared.site.newThreads(shared.plan.threads());
        SplittableRandom random = new SplittableRandom(shared.plan.seed());
        threads.forEach(thread -> loops.add(new LoadLoop(shared, (EventLoop) thread, random.split(), loops.isEmpty())));
    }

    /** Makes the clients that keep their connection, and only publish. */
    public static Client.Maker standing(LoadLoop loop) {
        return (number, source) -> new StandingClient(loop, number, source);
    }

    /** Has the clients start, the listeners first. Returns when the last will. */
    public double start() {
        return start(client -> true);
    }

    /** The same for some of them, by their numbers. */
    public double start(IntPredicate chosen) {
        boolean first = !begun;
        begun = true;
        if (first) {
            rehearse();
        }
        double startMs = Math.max(0, shared.nowMs() + settingUpMs());
        return Collections.max(all(loop -> {
            double lastMs = startMs;
            int turn = loops.indexOf(loop);
            for (Client client : loop.clients) {
                if (chosen.test(client.number())) {
                    lastMs = Math.max(lastMs, client.start(startMs, startMs + connectMs(turn)));
                    turn += loops.size();
                }
            }
            if (first) {
                loop.startHeartbeat();
            }
            return lastMs;
        }));
    }

    /** Gives each thread its clients, which are not yet connected. */
    public void deal(Function<LoadLoop, Client.Maker> makers) {
        List<InetAddress> sources = sources();
        int[] order =
                shared.plan.roster().listenersFirst().filter(shared.team::runs).toArray();
        each(loop -> {
            Client.Maker maker = makers.apply(loop);
            for (int turn = loops.indexOf(loop); turn < order.length; turn += loops.size()) {
                loop.clients.add(
                        maker.make(order[turn], sources.isEmpty() ? null : sources.get(turn % sources.size())));
            }
        });
    }

    /** A thread's first connect loads classes and reserves memory, and that time must not pass for the broker's. */
    private void rehearse() {
        each(loop -> loop.clients.stream().limit(1).forEach(Client::rehearse));
        while (sum(loop -> loop.purging) > 0
                && !shared.stop.isDone()
                && !Thread.currentThread().isInterrupted()) {
            shared.site.sleep(2);
        }
    }

    /** Time enough for the threads to go through all their clients. */
    public double settingUpMs() {
        return 20 + shared.clients / 500.0;
    }

    /** All workers together keep the pace. */
    private double connectMs(int turn) {
        return turn * shared.plan.connectGapMs() * shared.plan.roster().clients() / Math.max(1, shared.clients)
                + Math.min(turn, SLOW_CONNECTS) * SLOW_CONNECT_MS;
    }

    /** Only Linux answers on all of 127.0.0.0/8 unasked. */
    private List<InetAddress> sources() {
        int needed = (shared.plan.roster().clients() - 1) / CLIENTS_PER_LOOPBACK_ADDRESS + 1;
        InetAddress broker =
                new InetSocketAddress(shared.site.broker().endpoint().host(), 0).getAddress();
        if (!shared.plan.sources().isEmpty()
                || needed == 1
                || !(broker instanceof Inet4Address)
                || !broker.isLoopbackAddress()
                || !Epoll.isAvailable()) {
            return shared.plan.sources();
        }
        return IntStream.rangeClosed(1, needed)
                .mapToObj(i -> new InetSocketAddress("127.0.0." + i, 0).getAddress())
                .toList();
    }

    /** Runs a task on every thread at once, and waits for all. */
    public void each(Consumer<LoadLoop> task) {
        sum(loop -> {
            task.accept(loop);
            return 0;
        });
    }

    public long sum(ToLongFunction<LoadLoop> figure) {
        return read(figure).getSum();
    }

    /** How many clients pass a test. */
    public int count(Predicate<Client> test) {
        return (int) sum(loop -> loop.clients.stream().filter(test).count());
    }

    public LongSummaryStatistics read(ToLongFunction<LoadLoop> figure) {
        return all(figure::applyAsLong).stream().mapToLong(Long::longValue).summaryStatistics();
    }

    public <T> List<T> all(Function<LoadLoop, T> figure) {
        return loops.stream()
                .map(loop -> CompletableFuture.supplyAsync(
                        () -> figure.apply(loop), loop.thread.inEventLoop() ? Runnable::run : loop.thread))
                .toList()
                .stream()
                .map(CompletableFuture::join)
                .toList();
    }

    /** Has an exact share of the clients that a stage names drop, evenly spread among them. */
    public void drop(LoadStage stage) {
        each(loop -> loop.clients.stream()
                .filter(client -> shared.plan.roster().drops(stage, client.number()))
                .forEach(Client::drop));
    }

    /** Disconnects all clients, those with a kept session a few at a time, until none has left within the patience. Returns how many sessions stay on the broker. */
    public long leave(Duration patience) {
        Map<LoadLoop, ListIterator<Client>> staying =
                loops.stream().collect(Collectors.toMap(loop -> loop, loop -> loop.clients.listIterator()));
        double movedMs = 0;
        for (long told = -1; ; shared.site.sleep(2)) {
            double nowMs = shared.nowMs();
            if (told >= 0 && nowMs - movedMs >= Units.toMs(patience)) {
                break;
            }
            if (sum(loop -> leaveSome(loop, Objects.requireNonNull(staying.get(loop)))) == 0) {
                break;
            }
            long toldNow =
                    staying.values().stream().mapToLong(ListIterator::nextIndex).sum();
            movedMs = toldNow > told ? nowMs : movedMs;
            told = toldNow;
        }
        return count(Client::leftSessionBehind);
    }

    private static long leaveSome(LoadLoop loop, Iterator<Client> staying) {
        int mostAtOnce = 32;
        while (staying.hasNext() && loop.purging < mostAtOnce) {
            staying.next().leave();
        }
        return loop.purging;
    }

    @Override
    public void close() {
        threads.shutdownGracefully(0, CLOSING_SECONDS, TimeUnit.SECONDS).awaitUninterruptibly();
    }
}
