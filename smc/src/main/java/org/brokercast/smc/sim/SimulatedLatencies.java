package org.brokercast.smc.sim;

import java.util.Comparator;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.apache.commons.math3.util.ResizableDoubleArray;
import org.brokercast.model.Budget;
import org.brokercast.model.InputException;
import org.brokercast.model.Percentiles;
import org.brokercast.model.learning.Predictor;
import org.brokercast.model.learning.Trail;
import org.brokercast.model.lifecycle.Schedule;
import org.brokercast.model.lifecycle.Scope;
import org.brokercast.model.recording.Case;
import org.brokercast.model.recording.Latencies;
import org.brokercast.model.session.Feature;
import org.brokercast.model.session.Operation;

/**
 * Lets the queue model speak of single operations: it answers from the simulated operations of the same kind that met
 * about as many active requests, in the recorded cases with the nearest number of clients.
 */
public final class SimulatedLatencies implements Predictor {
    private static final int OPERATIONS_PER_CASE = 100_000;
    private static final int MOST_OPERATIONS = 3_000_000;
    private static final int FEWEST_SESSIONS = 100;
    private static final int STEPS_PER_DOUBLING = 2;

    /** By operation, then by clients, then by the level of active requests. */
    private final Map<Operation, NavigableMap<Long, NavigableMap<Long, Sample>>> samples =
            new EnumMap<>(Operation.class);

    private static final class Sample {
        private final ResizableDoubleArray ms = new ResizableDoubleArray();
        private double sumMs;

        void add(double latencyMs) {
            ms.addElement(latencyMs);
            sumMs += latencyMs;
        }
    }

    public SimulatedLatencies(Simulator simulator, List<Case> cases, long seed) {
        this(simulator, cases, seed, Budget.unlimited());
    }

    /** Once the budget is over, each case gets only a short run. */
    public SimulatedLatencies(Simulator simulator, List<Case> cases, long seed, Budget budget) {
        for (Case real : cases) {
            long sessions = Math.max(
                    real.roster().active(),
                    budget.over()
                            ? FEWEST_SESSIONS
                            : Math.min(OPERATIONS_PER_CASE, MOST_OPERATIONS / cases.size())
                                    / real.profile().main().length());
            Schedule schedule = real.steady() ? Schedule.counted(real.roster(), sessions) : real.schedule();
            simulator.run(
                    new Simulator.Task(schedule, 1, seed),
                    Scope.SESSIONS,
                    new Latencies(),
                    (operation, active, latencyMs) -> samples.computeIfAbsent(operation, key -> new TreeMap<>())
                            .computeIfAbsent((long) real.clients(), key -> new TreeMap<>())
                            .computeIfAbsent(level(active), key -> new Sample())
                            .add(latencyMs));
        }
    }

    private static long level(long activeRequests) {
        return Math.round(STEPS_PER_DOUBLING * Math.log(1.0 + (double) activeRequests) / Math.log(2));
    }

    private static <T> T nearest(NavigableMap<Long, T> entries, long key) {
        return Stream.of(entries.floorEntry(key), entries.ceilingEntry(key))
                .filter(Objects::nonNull)
                .min(Comparator.comparingLong(entry -> Math.abs(entry.getKey() - key)))
                .orElseThrow()
                .getValue();
    }

    private Optional<Sample> sample(Trail trail) {
        return Optional.ofNullable(samples.get(trail.operation()))
                .map(byClients -> nearest(
                        nearest(byClients, trail.features().get(Feature.CLIENTS)),
                        level(trail.features().get(Feature.ACTIVE_REQUESTS))));
    }

    @Override
    public double predict(Trail trail) {
        return sample(trail)
                .map(sample -> sample.sumMs / sample.ms.getNumElements())
                .orElse(0.0);
    }

    /** For a share between 0 and 1. */
    public double quantileMs(Trail trail, double share) {
        return sample(trail)
                .map(sample -> Percentiles.estimate(sample.ms.getElements(), 100 * share))
                .orElseThrow(() -> new InputException(
                        "the model's recording has no " + trail.operation() + ". Record a profile that has."));
    }
}
