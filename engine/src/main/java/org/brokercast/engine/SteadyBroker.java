package org.brokercast.engine;

import java.util.Optional;
import java.util.function.UnaryOperator;
import org.brokercast.engine.broker.Broker;
import org.brokercast.engine.cap.Canary;
import org.brokercast.engine.cap.SteadyCap;
import org.brokercast.model.recording.Cap;

/** A broker with a canary beside it and, once it is capped, a governor that keeps the cap at the reference speed. */
final class SteadyBroker extends DescribedBroker {
    private final Canary canary;
    private final SteadyCap steady;

    SteadyBroker(Broker broker, Canary canary, SteadyCap steady) {
        super(broker, UnaryOperator.identity());
        this.canary = canary;
        this.steady = steady;
    }

    @Override
    public void limit(Cap cap) {
        steady.release();
        broker.limit(cap);
        steady.hold(broker.info().cap(), broker::adjust, broker::quota);
    }

    @Override
    public Optional<Usage> usage() {
        double micros = steady.canaryMicros();
        Speed speed = new Speed(micros, steady.slowness(micros), steady.quota());
        return broker.usage().map(usage -> new Usage(usage.cpuMs(), usage.memoryBytes(), speed));
    }

    @Override
    public void close() {
        try (broker;
                canary) {
            steady.close();
        }
    }
}
