package org.brokercast.engine.run;

import java.time.Duration;
import java.time.Instant;
import java.util.HashSet;
import java.util.Optional;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import org.brokercast.engine.broker.Broker;
import org.brokercast.engine.drive.LoadLoops;
import org.brokercast.engine.drive.SharedState;
import org.brokercast.engine.drive.ThisMachine;
import org.brokercast.engine.fleet.ClientLimit;
import org.brokercast.engine.fleet.FleetProbe;
import org.brokercast.engine.mqtt.Dialer;
import org.brokercast.engine.mqtt.Failure;
import org.brokercast.engine.mqtt.Login;
import org.brokercast.engine.session.SessionLoop;
import org.brokercast.engine.tally.LoadPlan;
import org.brokercast.engine.tally.LoadWatcher;
import org.brokercast.model.Countdown;
import org.brokercast.model.MachineException;
import org.brokercast.model.Progress;
import org.brokercast.model.Setting;
import org.brokercast.model.recording.Case;

/** Runs cases on one broker, one after another, under names that no other run has. */
public final class Runner {

    private static final Duration NEWS_OF_DEATH = Duration.ofSeconds(10);

    private final Broker broker;
    private final Dialer dialer;
    private final Duration deadline;
    private final long seed;
    private final Progress progress;
    private final Runnable onPoll;
    private final LoadWatcher observer;
    private final AtomicLong operations = new AtomicLong();
    private final Instant started = Instant.now();
    private final long originNanos = System.nanoTime();

    private final Set<Login> triedLogins = new HashSet<>();

    /** While a case runs, {@code onPoll} is called about ten times a second. */
    public Runner(
            Broker broker,
            Dialer dialer,
            Duration deadline,
            long seed,
            Progress progress,
            Runnable onPoll,
            LoadWatcher observer) {
        this.observer = observer;
        this.onPoll = onPoll;
        this.broker = broker;
        this.dialer = dialer;
        this.deadline = deadline;
        this.seed = seed;

        this.progress = progress;
    }

    /** The time from which rows count their {@code Start}. */
    public Instant started() {
        return started;
    }

    public int topicStemBytes() {
        return SessionLoop.topicStemBytes(dialer.access());
    }

    /** Runs a case to its end, or until the watcher has had enough. However it ends, the watcher gets every row. */
    public Case.Result run(Case spec, Watcher watcher) {
        ClientLimit.here().require(spec.clients());
        if (spec.profile().describesFleet()) {
            new FleetProbe(dialer, spec.roster(), deadline).tryLogins(triedLogins);
        } else {
            dialer.tryLogins(spec.clients(), deadline);
        }
        LoadPlan plan = LoadPlan.led(spec.roster(), deadline, new SplittableRandom(seed).nextLong() + spec.id());
        SharedState shared = SharedState.ofCase(plan, new ThisMachine(broker, dialer), originNanos);
        try (LoadLoops loops = new LoadLoops(shared)) {
            CaseRun run = new CaseRun(spec, shared, loops, watcher, observer, operations);
            Optional<Failure> failure;
            try {
                failure = run.run(onPoll);
            } finally {
                shared.sweep(dialer, run.sessionsLeftBehind(), progress);
            }
            if (failure.isEmpty() && run.sessionsLeftBehind() > 0) {
                failure = run.probe();
            }
            checkAlive();
            if (failure.isPresent()) {
                awaitNewsOfDeath(failure.get());
                throw lost(failure.get());
            }
            return run.result();
        }
    }

    /** An engine tells of a container's end only some time after its port has closed. */
    private void awaitNewsOfDeath(Failure failure) {
        Countdown patience = new Countdown(
                broker.info().launched() && failure.kind() == Failure.Kind.CONNECTION ? NEWS_OF_DEATH : Duration.ZERO);
        while (!patience.expired() && !Thread.currentThread().isInterrupted()) {
            LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(CaseRun.POLL_MS));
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
