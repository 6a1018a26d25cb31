package org.brokercast.engine.run;

import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.locks.LockSupport;
import org.brokercast.engine.broker.Broker;
import org.brokercast.engine.fleet.ClientLimit;
import org.brokercast.engine.fleet.FleetProbe;
import org.brokercast.engine.fleet.RetainedSweep;
import org.brokercast.engine.mqtt.Dialer;
import org.brokercast.engine.mqtt.Failure;
import org.brokercast.engine.mqtt.Login;
import org.brokercast.model.Countdown;
import org.brokercast.model.MachineException;
import org.brokercast.model.Progress;
import org.brokercast.model.Setting;
import org.brokercast.model.recording.Case;
import org.brokercast.model.recording.Row;

/** Runs cases on one broker, one after another, under names that no other run has. */
public final class Runner {
    /** Not a multiple of the cap's period, so that our own work does not meet the broker at a fixed phase. */
    private static final long POLL_MS = 113;

    private static final long TIDY_AFTER_INTERRUPT_SECONDS = 5;
    private static final Duration LEAST_PATIENCE = Duration.ofSeconds(3);
    private static final Duration NEWS_OF_DEATH = Duration.ofSeconds(10);

    private final Broker broker;
    private final Dialer dialer;
    private final Duration deadline;
    private final long seed;
    private final Progress progress;
    private final Runnable onPoll;
    private final Naming naming;
    private final Instant started = Instant.now();
    private final long originNanos = System.nanoTime();
    private final long threadId;
    private final Set<Login> triedLogins = new HashSet<>();

    /** While a case runs, {@code onPoll} is called about ten times a second. */
    public Runner(Broker broker, Dialer dialer, Duration deadline, long seed, Progress progress, Runnable onPoll) {
        this.onPoll = onPoll;
        this.broker = broker;
        this.dialer = dialer;
        this.deadline = deadline;
        this.seed = seed;
        this.naming = new Naming(dialer.access().topicPrefix());
        this.progress = progress;
        this.threadId = CompletableFuture.supplyAsync(
                        () -> Thread.currentThread().getId(), dialer.thread())
                .join();
    }

    /** The time from which rows count their {@code Start}. */
    public Instant started() {
        return started;
    }

    public int topicStemBytes() {
        return naming.topicStem().getBytes(StandardCharsets.UTF_8).length;
    }

    /** Runs a case to its end, or until the watcher has had enough. However it ends, the watcher gets every row. */
    public Case.Result run(Case spec, Watcher watcher) {
        ClientLimit.here().require(spec.clients());
        if (spec.profile().describesFleet()) {
            new FleetProbe(dialer, spec.roster(), deadline).tryLogins(triedLogins);
        } else {
            dialer.tryLogins(spec.clients(), deadline);
        }
        CaseControl run = new CaseControl(spec, watcher.scope(), deadline, originNanos);
        ClientLoop clients = new ClientLoop(
                run,
                ClientThread.of(dialer),
                naming,
                dialer.access(),
                new SplittableRandom(seed).nextLong() + spec.id());
        Gauges gauges = new Gauges(threadId);
        gauges.read(broker.usage(), false);
        dialer.thread().execute(() -> run.guarded(clients::start));
        Optional<Failure> failure;
        try {
            failure = follow(run, clients, gauges, watcher);
        } finally {
            if (broker.death().isEmpty()) {
                dialer.thread().execute(() -> run.guarded(clients::stop));
                run.end
                        .completeOnTimeout(Optional.empty(), TIDY_AFTER_INTERRUPT_SECONDS, TimeUnit.SECONDS)
                        .exceptionally(e -> Optional.empty())
                        .join();
            }
            CompletableFuture.runAsync(clients::abort, dialer.thread()).join();
            drain(run, gauges, watcher);
            watcher.account(CompletableFuture.supplyAsync(clients::account, dialer.thread())
                    .join());
            if (run.sessionsLeftBehind() > 0 && !broker.info().launched()) {
                progress.warn("Up to " + run.sessionsLeftBehind() + " sessions, with client ids from " + naming.name()
                        + ", could not be removed from the broker.");
            }
            if (broker.death().isEmpty()) {
                RetainedSweep.run(dialer, spec.roster(), client -> true, naming.name(), deadline, progress);
            }
        }
        gauges.read(broker.usage(), false);
        if (failure.isEmpty() && run.sessionsLeftBehind() > 0) {
            failure = probe();
        }
        checkAlive();
        if (failure.isPresent()) {
            awaitNewsOfDeath(failure.get());
            throw lost(failure.get());
        }
        return gauges.result(
                CompletableFuture.supplyAsync(clients::traffic, dialer.thread()).join());
    }

    private Optional<Failure> follow(CaseControl run, ClientLoop clients, Gauges gauges, Watcher watcher) {
        while (true) {
            try {
                return run.end.get(POLL_MS, TimeUnit.MILLISECONDS);
            } catch (TimeoutException stillRunning) {
                if (dialer.thread().isShutdown()) {
                    throw new IllegalStateException("the clients' thread has died");
                }
                onPoll.run();
                checkAlive();
                Optional<Broker.Usage> usage = broker.usage();
                gauges.read(usage, run.measuring());
                usage.ifPresent(reading -> watcher.usage(run.recordingMs(System.nanoTime()), reading));
                drain(run, gauges, watcher);
                if (!watcher.proceed()) {
                    dialer.thread().execute(() -> run.guarded(watcher.patient() ? run.schedule::close : clients::stop));
                }
                // A broker that only loses messages still answers a CONNECT, and its failures are a result.
                run.takeSuspicion()
                        .filter(failure -> probe().isPresent())
                        .ifPresent(failure -> run.end.complete(Optional.of(failure)));
            } catch (ExecutionException e) {
                if (e.getCause() instanceof OutOfMemoryError) {
                    return Optional.of(Failure.OUT_OF_MEMORY);
                }
                throw new IllegalStateException(e.getCause());
            } catch (InterruptedException e) {
                throw new CancellationException("interrupted");
            }
        }
    }

    private Optional<Failure> probe() {
        return dialer.probe(Collections.max(List.of(deadline, LEAST_PATIENCE)));
    }

    private static void drain(CaseControl run, Gauges gauges, Watcher watcher) {
        for (int left = run.rows.size(); left > 0; left--) {
            Row row = run.rows.remove();
            gauges.add(row);
            watcher.row(row);
        }
        for (int left = run.results.size(); left > 0; left--) {
            watcher.session(run.results.remove());
        }
    }

    /** An engine tells of a container's end only some time after its port has closed. */
    private void awaitNewsOfDeath(Failure failure) {
        Countdown patience = new Countdown(
                broker.info().launched() && failure.kind() == Failure.Kind.CONNECTION ? NEWS_OF_DEATH : Duration.ZERO);
        while (!patience.expired() && !Thread.currentThread().isInterrupted()) {
            LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(POLL_MS));
            checkAlive();
        }
    }

    private void checkAlive() {
        broker.death().ifPresent(how -> {
            throw new MachineException("The broker died: " + how);
        });
    }

    private MachineException lost(Failure failure) {
        return new MachineException(
                failure.kind() == Failure.Kind.MACHINE
                        ? "The broker is not to blame: " + failure.message() + "."
                        : "The broker at " + dialer.endpoint() + " stopped serving (" + failure.message()
                                + "). Check that it is running. If it is only slow, raise " + Setting.DEADLINE + ".");
    }
}
