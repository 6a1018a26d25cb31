package org.brokercast.cep.scenario;

import java.time.Duration;
import java.util.Objects;
import java.util.random.RandomGenerator;
import org.brokercast.model.InputException;

/** A Gaussian pause for each event, which stands for waiting on something outside. A negative draw is no pause. */
public record Delay(Duration mean, Duration deviation) {
    private static final Duration MOST = Duration.ofSeconds(5);

    public Delay {
        deviation = Objects.requireNonNullElse(deviation, Duration.ZERO);
        if (mean == null || mean.plus(deviation).compareTo(MOST) > 0) {
            throw new InputException("a delay has a 'mean' and an optional 'deviation', of at most 5s together.");
        }
    }

    public long drawNanos(RandomGenerator random) {
        return Math.max(0, Math.round(random.nextGaussian((double) mean.toNanos(), (double) deviation.toNanos())));
    }
}
