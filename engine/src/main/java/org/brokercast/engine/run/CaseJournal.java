package org.brokercast.engine.run;

import java.util.Objects;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.DoubleConsumer;
import org.brokercast.engine.drive.SharedState;
import org.brokercast.engine.mqtt.Failure;
import org.brokercast.engine.session.Journal;
import org.brokercast.engine.session.LiveCall;
import org.brokercast.model.lifecycle.Scope;
import org.brokercast.model.recording.Row;
import org.brokercast.model.recording.files.CensoredLatencies;
import org.brokercast.model.session.Operation;
import org.brokercast.model.session.Phase;
import org.brokercast.model.workload.Group;
import org.brokercast.model.workload.Roster;
import org.jspecify.annotations.Nullable;

/**
 * What a case has produced. The clients' thread writes here, and does no file I/O and no formatting. The thread that
 * leads the case reads the queues.
 */
final class CaseJournal implements Journal {
    /** A broker is suspect when an operation fails, and it has accepted none for this long. */
    private static final double SILENCE_MS = 3000;

    /** Rows that wait to be written may fill about a quarter of the heap. */
    private static final long MOST_UNWRITTEN_ROWS =
            Math.min(1_000_000, Runtime.getRuntime().maxMemory() / 4 / 400);

    final Throughput throughput;
    final Queue<Row> rows = new LinkedBlockingQueue<>();
    final Queue<Watcher.SessionResult> results = new ConcurrentLinkedQueue<>();
    private final int caseId;
    private final Roster roster;
    private final Scope scope;
    private final SharedState shared;
    private final AtomicLong operations;
    private final DoubleConsumer onBeat;
    private final CensoredLatencies censoredLatencies = new CensoredLatencies();
    private final AtomicReference<@Nullable Failure> suspicion = new AtomicReference<>();

    // By client.
    private final long[] sent;
    private final Watcher.SessionResult[] sessions;

    private double lastHeardMs;
    private long ranks;

    /** {@code operations} are counted on across the cases of a recording. */
    CaseJournal(int caseId, Scope scope, SharedState shared, AtomicLong operations, DoubleConsumer onBeat) {
        this.caseId = caseId;
        this.roster = shared.plan.roster();
        this.scope = scope;
        this.shared = shared;
        this.operations = operations;
        this.onBeat = onBeat;
        this.throughput = new Throughput(roster);
        this.sent = new long[roster.clients()];
        this.sessions = new Watcher.SessionResult[roster.clients()];
        this.lastHeardMs = shared.nowMs();
    }

    @Override
    public void sent(LiveCall call) {
        Group group = roster.group(call.client);
        call.place = new Row.Place(
                caseId,
                call.client,
                call.session,
                call.step,
                call.phase,
                operations.getAndIncrement(),
                sent[call.client]++);
        if (call.phase == Phase.MEASURE
                && (scope.covers(group, call.operation, false) || (call.step == 0 && scope.coversSessions(group)))) {
            call.rank = ranks++;
        }
        throughput.sent(call.client, call.timed);
    }

    @Override
    public void ended(LiveCall call, @Nullable Failure failure, double nowMs) {
        Row row = censoredLatencies.estimate(new Row(
                Objects.requireNonNull(call.place),
                call.operation,
                call.connectedBefore,
                call.startMs,
                call.features,
                Objects.requireNonNull(call.outcome)));
        call.outcome = row.outcome();
        // Once Brokercast itself has given out, an operation that fails says nothing of the broker.
        if (failure == null || !shared.gaveOut()) {
            rows.add(row);
        }
        if (rows.size() > MOST_UNWRITTEN_ROWS) {
            shared.fail(
                    new Failure(
                            Failure.Kind.MACHINE,
                            "operations end faster than their rows can be written. Use a faster disk, fewer clients or longer think times"));
        }
        if (failure == null && call.operation != Operation.DISCONNECT) {
            lastHeardMs = nowMs;
        } else if (failure != null && nowMs - lastHeardMs > SILENCE_MS) {
            suspicion.set(failure);
        }
    }

    @Override
    public void completed(LiveCall call) {
        if (call.phase != Phase.MEASURE) {
            return;
        }
        Group group = roster.group(call.client);
        Row.Outcome outcome = Objects.requireNonNull(call.outcome);
        double latencyMs = outcome.success() ? outcome.estimateMs() : Double.POSITIVE_INFINITY;
        double lagFreeMs = (outcome.refused() ? latencyMs : outcome.latencyMs()) - outcome.lagMs();
        if (scope.covers(group, call.operation, !outcome.success())) {
            results.add(new Watcher.SessionResult(call.rank < 0 ? ranks++ : call.rank, latencyMs, lagFreeMs));
        } else if (scope.coversSessions(group)) {
            Watcher.SessionResult before =
                    call.step == 0 ? new Watcher.SessionResult(call.rank, 0, 0) : sessions[call.client];
            sessions[call.client] = new Watcher.SessionResult(
                    before.rank(), Math.max(before.slowestMs(), latencyMs), Math.max(before.withoutLagMs(), lagFreeMs));
            if (call.last) {
                results.add(sessions[call.client]);
            }
        }
    }

    @Override
    public void beat(double nowMs) {
        onBeat.accept(nowMs);
    }

    /** The failure since the last call that suggests that the broker is gone, if any. May be called on any thread. */
    Optional<Failure> takeSuspicion() {
        return Optional.ofNullable(suspicion.getAndSet(null));
    }
}
