package org.brokercast.bench;

import java.nio.file.Path;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import org.brokercast.bench.broker.Broker;
import org.brokercast.bench.broker.BrokerSpec;
import org.brokercast.bench.client.Dialer;
import org.brokercast.bench.client.Failure;
import org.brokercast.bench.run.Runner;
import org.brokercast.model.Countdown;
import org.brokercast.model.MachineException;
import org.brokercast.model.Progress;

/** A broker that has answered a CONNECT, has been warmed up, and is under its cap. Closing the bench stops it. */
public final class Bench implements AutoCloseable {
    private static final Duration BOOT_PATIENCE = Duration.ofMinutes(2);
    private static final Duration BOOT_PROBE = Duration.ofSeconds(5);
    private static final long BOOT_POLL_MS = 50;

    private final Broker broker;
    private final Dialer dialer;
    private final Settings settings;
    private final Progress progress;
    private boolean closed;

    private Bench(Broker broker, Settings settings, Progress progress) {
        this.broker = broker;
        this.dialer = new Dialer(broker.endpoint(), settings.protocol());
        this.settings = settings;
        this.progress = progress;
    }

    /** Starts the broker, whose output and exit status go to {@code folder}. */
    public static Bench start(BrokerSpec spec, Settings settings, Path folder, Progress progress) {
        Bench bench = new Bench(spec.start(settings.cap(), folder), settings, progress);
        boolean ready = false;
        try {
            bench.awaitConnack();
            Warmup.run(bench, spec.leastWarmup());
            if (settings.cap().limits()) {
                bench.broker.limit(settings.cap());
            }
            progress.note("Broker: " + bench.broker.info().phrase() + ".");
            ready = true;
            return bench;
        } finally {
            if (!ready) {
                bench.close();
            }
        }
    }

    private void awaitConnack() {
        boolean booting = broker.info().launched();
        Countdown patience = new Countdown(BOOT_PATIENCE);
        while (true) {
            Optional<Failure> failure = dialer.probe(booting ? BOOT_PROBE : settings.deadline());
            if (failure.isEmpty()) {
                return;
            }
            broker.death().ifPresent(how -> {
                throw new MachineException("The broker did not start: " + how);
            });
            boolean absent = failure.get().kind() == Failure.Kind.CONNECTION;
            if (!booting || !absent || patience.expired()) {
                throw new MachineException("Cannot use the broker at " + broker.endpoint() + ": "
                        + failure.get().message() + (absent ? ". Check that it is running, and its address." : "."));
            }
            progress.update("Starting the broker", patience.left());
            try {
                Thread.sleep(BOOT_POLL_MS);
            } catch (InterruptedException e) {
                throw new CancellationException("interrupted");
            }
        }
    }

    public Broker broker() {
        return broker;
    }

    public Settings settings() {
        return settings;
    }

    public Progress progress() {
        return progress;
    }

    /** A runner whose clock starts now. */
    public Runner newRunner() {
        return new Runner(broker, dialer, settings.deadline(), settings.seed(), progress);
    }

    @Override
    public void close() {
        if (!closed) {
            closed = true;
            try (broker) {
                dialer.close();
            }
        }
    }
}
