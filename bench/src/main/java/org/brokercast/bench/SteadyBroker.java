package org.brokercast.bench;

import io.netty.util.concurrent.DefaultThreadFactory;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.brokercast.bench.broker.Broker;
import org.brokercast.bench.broker.TlsListener;
import org.brokercast.bench.cap.Canary;
import org.brokercast.bench.cap.Governor;
import org.brokercast.bench.client.Endpoint;
import org.brokercast.model.recording.BrokerInfo;
import org.brokercast.model.recording.Cap;
import org.jspecify.annotations.Nullable;

/** A broker with a canary beside it and, once it is capped, a governor that keeps the cap at the reference speed. */
final class SteadyBroker implements Broker {
    private static final Duration WINDOW = Duration.ofSeconds(1);
    private static final long GOVERN_EVERY_MS = 300;

    private final Broker broker;
    private final Canary canary;
    private final boolean fixedQuota;
    private final double referenceMicros;
    private final ScheduledExecutorService timer =
            Executors.newSingleThreadScheduledExecutor(new DefaultThreadFactory("brokercast-governor", true));
    private volatile @Nullable Governor governor;
    private @Nullable Future<?> governing;

    SteadyBroker(Broker broker, Canary canary, boolean fixedQuota, double referenceMicros) {
        this.broker = broker;
        this.canary = canary;
        this.fixedQuota = fixedQuota;
        this.referenceMicros = referenceMicros;
    }

    @Override
    public void limit(Cap cap) {
        if (governing != null) {
            governing.cancel(false);
        }
        broker.limit(cap);
        Governor started =
                fixedQuota ? null : new Governor(cap, Runtime.getRuntime().availableProcessors(), broker::adjust);
        governor = started;
        if (started != null) {
            governing = timer.scheduleWithFixedDelay(
                    () -> started.follow(canary.micros(WINDOW) / referenceMicros),
                    0,
                    GOVERN_EVERY_MS,
                    TimeUnit.MILLISECONDS);
        }
    }

    @Override
    public Optional<Usage> usage() {
        double micros = canary.micros(WINDOW);
        Speed speed = new Speed(
                micros,
                micros / referenceMicros,
                Optional.ofNullable(governor).map(Governor::quota).orElse(null));
        return broker.usage().map(usage -> new Usage(usage.cpuMs(), usage.memoryBytes(), speed));
    }

    @Override
    public Endpoint endpoint() {
        return broker.endpoint();
    }

    @Override
    public BrokerInfo info() {
        return broker.info();
    }

    @Override
    public Optional<String> death() {
        return broker.death();
    }

    @Override
    public void close() {
        try (broker;
                canary) {
            timer.shutdownNow();
        }
    }

    @Override
    public Optional<TlsListener> tlsListener() {
        return broker.tlsListener();
    }

    @Override
    public List<Long> pids() {
        return broker.pids();
    }

    @Override
    public void restart(boolean kill) {
        broker.restart(kill);
    }
}
