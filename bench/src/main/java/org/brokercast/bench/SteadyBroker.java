package org.brokercast.bench;

import io.netty.util.concurrent.DefaultThreadFactory;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.UnaryOperator;
import org.brokercast.bench.broker.Broker;
import org.brokercast.bench.cap.Canary;
import org.brokercast.bench.cap.Governor;
import org.brokercast.model.recording.Cap;
import org.jspecify.annotations.Nullable;

/** A broker with a canary beside it and, once it is capped, a governor that keeps the cap at the reference speed. */
final class SteadyBroker extends DescribedBroker {
    private static final Duration WINDOW = Duration.ofSeconds(1);
    private static final long GOVERN_EVERY_MS = 300;

    private final Canary canary;
    private final boolean fixedQuota;
    private final double referenceMicros;
    private final ScheduledExecutorService timer =
            Executors.newSingleThreadScheduledExecutor(new DefaultThreadFactory("brokercast-governor", true));
    private volatile @Nullable Governor governor;
    private @Nullable Future<?> governing;

    SteadyBroker(Broker broker, Canary canary, boolean fixedQuota, double referenceMicros) {
        super(broker, UnaryOperator.identity());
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
        Governor started = fixedQuota
                ? null
                : new Governor(
                        broker.info().cap(), Runtime.getRuntime().availableProcessors(), broker::adjust, broker::quota);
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
    public void close() {
        try (broker;
                canary) {
            timer.shutdownNow();
        }
    }
}
