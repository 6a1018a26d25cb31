package org.brokercast.engine.run;

import java.time.Duration;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import org.brokercast.engine.mqtt.Failure;
import org.brokercast.model.lifecycle.Schedule;
import org.brokercast.model.lifecycle.Scope;
import org.brokercast.model.recording.Case;
import org.brokercast.model.recording.Row;
import org.brokercast.model.recording.files.CensoredLatencies;
import org.jspecify.annotations.Nullable;

/**
 * The phases of one case, and what it has produced. The clients' thread writes here, and does no file I/O and no
 * formatting. The {@link Runner} reads the queues and the outcome from its own thread.
 */
final class CaseControl {
    /** A broker is suspect when an operation fails, and it has accepted none for this long. */
    private static final long SILENCE_NANOS = TimeUnit.SECONDS.toNanos(3);

    /** Rows that wait to be written may fill about a quarter of the heap. */
    private static final long MOST_UNWRITTEN_ROWS =
            Math.min(1_000_000, Runtime.getRuntime().maxMemory() / 4 / 400);

    final Case spec;
    final Scope scope;
    final long deadlineNanos;
    final Schedule schedule;
    final Throughput throughput;
    final Queue<Row> rows = new LinkedBlockingQueue<>();
    final Queue<Watcher.SessionResult> results = new ConcurrentLinkedQueue<>();

    /** Completes when all clients have tidied up, or with the failure that ended the case. */
    final CompletableFuture<Optional<Failure>> end = new CompletableFuture<>();

    private final long originNanos;
    private final CensoredLatencies censoredLatencies = new CensoredLatencies();
    private final AtomicInteger leftBehind = new AtomicInteger();
    private final AtomicInteger running;
    private final AtomicReference<@Nullable Failure> suspicion = new AtomicReference<>();
    private volatile boolean measuring;
    private boolean stopping;
    private long startNanos;
    private long lastHeardNanos;
    private long ranks;

    /** Rows count their start from {@code originNanos}. */
    CaseControl(Case spec, Scope scope, Duration deadline, long originNanos) {
        this.spec = spec;
        this.scope = scope;
        this.deadlineNanos = deadline.toNanos();
        this.originNanos = originNanos;
        this.schedule = spec.schedule();
        this.throughput = new Throughput(spec.roster());
        this.running = new AtomicInteger(spec.clients());
    }

    void start(long nowNanos) {
        startNanos = nowNanos;
        lastHeardNanos = nowNanos;
    }

    /** Moves on through the phases, and says whether every session that counts has ended. */
    boolean advance(long nowNanos) {
        double nowMs = elapsedMs(nowNanos);
        measuring = !stopping && schedule.measuring(nowMs);
        throughput.tick(nowMs, measuring);
        return schedule.over(nowMs);
    }

    void stop() {
        stopping = true;
    }

    boolean stopping() {
        return stopping;
    }

    /** May be read on any thread. */
    boolean measuring() {
        return measuring;
    }

    double elapsedMs(long nanos) {
        return (nanos - startNanos) / 1e6;
    }

    long nanosAt(double elapsedMs) {
        return startNanos + Math.round(elapsedMs * 1e6);
    }

    double recordingMs(long nanos) {
        return (nanos - originNanos) / 1e6;
    }

    long nextRank() {
        return ranks++;
    }

    /** Runs a task, unless the case has ended. An error in it ends the case, where the event loop would swallow it. */
    void guarded(Runnable task) {
        try {
            if (!end.isDone()) {
                task.run();
            }
        } catch (RuntimeException | Error e) {
            end.completeExceptionally(e);
        }
    }

    /** Queues a row to be written, and returns it with its estimate if it is censored. */
    Row log(Row measured) {
        Row row = censoredLatencies.estimate(measured);
        rows.add(row);
        if (rows.size() > MOST_UNWRITTEN_ROWS) {
            end.complete(
                    Optional.of(
                            new Failure(
                                    Failure.Kind.MACHINE,
                                    "operations end faster than their rows can be written. Use a faster disk, fewer clients or longer think times")));
        }
        return row;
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

    void leftBehind() {
        leftBehind.incrementAndGet();
    }

    /** The sessions that could not be removed from the broker, and those of clients that have not finished. */
    int sessionsLeftBehind() {
        return leftBehind.get() + running.get();
    }

    void retired() {
        if (running.decrementAndGet() == 0) {
            end.complete(Optional.empty());
        }
    }
}
