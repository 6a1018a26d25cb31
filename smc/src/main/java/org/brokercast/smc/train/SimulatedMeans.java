package org.brokercast.smc.train;

import java.util.DoubleSummaryStatistics;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.brokercast.model.Progress;
import org.brokercast.model.cost.Predictor;
import org.brokercast.model.recording.Case;
import org.brokercast.model.recording.Latencies;
import org.brokercast.model.session.Feature;
import org.brokercast.model.session.Features;
import org.brokercast.model.session.Operation;
import org.brokercast.model.session.Schedule;
import org.brokercast.model.session.Scope;
import org.brokercast.smc.sim.Simulator;

/**
 * Lets the queue model predict single operations, for its R²: the prediction is the mean latency of the simulated
 * operations of the same kind that met about as many active requests, with the same number of clients.
 */
final class SimulatedMeans implements Predictor {
    private static final int OPERATIONS_PER_CASE = 100_000;
    private static final int STEPS_PER_DOUBLING = 2;

    private final Map<Key, DoubleSummaryStatistics> means = new HashMap<>();

    private record Key(long clients, Operation operation, int level) {}

    SimulatedMeans(Simulator simulator, List<Case> cases, long seed) {
        for (Case real : cases) {
            Progress.checkInterrupt();
            long sessions = Math.max(
                    real.roster().active(),
                    OPERATIONS_PER_CASE / real.profile().main().length());
            simulator.run(
                    new Simulator.Task(
                            real.clients(),
                            real.profile(),
                            real.steady() ? Schedule.counted(real.profile(), sessions) : real.schedule(),
                            1,
                            seed),
                    Scope.SESSIONS,
                    new Latencies(),
                    (operation, active, latencyMs) -> means.computeIfAbsent(
                                    new Key(real.clients(), operation, level(active)),
                                    key -> new DoubleSummaryStatistics())
                            .accept(latencyMs));
        }
    }

    private static int level(long activeRequests) {
        return (int) Math.round(STEPS_PER_DOUBLING * Math.log(1.0 + activeRequests) / Math.log(2));
    }

    @Override
    public double predictMs(Operation operation, Features features) {
        for (int level = level(features.get(Feature.ACTIVE_REQUESTS)); level >= 0; level--) {
            DoubleSummaryStatistics seen = means.get(new Key(features.get(Feature.CLIENTS), operation, level));
            if (seen != null) {
                return seen.getAverage();
            }
        }
        return 0;
    }
}
