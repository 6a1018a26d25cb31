package org.brokercast.smc.train;

import java.util.Map;
import org.brokercast.smc.forecast.Capacity;
import org.jspecify.annotations.Nullable;

/**
 * How far one source of answers was from the test cases. A figure is absent where no point bears on it.
 *
 * @param name a kind of model, or {@code floor} for one real run against the other
 * @param errorOneRun the error on informative points against each single run, as the floor has it
 * @param loadError the mean {@link LoadError} of the informative points
 * @param percentileErrors mean relative errors of p50, p95 and p99, by name
 * @param throttledErrors the same over the cases whose measured p95 is a stall
 * @param coverage the share of informative points that lay within the 90 % interval
 * @param width that interval's mean width there
 */
public record Scorecard(
        String name,
        double error,
        @Nullable Double errorInformative,
        @Nullable Double errorOneRun,
        @Nullable Double loadError,
        Map<String, Double> percentileErrors,
        Map<String, Double> throttledErrors,
        @Nullable Double coverage,
        @Nullable Double width,
        @Nullable Capacity capacity) {}
