package org.brokercast.smc.sim;

import org.brokercast.model.Budget;
import org.brokercast.model.lifecycle.Schedule;
import org.brokercast.model.lifecycle.Scope;
import org.brokercast.model.recording.Latencies;
import org.brokercast.model.recording.Score;
import org.brokercast.model.session.Operation;

/**
 * Simulates runs against one cost model.
 *
 * @param refusalShare the share of operations that fail whatever their latency
 * @param budget at whose end a run is abandoned, with {@link Budget.Spent}
 */
public record Simulator(CostModel model, double deadlineMs, double refusalShare, int topicStemBytes, Budget budget) {
    public Simulator(CostModel model, double deadlineMs, double refusalShare, int topicStemBytes) {
        this(model, deadlineMs, refusalShare, topicStemBytes, Budget.unlimited());
    }

    /** Hears of every simulated operation, whatever its phase. */
    @FunctionalInterface
    public interface Witness {
        Witness NONE = (operation, activeRequests, latencyMs) -> {};

        void saw(Operation operation, int activeRequests, double latencyMs);
    }

    /**
     * What a run produced.
     *
     * @param cpuPercent the broker's CPU use after the warm-up, in percent of one core
     */
    public record Result(Score score, double cpuPercent) {}

    /** What one run is to be. The schedule is used up by it. */
    public record Task(Schedule schedule, double slowness, long seed) {}

    public Simulator with(CostModel other) {
        return new Simulator(other, deadlineMs, refusalShare, topicStemBytes, budget);
    }

    public Simulator within(Budget other) {
        return new Simulator(model, deadlineMs, refusalShare, topicStemBytes, other);
    }

    public Result run(Task task) {
        return run(task, Scope.SESSIONS, new Latencies(), Witness.NONE);
    }

    /** Runs a task, and adds its operations to latencies that several runs may share. */
    public Result run(Task task, Scope scope, Latencies latencies, Witness witness) {
        return new Run(this, task, scope, latencies, witness).toEnd();
    }
}
