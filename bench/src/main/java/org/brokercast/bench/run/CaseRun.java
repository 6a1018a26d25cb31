package org.brokercast.bench.run;

import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Future;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import org.brokercast.bench.Sessions;
import org.brokercast.bench.client.Dialer;
import org.brokercast.bench.client.Failure;
import org.brokercast.model.recording.Case;
import org.brokercast.model.recording.CensoredLatencies;
import org.brokercast.model.recording.Row;
import org.brokercast.model.recording.Traffic;
import org.brokercast.model.session.Load;
import org.brokercast.model.session.Roster;
import org.brokercast.model.session.Schedule;
import org.brokercast.model.session.Scope;
import org.jspecify.annotations.Nullable;

/**
 * One case while it runs. Everything here happens on the dialer's thread, which does no file I/O and no formatting: it
 * leaves its results in queues for the {@link Runner}.
 */
final class CaseRun {
    /** A broker is suspect when an operation fails, and it has accepted none for this long. */
    private static final long SILENCE_NANOS = TimeUnit.SECONDS.toNanos(3);

    /** Rows that wait to be written may fill about a quarter of the heap. */
    private static final long MOST_UNWRITTEN_ROWS =
            Math.min(1_000_000, Runtime.getRuntime().maxMemory() / 4 / 400);

    final Case spec;
    final Dialer dialer;
    final long deadlineNanos;
    final Schedule schedule;
    final Roster roster;
    final Scope scope;
    final Throughput throughput;
    final Load load;
    final Deliveries deliveries;
    final CensoredLatencies censoredLatencies = new CensoredLatencies();
    final LagClock lag = new LagClock(System.nanoTime());

    /** Those with an operation under way, the oldest first. */
    final Set<Link> waiting = new LinkedHashSet<>();

    final Queue<Row> rows = new LinkedBlockingQueue<>();
    final Queue<Watcher.SessionResult> results = new ConcurrentLinkedQueue<>();

    /** Completes when all clients have tidied up, or with the failure that ended the case. */
    final CompletableFuture<Optional<Failure>> end = new CompletableFuture<>();

    private final List<Sessions> sessions;
    private final Naming naming;
    private final long originNanos;
    private final List<Client> clients = new ArrayList<>();
    private final SplittableRandom random;
    private final AtomicInteger leftBehind = new AtomicInteger();
    private final AtomicReference<@Nullable Failure> suspicion = new AtomicReference<>();
    private @Nullable Future<?> heartbeat;
    private volatile boolean measuring;
    private long startNanos;
    private long lastHeardNanos;
    private long ranks;
    private int retired;
    private boolean stopping;

    CaseRun(Case spec, Scope scope, Dialer dialer, Naming naming, Duration deadline, long seed, long originNanos) {
        this.spec = spec;
        this.dialer = dialer;
        this.naming = naming;
        this.deadlineNanos = deadline.toNanos();
        this.originNanos = originNanos;
        this.schedule = spec.schedule();
        this.scope = scope;
        this.roster = spec.roster();
        this.throughput = new Throughput(roster);
        this.sessions = spec.profile().groups().stream().map(Sessions::new).toList();
        this.load = new Load(roster, naming.topicStem().getBytes(StandardCharsets.UTF_8).length);
        this.deliveries = new Deliveries(load.topics(), deadlineNanos, System.nanoTime());
        this.random = new SplittableRandom(new SplittableRandom(seed).nextLong() + spec.id());
    }

    void start() {
        for (int i = 0; i < spec.clients(); i++) {
            clients.add(new Client(this, i, random.nextLong()));
        }
        startNanos = System.nanoTime();
        lastHeardNanos = startNanos;
        clients.forEach(Client::start);
        beat();
    }

    private void beat() {
        long now = System.nanoTime();
        lag.beat(now);
        heartbeat = after(LagClock.INTERVAL_NANOS / 1e6, this::beat);
        boolean expired = true;
        while (expired && !waiting.isEmpty()) {
            expired = waiting.iterator().next().expire(now);
        }
        deliveries.forgetOld(now);
        measuring = !stopping && schedule.measuring(elapsedMs());
        throughput.tick(elapsedMs(), measuring);
        if (schedule.over(elapsedMs())) {
            stop();
        }
    }

    /** Lets operations under way end, and tidies up. */
    void stop() {
        if (!stopping) {
            stopping = true;
            clients.forEach(Client::stop);
        }
    }

    /** Closes every connection at once. */
    void abort() {
        if (heartbeat != null) {
            heartbeat.cancel(false);
        }
        clients.forEach(Client::abort);
        leftBehind.addAndGet(clients.size() - retired);
    }

    /** Runs a task now, unless the case has ended. An error in it ends the case, where the event loop would swallow it. */
    void guarded(Runnable task) {
        try {
            if (!end.isDone()) {
                task.run();
            }
        } catch (RuntimeException | Error e) {
            end.completeExceptionally(e);
        }
    }

    /** The same, later. */
    Future<?> after(double delayMs, Runnable task) {
        Runnable guarded = () -> guarded(task);
        return delayMs == 0
                ? dialer.thread().submit(guarded)
                : dialer.thread().schedule(guarded, Math.round(delayMs * 1e6), TimeUnit.NANOSECONDS);
    }

    boolean stopping() {
        return stopping;
    }

    /** May be read on any thread. */
    boolean measuring() {
        return measuring;
    }

    double elapsedMs() {
        return (System.nanoTime() - startNanos) / 1e6;
    }

    long nanosAt(double elapsedMs) {
        return startNanos + Math.round(elapsedMs * 1e6);
    }

    Sessions sessionsOf(int client) {
        return sessions.get(roster.place(client));
    }

    /** Call it once the case has ended. */
    Traffic traffic() {
        return throughput.traffic(deliveries.account());
    }

    double recordingMs(long nanos) {
        return (nanos - originNanos) / 1e6;
    }

    long nextRank() {
        return ranks++;
    }

    /** Whether a message with this id may be one of ours. Others are not remembered, so they cannot fill the heap. */
    boolean mayHaveSent(long id) {
        return id >= 0 && id / 2 < naming.operations();
    }

    long nextGlobalId() {
        return naming.nextGlobalId();
    }

    String nextClientId() {
        return naming.nextClientId();
    }

    String topicName(int address) {
        return naming.topicStem() + load.topics().name(address);
    }

    /** Random bytes, after the number by which subscribers recognise the message. */
    byte[] payload(long id, int size) {
        byte[] bytes = new byte[size];
        random.nextBytes(bytes);
        ByteBuffer.wrap(bytes).putLong(id);
        return bytes;
    }

    void log(Row row) {
        rows.add(row);
        if (rows.size() > MOST_UNWRITTEN_ROWS) {
            end.complete(
                    Optional.of(
                            new Failure(
                                    Failure.Kind.MACHINE,
                                    "operations end faster than their rows can be written. Use a faster disk, fewer clients or longer think times")));
        }
    }

    void heardFromBroker(long nowNanos) {
        lastHeardNanos = nowNanos;
    }

    void failed(Failure failure, long nowNanos) {
        if (nowNanos - lastHeardNanos > SILENCE_NANOS) {
            suspicion.set(failure);
        }
    }

    /** The failure since the last call that suggests that the broker is gone, if any. May be called on any thread. */
    Optional<Failure> takeSuspicion() {
        return Optional.ofNullable(suspicion.getAndSet(null));
    }

    /** A session could not be removed from the broker. */
    void leftBehind() {
        leftBehind.incrementAndGet();
    }

    /** May be read on any thread. */
    int sessionsLeftBehind() {
        return leftBehind.get();
    }

    /** A client is done. */
    void retire() {
        if (++retired == clients.size()) {
            end.complete(Optional.empty());
        }
    }
}
