package org.brokercast.engine.drive;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BiConsumer;
import java.util.function.ToLongFunction;
import org.brokercast.engine.broker.Broker;
import org.brokercast.engine.mqtt.Dialer;
import org.brokercast.engine.tally.LoadPlan;
import org.brokercast.engine.tally.LoadWatcher;
import org.brokercast.engine.tally.Tally;
import org.brokercast.model.MachineException;
import org.brokercast.model.Progress;
import org.brokercast.model.Setting;
import org.brokercast.model.Units;
import org.brokercast.model.lifecycle.Pace;
import org.brokercast.model.lifecycle.Stretch;
import org.brokercast.model.recording.Cap;
import org.brokercast.model.workload.Roster;
import org.jspecify.annotations.Nullable;

/** Clients that stay connected, and send only when they are told to. One thread runs them, and no latency is judged. */
public final class HeldLoad implements AutoCloseable {
    /** More connects at once would overflow a broker's listen queue. */
    private static final int CONNECTING_AT_ONCE = 48;

    private static final long POLL_NANOS = 2_000_000;
    private static final double STRAGGLERS_MS = 400;
    private static final double STRAGGLERS_SHARE = 0.2;

    private final SharedState shared;
    private final LoadLoops loops;
    private final Tally last = new Tally();
    private LoadWatcher observer = new LoadWatcher() {};
    private int started;
    private double lastSeconds;

    /**
     * What one stretch of sending came to.
     *
     * @param problem what went wrong, if more did than that a few deliveries stayed out
     */
    public record Sent(
            long messages,
            long deliveries,
            @Nullable Double medianMs,
            @Nullable String problem) {}

    /** Connects all clients, as fast as the broker takes them. */
    public HeldLoad(Broker broker, Dialer dialer, Roster roster, Duration deadline, long seed) {

        this.shared = new SharedState(
                LoadPlan.led(roster, deadline, seed), new ThisMachine(broker, dialer), false, OtherWorkers.ALONE);
        this.loops = new LoadLoops(shared);
        try {
            connect();
        } catch (RuntimeException e) {
            close();
            throw e;
        }
    }

    /** From now on a watcher hears of each stretch of sending, as of one long second. */
    public HeldLoad observedBy(LoadWatcher watcher) {
        observer = watcher;
        return this;
    }

    private void connect() {
        loops.deal(LoadLoops::standing);
        loops.each(LoadLoop::startHeartbeat);
        int clients = shared.plan.roster().clients();
        boolean all = awaitNone(
                loop -> {
                    for (; started < Math.min(clients, loop.connected + CONNECTING_AT_ONCE); started++) {
                        loop.clients.get(started).start(0, shared.nowMs());
                    }
                    return (long) clients - loop.connected;
                },
                shared.deadlineMs);
        if (!all) {
            throw new MachineException("The broker took only " + loops.sum(loop -> loop.connected) + " of " + clients
                    + " connections. Raise its limit of connections, or lower " + Setting.MAX_CLIENTS + ".");
        }
    }

    /** Sends as fast as the broker works, with so many messages under way, and waits for the last of them. */
    public Sent saturate(int underWay, Duration time) {
        send(1, time, (loop, stretch) -> loop.begin(stretch, underWay));
        return drained();
    }

    /** The same at a multiple of the profile's rates. */
    public Sent pace(double rateFactor, Duration time) {
        send(rateFactor, time, LoadLoop::begin);
        return drained();
    }

    private Sent drained() {
        awaitNone(HeldLoad::missing, Math.min(shared.deadlineMs, STRAGGLERS_MS));
        awaitNone(loop -> tooManyMissing(loop) ? missing(loop) : 0, shared.deadlineMs);
        return sent();
    }

    /** Mosquitto 2.0.11 may keep the last few messages of QoS 2 back until more are published. */
    private static boolean tooManyMissing(LoadLoop loop) {
        return unacknowledged(loop) > 0
                || (double) missing(loop) > STRAGGLERS_SHARE * (double) loop.tally.get(Tally.Count.OFFERED);
    }

    /** Sends at the profile's rates to subscribers that do not read, and waits for the acknowledgements alone. */
    public Sent queueUp(Duration time) {
        send(1, time, LoadLoop::begin);
        awaitNone(HeldLoad::unacknowledged, shared.deadlineMs);
        return sent();
    }

    private void send(double rateFactor, Duration time, BiConsumer<LoadLoop, Stretch> start) {

        lastSeconds = Units.toMs(time) / 1000;
        double startMs = shared.nowMs();
        Stretch stretch = new Stretch(
                shared.nextRound(), false, new Pace(List.of(), rateFactor), startMs, startMs + Units.toMs(time));
        loops.each(loop -> {
            loop.tally.clear();
            start.accept(loop, stretch);
        });
        while (shared.nowMs() < stretch.endMs()) {
            pause(Math.round(1e6 * Math.min(Cap.PERIOD_MS, stretch.endMs() - shared.nowMs())));
        }
        loops.each(loop -> loop.begin(null));
    }

    private Sent sent() {
        last.clear();
        long connected = loops.sum(loop -> {
            last.add(loop.tally);
            return loop.connected;
        });
        LoadWatcher.Second second = LoadWatcher.Second.of(
                shared.nowMs() / 1000,
                lastSeconds,
                LoadWatcher.Phase.MEASURING,
                (int) connected,
                last,
                shared.plan,
                null);
        observer.second(second, last::of);
        return new Sent(
                second.sent(),
                second.received(),
                second.p50Ms(),
                loops.all(loop -> Optional.ofNullable(problem(loop))).get(0).orElse(null));
    }

    private static @Nullable String problem(LoadLoop loop) {
        if (loop.tally.altered() > 0) {
            return loop.tally.altered() + " messages came damaged, to the wrong subscriber or at a lower QoS";
        }
        return !loop.tally.errors.isEmpty()
                ? String.join("; ", loop.tally.errors.keySet())
                : tooManyMissing(loop) ? missing(loop) + " acknowledgements or deliveries never came" : null;
    }

    private static long unacknowledged(LoadLoop loop) {
        return loop.tally.get(Tally.Count.SENT_ABOVE_QOS_0) - loop.tally.get(Tally.Count.ACKNOWLEDGED);
    }

    private static long missing(LoadLoop loop) {
        return unacknowledged(loop) + loop.tally.get(Tally.Count.OFFERED) - loop.tally.arrived();
    }

    /** Waits until a count is down to 0, or has stood still for too long. Returns whether it got there. */
    private boolean awaitNone(ToLongFunction<LoadLoop> count, double patienceMs) {
        long before = Long.MAX_VALUE;
        double movedMs = 0;
        for (long left = loops.sum(count); left > 0; left = loops.sum(count)) {
            if (left < before) {
                before = left;
                movedMs = shared.nowMs();
            } else if (shared.nowMs() - movedMs > patienceMs) {
                return false;
            }
            pause(POLL_NANOS);
        }
        return true;
    }

    private void pause(long nanos) {
        LockSupport.parkNanos(nanos);
        Progress.checkInterrupt();
        shared.checkAlive();
        if (shared.stop.isDone()) {
            throw new MachineException(shared.stop.join());
        }
    }

    @Override
    public void close() {
        try (loops) {
            loops.leave(shared.site.broker().death().isEmpty() ? shared.plan.deadline() : Duration.ZERO);
        }
    }
}
