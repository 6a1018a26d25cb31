package org.brokercast.engine.workers;

import java.time.Duration;
import java.util.List;
import java.util.stream.IntStream;
import org.brokercast.engine.drive.OtherWorkers;
import org.brokercast.engine.publish.Stamps;
import org.brokercast.engine.tally.LoadPlan;
import org.brokercast.engine.tally.Tally;
import org.brokercast.model.workload.Profile;
import org.brokercast.model.workload.Roster;
import org.jspecify.annotations.Nullable;

/**
 * One run of a load, as each of its workers is told it.
 *
 * @param sizes the number of clients in each group
 * @param key of the stamps
 * @param patience how long a worker waits for a signal before it takes the leader for gone
 */
public record LoadOrders(
        Profile profile,
        List<Integer> sizes,
        double rateFactor,
        double connectFactor,
        Duration duration,
        Duration mostWarmup,
        Duration deadline,
        int threads,
        boolean patient,
        long seed,
        int workers,
        String runName,
        int key,
        Duration patience) {
    /** What the leader has told a worker so far. Clocks are each worker's own, in µs. */
    public record Signal(
            long startClock,
            long firstWorkersStartClock,
            int mostQos,
            @Nullable Double measureAtMs,
            boolean allArrived) {}

    /** A worker is waiting for the start. The first has tried the broker, and knows the highest QoS that it allows. */
    public record Ready(long clock, int mostQos) {}

    /** A worker has heard of the start, and has perhaps compared its clock with the first worker's. */
    public record Heard(long clock, @Nullable Double errorMs) {}

    /** A worker's last word. The counts are those that it knew only at the end. */
    public record Done(
            int connected,
            double seconds,
            double cpuSeconds,
            double busy,
            @Nullable String stoppedBy,
            @Nullable String bottleneck,
            boolean settled,
            Tally.Packed counts) {}

    public static final String HEARD = "heard";
    public static final String WARM = "warm";
    public static final String SECOND = "second";

    public static LoadOrders of(LoadPlan plan, int workers, Duration patience) {
        return new LoadOrders(
                plan.profile(),
                IntStream.range(0, plan.profile().groups().size())
                        .mapToObj(plan.roster()::size)
                        .toList(),
                plan.rateFactor(),
                plan.connectFactor(),
                plan.duration(),
                plan.mostWarmup(),
                plan.deadline(),
                plan.threads(),
                plan.patient(),
                plan.seed(),
                workers,
                OtherWorkers.ALONE.runName(),
                Stamps.newKey(),
                patience);
    }

    public LoadPlan planOf(int worker) {
        return new LoadPlan(
                Roster.ofSizes(profile, sizes),
                rateFactor,
                connectFactor,
                duration,
                mostWarmup,
                deadline,
                threads,
                List.of(),
                patient,
                seed + worker);
    }
}
