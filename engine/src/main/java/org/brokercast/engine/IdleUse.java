package org.brokercast.engine;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.concurrent.locks.LockSupport;
import org.brokercast.engine.broker.Broker;
import org.brokercast.model.Countdown;
import org.brokercast.model.Units;

/** Measures what a broker's own timers cost, which under a small cap leaves little for the clients. */
final class IdleUse {
    private static final Duration SLICE = Duration.ofSeconds(1);
    private static final int MOST_SLICES = 6;

    /** While a second is this much cheaper than the one before it, the broker is still tidying up after its clients. */
    private static final double SETTLING = 0.7;

    /** Less than this, in percent of a core, is nothing beside the smallest cap. */
    private static final double NEGLIGIBLE = 0.03;

    private IdleUse() {}

    /** In percent of one core at the reference speed. Nothing where the use cannot be read, or the time is too short. */
    static OptionalDouble measure(Broker broker, Duration most) {
        List<Double> percents = new ArrayList<>();
        while (percents.size() < Math.min(MOST_SLICES, most.dividedBy(SLICE)) && !settled(percents)) {
            Optional<Broker.Usage> before = broker.usage();
            Countdown slice = new Countdown(SLICE);
            LockSupport.parkNanos(SLICE.toNanos());
            Optional<Broker.Usage> after = broker.usage();
            if (before.isEmpty() || after.isEmpty() || !slice.expired()) {
                return OptionalDouble.empty();
            }
            double slowness =
                    after.map(Broker.Usage::speed).map(Broker.Speed::slowness).orElse(1.0);
            percents.add(100 * (after.get().cpuMs() - before.get().cpuMs()) / Units.toMs(slice.spent()) / slowness);
        }
        return percents.stream()
                .skip(percents.size() / 2)
                .mapToDouble(Double::doubleValue)
                .average();
    }

    private static boolean settled(List<Double> percents) {
        int last = percents.size() - 1;
        return last >= 0
                && (percents.get(last) < NEGLIGIBLE
                        || (last >= 2 && percents.get(last) > SETTLING * percents.get(last - 1)));
    }
}
