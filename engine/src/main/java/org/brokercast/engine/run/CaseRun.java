package org.brokercast.engine.run;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import org.brokercast.engine.broker.Broker;
import org.brokercast.engine.drive.Client;
import org.brokercast.engine.drive.LoadLoop;
import org.brokercast.engine.drive.LoadLoops;
import org.brokercast.engine.drive.SharedState;
import org.brokercast.engine.drive.Site;
import org.brokercast.engine.mqtt.Failure;
import org.brokercast.engine.session.SessionLoop;
import org.brokercast.engine.tally.LoadWatcher;
import org.brokercast.engine.tally.Tally;
import org.brokercast.engine.tally.Timeline;
import org.brokercast.model.MachineException;
import org.brokercast.model.Progress;
import org.brokercast.model.lifecycle.Schedule;
import org.brokercast.model.recording.Case;
import org.brokercast.model.recording.Row;
import org.jspecify.annotations.Nullable;

/** Leads one case of a recording. Its clients run on one thread, since an operation's features are those of all. */
public final class CaseRun {
    /** Not a multiple of the cap's period, so that our own work does not meet the broker at a fixed phase. */
    static final long POLL_MS = 113;

    private static final double TIDY_AFTER_INTERRUPT_MS = 5000;
    private static final Duration LEAST_PATIENCE = Duration.ofSeconds(3);

    private final SharedState shared;
    private final Site site;
    private final LoadLoops loops;
    private final Watcher watcher;
    private final Schedule schedule;
    private final CaseJournal journal;
    private final Timeline timeline;
    private final Tally total = new Tally();
    private final Gauges gauges;
    private final Thread leader = Thread.currentThread();
    private @Nullable SessionLoop sessions;
    private double plannedEventMs = Double.NaN;
    private volatile boolean measuring;
    private volatile boolean stopping;
    private volatile boolean over;

    /** {@code operations} are counted on across the cases of a recording. */
    public CaseRun(
            Case spec,
            SharedState shared,
            LoadLoops loops,
            Watcher watcher,
            LoadWatcher observer,
            AtomicLong operations) {
        this.shared = shared;
        this.site = shared.site;
        this.loops = loops;
        this.watcher = watcher;
        this.schedule = spec.schedule();
        this.journal = new CaseJournal(spec.id(), watcher.scope(), shared, operations, this::beat);
        this.timeline = new Timeline(shared.plan, site.broker(), observer);
        this.gauges =
                new Gauges(loops.all(loop -> Thread.currentThread().getId()).get(0));
    }

    private SessionLoop sessions() {
        return Objects.requireNonNull(sessions);
    }

    /** Runs it until all clients have tidied up, or until the broker is gone, and returns why it seems to be. However it ends, the watcher gets every row. */
    public Optional<Failure> run(Runnable onPoll) {
        gauges.read(site.broker().usage(), false);
        loops.deal(loop -> sessions = SessionLoop.forCase(loop, schedule, journal));
        timeline.resumeAt(shared.nowMs());
        loops.start();
        try {
            return follow(onPoll);
        } finally {
            end();
        }
    }

    private Optional<Failure> follow(Runnable onPoll) {
        for (site.sleep(POLL_MS); !over; site.sleep(POLL_MS)) {
            Progress.checkInterrupt();
            onPoll.run();
            requireRunning();
            Optional<Broker.Usage> usage = site.broker().usage();
            gauges.read(usage, measuring);
            usage.ifPresent(reading -> watcher.usage(shared.nowMs(), reading));
            drain();
            if (timeline.secondIsOver(shared.nowMs())) {
                endSecond();
            }
            if (!watcher.proceed()) {
                loops.each(watcher.patient() ? loop -> schedule.close() : this::stop);
            }
            // A broker that only loses messages still answers a CONNECT, and its failures are a result.
            Optional<Failure> gone = journal.takeSuspicion().filter(failure -> probe().isPresent());
            if (gone.isPresent()) {
                return gone;
            }
        }
        requireRunning();
        return Optional.empty();
    }

    private void requireRunning() {
        shared.checkAlive();
        if (shared.stop.isDone()) {
            throw new MachineException(shared.stop.join());
        }
    }

    Optional<Failure> probe() {
        return site.probe(Collections.max(List.of(shared.plan.deadline(), LEAST_PATIENCE)));
    }

    /** Moves on through the phases, on the clients' thread. */
    private void beat(double nowMs) {
        LoadLoop loop = sessions().loop;
        measuring = !stopping && schedule.measuring(nowMs);
        journal.throughput.tick(nowMs, measuring);
        planEvent();
        if (schedule.over(nowMs)) {
            stop(loop);
        }
        if (stopping && loop.purging == 0 && !over) {
            over = true;
            LockSupport.unpark(leader);
        }
    }

    @SuppressWarnings("FutureReturnValueIgnored") // The loop reports what its tasks throw.
    private void planEvent() {
        double eventMs = schedule.eventMs();
        if (eventMs < Double.POSITIVE_INFINITY && Double.isNaN(plannedEventMs)) {
            plannedEventMs = eventMs;
            sessions().loop.after(eventMs - shared.nowMs(), () -> {
                plannedEventMs = Double.NaN;
                sessions().fire();
                planEvent();
            });
        }
    }

    /** Lets operations under way end, and has the clients tidy up. */
    private void stop(LoadLoop loop) {
        if (!stopping) {
            stopping = true;
            shared.draining = true;
            loop.clients.forEach(Client::drain);
            loop.clients.forEach(Client::leave);
        }
    }

    private void end() {
        boolean interrupted = Thread.interrupted();
        if (site.broker().death().isEmpty() && !shared.stop.isDone()) {
            loops.each(this::stop);
            double untilMs = shared.nowMs() + TIDY_AFTER_INTERRUPT_MS;
            while (!over && shared.nowMs() < untilMs && !Thread.currentThread().isInterrupted()) {
                site.sleep(POLL_MS);
            }
        }
        loops.each(loop -> sessions().abort());
        drain();
        endSecond();
        watcher.account(account());
        if (interrupted) {
            leader.interrupt();
        }
    }

    private void drain() {
        for (int left = journal.rows.size(); left > 0; left--) {
            Row row = journal.rows.remove();
            gauges.add(row);
            watcher.row(row);
        }
        for (int left = journal.results.size(); left > 0; left--) {
            watcher.session(journal.results.remove());
        }
    }

    private void endSecond() {
        long connected = loops.sum(loop -> {
            loop.handOver(timeline.current, new ArrayList<>());
            return loop.connected;
        });
        total.add(timeline.current);
        timeline.endSecond(
                shared.nowMs(),
                stopping
                        ? LoadWatcher.Phase.DRAINING
                        : measuring ? LoadWatcher.Phase.MEASURING : LoadWatcher.Phase.WARMING_UP,
                (int) connected);
    }

    private CaseAccount account() {
        return CaseAccount.of(total, shared.ledger.account());
    }

    /** The sessions that could not be removed from the broker, and those of clients that have not finished. */
    int sessionsLeftBehind() {
        return loops.count(Client::leftSessionBehind);
    }

    /** Call it once the case has ended. */
    Case.Result result() {
        gauges.read(site.broker().usage(), false);
        return gauges.result(journal.throughput.traffic(account().messages()));
    }
}
