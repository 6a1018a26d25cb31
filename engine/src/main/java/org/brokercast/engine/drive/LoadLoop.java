package org.brokercast.engine.drive;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.EventLoop;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.function.DoubleConsumer;
import java.util.stream.IntStream;
import org.brokercast.engine.fleet.Refusals;
import org.brokercast.engine.ledger.OwnDelays;
import org.brokercast.engine.mqtt.Device;
import org.brokercast.engine.mqtt.Failure;
import org.brokercast.engine.publish.Incoming;
import org.brokercast.engine.publish.StampReader;
import org.brokercast.engine.tally.LoadWatcher;
import org.brokercast.engine.tally.Tally;
import org.brokercast.model.lifecycle.Agenda;
import org.brokercast.model.lifecycle.Pacer;
import org.brokercast.model.lifecycle.Stretch;
import org.brokercast.model.requirement.LoadLatency;
import org.brokercast.model.workload.MessageStream;
import org.jspecify.annotations.Nullable;

/** One thread's share of a load's clients, with their agenda and their tally. Use it on that thread alone. */
public final class LoadLoop {
    private static final double HEARTBEAT_MS = 5;

    /** A timer that is this late says nothing about the thread. */
    public static final double SLACK_MS = 1;

    /** A shorter wait of a publisher without a schedule is no stall. */
    private static final double LEAST_STALL_MS = 1;

    private static final double EXPIRE_EVERY_MS = 1000;

    /** For so long after a long pause of ours, any failure may be its consequence. */
    private static final double AFTERMATH_MS = 1000;

    /** After so many publishers, the thread looks at its sockets again. */
    private static final int MOST_PER_TURN = 256;

    private static final int SAMPLED_TOPICS = 1000;

    public final SharedState shared;
    public final EventLoop thread;
    final SplittableRandom random;
    final StampReader stamps;
    public final ByteBuf scratch = Unpooled.buffer();
    public final Incoming incoming = new Incoming();
    public final Tally tally = new Tally();
    public final List<Client> clients = new ArrayList<>();

    public int connected;
    /** The clients for which the warm-up need not wait any more. */
    public int started;

    public int awayByPlan;
    public int purging;
    public double lastSentMs;

    /** The round whose messages the ledger's account holds. */
    int countedRound = SharedState.CLOSED;

    /** The quickest answer to a publish so far. */
    double quickestMs = Double.POSITIVE_INFINITY;

    /** When the packets that are being handled were read, which is when they count as having arrived. */
    public double readMs;

    private final boolean first;
    private final List<Publisher> publishers = new ArrayList<>();
    private final Runnable turn = this::guardedTurn;
    private final List<LoadWatcher.Timing> rows = new ArrayList<>();
    private Agenda agenda = new Agenda(0);
    private @Nullable SendWindow window;
    private @Nullable Future<?> timer;
    private double timerMs = Double.POSITIVE_INFINITY;
    private double beatMs = Double.POSITIVE_INFINITY;

    /** When the thread was last seen to run. */
    private double awakeMs = Double.POSITIVE_INFINITY;

    private double expiredMs;
    private double forgotMs;
    private double lagMs;
    private DoubleConsumer onBeat = nowMs -> {};

    /** The {@code first} of a process counts what concerns all its threads. */
    LoadLoop(SharedState shared, EventLoop thread, SplittableRandom random, boolean first) {
        this.first = first;
        this.shared = shared;
        this.thread = thread;
        this.random = random;
        this.stamps = new StampReader(shared.plan.profile());
    }

    Publisher newPublisher(int client, Device device, Pacer pacer) {
        Publisher publisher = new Publisher(this, client, publishers.size(), shared.writers(client, device), pacer);
        publishers.add(publisher);
        return publisher;
    }

    @SuppressWarnings("FutureReturnValueIgnored") // It ends with the thread.
    void startHeartbeat() {
        beatMs = shared.nowMs();
        awakeMs = beatMs;
        long nanos = Math.round(HEARTBEAT_MS * 1e6);
        thread.scheduleWithFixedDelay(() -> guarded(this::beat), nanos, nanos, TimeUnit.NANOSECONDS);
    }

    private void beat() {
        double nowMs = awake();
        if (first && !shared.draining) {
            tally.add(Tally.Count.DISTURBED_MICROS, Math.round(1000 * ownMs(beatMs, nowMs)));
        }
        tally.lag.recordValueWithExpectedInterval(
                Math.min(
                        tally.lag.getHighestTrackableValue(),
                        Math.max(0, Math.round(1000 * (nowMs - beatMs - HEARTBEAT_MS)))),
                Math.round(1000 * HEARTBEAT_MS));
        lagMs = lagMs(nowMs);
        beatMs = nowMs;
        fillWindow();
        onBeat.accept(nowMs);
        if (nowMs - expiredMs > EXPIRE_EVERY_MS) {
            expiredMs = nowMs;
            publishers.forEach(publisher -> publisher.noteOverdue(nowMs));
        }
        if (first && !shared.plan.standing() && nowMs - forgotMs > shared.deadlineMs) {
            forgotMs = nowMs;
            shared.ledger.forgetOld(nowMs);
        }
    }

    /** Has a task run every few ms. */
    public void everyBeat(DoubleConsumer task) {
        onBeat = task;
    }

    /** For how long heartbeats have been overdue so far. Read before and after an operation, it tells how much of that latency is ours. */
    public double lagMs(double nowMs) {
        return lagMs + Math.max(0, nowMs - beatMs - HEARTBEAT_MS - SLACK_MS);
    }

    /** Reads the clock, and tells the ledger if the thread has stood still since it last did. */
    public double awake() {
        double nowMs = shared.nowMs();
        if (nowMs - awakeMs > HEARTBEAT_MS + OwnDelays.LEAST_PAUSE_MS) {
            shared.ledger.ownDelays.paused(awakeMs, nowMs);
        }
        awakeMs = Double.isFinite(awakeMs) ? nowMs : awakeMs;
        return nowMs;
    }

    /** Packets are about to be read. Returns the time. */
    public double reading() {
        readMs = awake();
        return readMs;
    }

    /** How much of a stretch of time our own delays may have disturbed. */
    double ownMs(double fromMs, double toMs) {
        return shared.ledger.ownDelays.within(fromMs, toMs);
    }

    /** Whether we have just paused for so long that a broker may rightly have given up on us. */
    boolean justPaused() {
        double nowMs = awake();
        return ownMs(nowMs - AFTERMATH_MS, nowMs) > 0.99 * AFTERMATH_MS;
    }

    /** Counts something that went wrong just now. */
    public void count(Tally.Count what) {
        tally.add(what, 1, justPaused() ? 1 : 0);
    }

    /** The same for the sending of a stream. */
    public void count(MessageStream stream, Tally.Count what) {
        count(stream, Tally.NONE, what, 1, justPaused() ? 1 : 0);
    }

    /** Adds to a count of a stream's sending. */
    public void count(MessageStream stream, Tally.Count what, long more) {
        count(stream, Tally.NONE, what, more, 0);
    }

    /** The same for what the group at a place gets of it, of which a part may be our own doing. Wills stay out of the total. */
    void count(MessageStream stream, int receiver, Tally.Count what, long more, long own) {
        tally.part(stream.index(), receiver).add(what, more, own);
        if (!stream.will()) {
            tally.add(what, more, own);
        }
    }

    /** Counts the deliveries that could not be told from their twins. */
    public void countUntimed() {
        shared.lookalikes.untimed().forEach(delivery -> delivery.untimed(this, 1));
    }

    public void error(String what) {
        tally.error(what, justPaused());
    }

    /** Counts messages that a client should have sent within a time, and the deliveries that would have followed. */
    public void unsent(MessageStream stream, int client, long messages, double fromMs, double untilMs) {
        int first = shared.lanes.topicOf(shared.lanes.first(stream, client));
        int step = Math.max(1, stream.topics() / SAMPLED_TOPICS);
        double fanOut = IntStream.iterate(0, topic -> topic < stream.topics(), topic -> topic + step)
                .map(topic -> shared.lanes.timedFanOut(first + topic))
                .average()
                .orElseThrow();
        long own = (long) Math.ceil(Math.min(1, ownMs(fromMs, untilMs) / (untilMs - fromMs)) * (double) messages);
        count(stream, Tally.NONE, Tally.Count.UNSENT, messages, own);
        count(stream, Tally.NONE, Tally.Count.UNSENT_DUE, Math.round(messages * fanOut), Math.round(own * fanOut));
    }

    /** Notes for how long a client that waits for answers could not send. */
    public void stalled(int client, double fromMs, double untilMs) {
        if (untilMs - fromMs >= LEAST_STALL_MS) {
            tally.stalled(untilMs - fromMs, ownMs(fromMs, untilMs));
            tally.part(Tally.NONE, shared.plan.roster().place(client))
                    .stalled(untilMs - fromMs, ownMs(fromMs, untilMs));
        }
    }

    public void refusal(int code) {
        tally.add(Tally.Count.OVER_QUOTA, Refusals.isQuota(code) ? 1 : 0);
    }

    public Future<?> after(double ms, Runnable task) {
        return thread.schedule(() -> guarded(task), (long) Math.ceil(Math.max(0, ms) * 1e6), TimeUnit.NANOSECONDS);
    }

    /** Runs a task on this thread, after what is running there now. Any thread may call this. */
    public void soon(Runnable task) {
        thread.execute(() -> guarded(task));
    }

    /** Out of memory, Java stalls for half a second before it refuses each buffer, so no further task is tried. */
    private void guarded(Runnable task) {
        if (shared.gaveOut()) {
            return;
        }
        try {
            task.run();
        } catch (RuntimeException | Error e) {
            shared.fail(Failure.of(e));
        }
    }

    /** Has every client begin a stretch, or stop. */
    public void begin(@Nullable Stretch stretch) {
        window = null;
        countedRound = stretch != null && stretch.counts() ? stretch.round() : countedRound;
        agenda = new Agenda(publishers.size());
        clients.forEach(client -> client.begin(stretch));
    }

    /** Has the publishers keep so many messages under way during a stretch, in place of their schedules. */
    public void begin(Stretch stretch, int underWay) {
        window = new SendWindow(this, publishers, stretch, underWay);
    }

    void fillWindow() {
        if (window != null) {
            window.fill(shared.nowMs());
        }
    }

    void wakeAt(int publisher, double ms) {
        agenda.add(publisher, ms);
        setTimer(ms);
    }

    private void setTimer(double ms) {
        if (ms < timerMs) {
            if (timer != null) {
                timer.cancel(false);
            }
            timerMs = ms;
            timer = thread.schedule(
                    turn,
                    Math.round(Math.max(0, ms - Publisher.EARLY_MS / 2 - shared.nowMs()) * 1e6),
                    TimeUnit.NANOSECONDS);
        }
    }

    private void guardedTurn() {
        guarded(this::turn);
    }

    private void turn() {
        timer = null;
        // No timer is set during the turn, and one at its end.
        timerMs = Double.NEGATIVE_INFINITY;
        double untilMs = awake() + Publisher.EARLY_MS;
        for (int left = Math.min(MOST_PER_TURN, publishers.size()); left > 0 && agenda.firstMs() <= untilMs; left--) {
            publishers.get(agenda.takeFirst()).wake();
        }
        timerMs = Double.POSITIVE_INFINITY;
        setTimer(agenda.firstMs());
    }

    /** Times something that a client saw end. Only a message has a stream. */
    public void time(LoadLatency kind, @Nullable MessageStream stream, int client, double plannedMs, double latencyMs) {
        boolean sending = kind == LoadLatency.ACKNOWLEDGEMENT || kind == LoadLatency.ROUND_TRIP;
        Tally part = tally.part(
                stream == null ? Tally.NONE : stream.index(),
                sending ? Tally.NONE : shared.plan.roster().place(client));
        tally.time(kind, latencyMs, 1);
        part.time(kind, latencyMs, 1);
        double ownMs = ownMs(plannedMs, plannedMs + latencyMs);
        if (ownMs > 0) {
            tally.disturbed(kind, latencyMs, ownMs);
            part.disturbed(kind, latencyMs, ownMs);
        }
        if (shared.keepsRows) {
            rows.add(new LoadWatcher.Timing(
                    kind, client, shared.plan.roster().group(client), stream, plannedMs, latencyMs));
        }
    }

    /** Moves what it has counted into another tally, and its rows into a list. */
    public void handOver(Tally into, List<LoadWatcher.Timing> timings) {
        into.add(tally);
        tally.clear();
        timings.addAll(rows);
        rows.clear();
    }
}
