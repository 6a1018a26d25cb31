package org.brokercast.engine;

import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.OptionalDouble;
import org.brokercast.engine.broker.Broker;
import org.brokercast.engine.broker.TlsListener;
import org.brokercast.engine.cap.KeptReferences;
import org.brokercast.engine.cap.SharedCanary;
import org.brokercast.engine.cap.SteadyCap;
import org.brokercast.engine.mqtt.Endpoint;
import org.brokercast.model.MachineException;
import org.brokercast.model.Progress;
import org.brokercast.model.recording.BrokerInfo;
import org.brokercast.model.recording.Cap;
import org.brokercast.model.recording.Setup;
import org.brokercast.model.recording.SpeedControl;
import org.jspecify.annotations.Nullable;

/**
 * A broker with what the bench adds to it: what has been learned of it and, once it is warm, a canary beside it and a governor
 * that keeps its cap at the reference speed.
 */
final class BenchedBroker implements Broker {
    private static final double LIFTED_PERCENT = 100;

    private final Broker broker;
    private volatile Optional<String> version = Optional.empty();
    private volatile OptionalDouble idlePercent = OptionalDouble.empty();
    private volatile @Nullable SharedCanary canary;
    private volatile @Nullable SteadyCap steady;

    BenchedBroker(Broker broker) {
        this.broker = broker;
    }

    void learnVersion(String learned) {
        version = Optional.of(learned);
    }

    void measureIdleUse(Duration most) {
        idlePercent = IdleUse.measure(this, most);
    }

    /** Starts the canary, and says whether this machine allows one. */
    boolean startCanary() {
        canary = SharedCanary.borrow().orElse(null);
        return canary != null;
    }

    /** From now on a cap follows the canary. Returns {@code wanted} with the reference speed. */
    SpeedControl keepSteady(SpeedControl wanted, Duration mostRest, Progress progress) {
        // A reading that was cut short tells too little of the machine to be kept.
        Optional<KeptReferences> kept = KeptReferences.of(System.getenv())
                .filter(file -> mostRest.compareTo(SteadyCap.REFERENCE_IDLE_TIME) >= 0);
        SteadyCap started = new SteadyCap(
                Objects.requireNonNull(canary).canary(),
                wanted,
                mostRest,
                reading -> kept.map(file -> file.learn(Setup.Machine.here(), reading, progress))
                        .orElse(reading));
        steady = started;
        return started.control();
    }

    @Override
    public BrokerInfo info() {
        BrokerInfo own = broker.info();
        BrokerInfo info = version.map(own::withVersion).orElse(own);
        return idlePercent.isPresent() ? info.withIdleCpuPercent(idlePercent.getAsDouble()) : info;
    }

    @Override
    public void limit(Cap cap) {
        Optional<SteadyCap> governed = Optional.ofNullable(steady);
        governed.ifPresent(SteadyCap::release);
        broker.limit(cap);
        governed.ifPresent(held -> held.hold(broker.info().cap(), broker::adjust, broker::quota));
    }

    /** Gives a capped broker a whole core until the next {@link #limit}, where this machine lets us. */
    void lift() {
        Cap cap = broker.info().cap();
        Optional.ofNullable(steady).ifPresent(SteadyCap::release);
        try {
            if (cap.limits() && cap.percent() < LIFTED_PERCENT && broker.death().isEmpty()) {
                broker.adjust(cap.withPercent(LIFTED_PERCENT));
            }
        } catch (MachineException fixedOrAboveOurOwnLimit) {
            // It keeps its cap, and only takes longer.
        }
    }

    @Override
    public Optional<Usage> usage() {
        SteadyCap held = steady;
        if (held == null) {
            return broker.usage();
        }
        double micros = held.canaryMicros();
        Speed speed = new Speed(micros, held.slowness(micros), held.quota());
        return broker.usage().map(usage -> new Usage(usage.cpuMs(), usage.memoryBytes(), speed));
    }

    @Override
    public Endpoint endpoint() {
        return broker.endpoint();
    }

    @Override
    public void requireLoopback() {
        broker.requireLoopback();
    }

    @Override
    public void adjust(Cap quota) {
        broker.adjust(quota);
    }

    @Override
    public Optional<Cap> quota() {
        return broker.quota();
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

    @Override
    public Optional<String> death() {
        return broker.death();
    }

    /** Under a small cap, a broker would not stop within its time of grace. */
    @Override
    public void close() {
        try (broker) {
            lift();
            Optional.ofNullable(steady).ifPresent(SteadyCap::close);
            Optional.ofNullable(canary).ifPresent(SharedCanary::close);
            canary = null;
        }
    }
}
