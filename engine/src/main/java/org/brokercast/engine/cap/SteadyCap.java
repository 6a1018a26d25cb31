package org.brokercast.engine.cap;

import io.netty.util.concurrent.DefaultThreadFactory;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.function.DoubleUnaryOperator;
import java.util.function.Supplier;
import org.brokercast.model.recording.Cap;
import org.brokercast.model.recording.SpeedControl;
import org.jspecify.annotations.Nullable;

/** Keeps one program's cap at the reference speed, by having a governor follow the canary. Closing it leaves the canary running. */
public final class SteadyCap implements AutoCloseable {
    private static final Duration WINDOW = Duration.ofSeconds(1);
    private static final long GOVERN_EVERY_MS = 300;
    public static final Duration REFERENCE_IDLE_TIME = Duration.ofSeconds(2);

    private final Canary canary;
    private final boolean fixedQuota;
    private final double referenceMicros;
    private final ScheduledExecutorService timer =
            Executors.newSingleThreadScheduledExecutor(new DefaultThreadFactory("brokercast-governor", true));
    private volatile @Nullable Governor governor;

    private volatile boolean released;
    private @Nullable Future<?> governing;

    /**
     * Measures a reference unless {@code wanted} has one. Waking is dearer on an idle machine than on a busy one, so it is taken over the
     * end of the work just done, and as much rest after it, which lasts {@code mostRest} at most.
     */
    public SteadyCap(Canary canary, SpeedControl wanted, Duration mostRest) {
        this(canary, wanted, mostRest, DoubleUnaryOperator.identity());
    }

    /** The same, where {@code learn} turns the reading into the reference. */
    public SteadyCap(Canary canary, SpeedControl wanted, Duration mostRest, DoubleUnaryOperator learn) {
        this.canary = canary;
        this.fixedQuota = wanted.fixedQuota();
        this.referenceMicros = Objects.requireNonNullElseGet(wanted.referenceMicros(), () -> {
            Duration idle = Collections.min(List.of(REFERENCE_IDLE_TIME, mostRest));
            LockSupport.parkNanos(idle.toNanos());
            double reading = Math.max(1, Math.rint(10 * canary.micros(idle.multipliedBy(2))) / 10);
            return learn.applyAsDouble(reading);
        });
    }

    /** As wanted, with the reference. */
    public SpeedControl control() {
        return new SpeedControl(fixedQuota, referenceMicros);
    }

    /** Takes over a cap that has just come into force, unless the quota is to stay fixed. The arguments are a {@link Governor}'s. */
    public void hold(Cap cap, Consumer<Cap> kernel, Supplier<Optional<Cap>> inForce) {
        if (!fixedQuota) {
            Governor started = new Governor(cap, Runtime.getRuntime().availableProcessors(), kernel, inForce);
            governor = started;
            released = false;
            governing = timer.scheduleWithFixedDelay(() -> govern(started), 0, GOVERN_EVERY_MS, TimeUnit.MILLISECONDS);
        }
    }

    private synchronized void govern(Governor started) {
        if (!released && started.equals(governor)) {
            started.follow(canaryMicros() / referenceMicros);
        }
    }

    /** Stops changing the quota, so that another cap can be set. It waits for a change that is under way. */
    public synchronized void release() {
        if (governing != null) {
            governing.cancel(false);
        }
        released = true;
    }

    /** The canary's cost just now. */
    public double canaryMicros() {
        return canary.micros(WINDOW);
    }

    /** How much longer work took at a cost of the canary than at the reference speed. */
    public double slowness(double canaryMicros) {
        return canaryMicros / referenceMicros;
    }

    /** Absent where no governor runs. */
    public Governor.@Nullable Quota quota() {
        return Optional.ofNullable(governor).map(Governor::quota).orElse(null);
    }

    @Override
    public void close() {
        timer.shutdownNow();
    }
}
