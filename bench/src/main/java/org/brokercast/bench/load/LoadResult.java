package org.brokercast.bench.load;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.DoubleFunction;
import org.HdrHistogram.Histogram;
import org.brokercast.bench.verify.Shortfall;
import org.brokercast.engine.Bench;
import org.brokercast.engine.SessionLoad;
import org.brokercast.engine.StandingLoad;
import org.brokercast.engine.drive.OtherWorkers;
import org.brokercast.engine.tally.LoadPlan;
import org.brokercast.engine.tally.LoadWatcher;
import org.brokercast.engine.tally.Measured;
import org.brokercast.engine.tally.OnWorkers;
import org.brokercast.engine.tally.Recoveries;
import org.brokercast.engine.tally.Recovery;
import org.brokercast.engine.tally.Tally;
import org.brokercast.engine.tally.Timeline;
import org.brokercast.model.requirement.LoadLatency;
import org.brokercast.model.requirement.Verdict;
import org.brokercast.model.workload.Profile;
import org.jspecify.annotations.Nullable;

/**
 * What a load did, and whether it met its requirements. The manual explains each count.
 *
 * @param verdict absent where nothing was required and the figures are the broker's
 * @param bottleneck why the generator, and not the broker, set the pace; absent where it did not
 * @param stoppedBy what ended the load early, other than an interrupt
 * @param seconds over which the messages that count were sent
 * @param generatorCpuSeconds of the whole process, over the same stretch as the counts
 * @param generatorBusy the share of a core that the busiest thread used
 * @param workers absent where one process ran the load
 */
public record LoadResult(
        @Nullable Verdict verdict,
        @Nullable String bottleneck,
        @Nullable String stoppedBy,
        boolean interrupted,
        List<Finding> requirements,
        int clients,
        int connected,
        double seconds,
        long sent,
        long acknowledged,
        long unsent,
        long due,
        long delivered,
        long late,
        long lost,
        long missedWhileAway,
        long unsettled,
        long duplicated,
        @Nullable Long outOfOrder,
        @JsonUnwrapped Troubles troubles,
        long errors,
        Map<String, Long> errorsByCause,
        double sentPerSecond,
        double deliveredPerSecond,
        Spread delivery,
        Spread acknowledgement,
        Spread connect,
        List<Recovery> recoveries,
        double generatorCpuSeconds,
        double generatorBusy,
        double generatorLagP99Ms,
        double generatorConnectLagP99Ms,
        @Nullable Double brokerCpuPercent,
        @Nullable Long brokerMemoryBytes,
        List<LoadWatcher.Second> timeline,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable OnWorkers workers) {

    /** What any requirement implies. */
    public static final String CARRIED = "the whole load is carried";

    public static final String UNALTERED = "messages arrive as they were sent";
    public static final String UNBROKEN = "no connection is lost";
    public static final String AS_ASKED = "the load is the one that was asked for";

    /**
     * What went wrong besides loss and delay, or kept the account from being exact.
     *
     * @param overQuota refusals whose reason code names a quota
     * @param lostNearOwnPause the part of the lost deliveries that a pause of our own may have cost
     * @param windowTooSmall whether our own in-flight window, and not the broker, limited the pace of some publishers
     * @param longestStallMs the longest time in which a publisher without a schedule could not send
     */
    public record Troubles(
            long refused,
            long unknown,
            long damaged,
            long misdelivered,
            long downgraded,
            long excused,
            long connectionsLost,
            long overQuota,
            long lostNearOwnPause,
            boolean windowTooSmall,
            double longestStallMs) {
        static Troubles of(Measured load) {
            Tally total = load.total();
            return new Troubles(
                    total.get(Tally.Count.REFUSED),
                    total.get(Tally.Count.UNKNOWN),
                    total.get(Tally.Count.DAMAGED),
                    total.get(Tally.Count.MISDELIVERED),
                    total.get(Tally.Count.DOWNGRADED),
                    total.get(Tally.Count.EXCUSED),
                    total.get(Tally.Count.CONNECTIONS_LOST),
                    total.get(Tally.Count.OVER_QUOTA),
                    total.own(Tally.Count.LOST),
                    load.windowTooSmall(),
                    Tally.percentileMs(total.correctedStalls, 100));
        }
    }

    /** The percentiles of the latencies that were timed. They are absent where there was none. */
    public record Spread(
            long count,
            @Nullable Double p50Ms,
            @Nullable Double p90Ms,
            @Nullable Double p99Ms,
            @Nullable Double p999Ms,
            @Nullable Double maxMs) {
        static Spread of(Histogram micros) {
            DoubleFunction<@Nullable Double> at = percentile -> Timeline.percentileMs(micros, percentile);
            return new Spread(
                    micros.getTotalCount(), at.apply(50), at.apply(90), at.apply(99), at.apply(99.9), at.apply(100));
        }
    }

    /** The verdict on one requirement, and the figures behind it. */
    public record Finding(String requirement, Verdict verdict, String detail) {
        /** Whether the user wrote the requirement, and it is not one that any other implies. */
        public boolean written() {
            return !List.of(CARRIED, UNALTERED, UNBROKEN, AS_ASKED).contains(requirement);
        }
    }

    /** Runs a load, at no higher QoS than the bench found possible. An interrupt ends it early, with the result so far. */
    public static LoadResult of(Bench bench, LoadPlan asked, List<LoadRequirement> requirements, LoadWatcher watcher) {
        LoadPlan plan = asked.atMostQos(bench.settings().profile().highestQos());
        return of(
                plan.standing()
                        ? StandingLoad.run(bench, plan, watcher, OtherWorkers.ALONE)
                        : SessionLoad.run(bench, plan, watcher),
                asked.profile(),
                requirements);
    }

    static LoadResult of(Measured load, Profile asked, List<LoadRequirement> requirements) {
        LoadPlan plan = load.plan();
        LoadJudge judge = new LoadJudge(load);
        List<Finding> findings = judge.findings(requirements, Shortfall.ofLoad(asked, plan.profile(), plan.duration()));
        String bottleneck = judge.bottleneck().orElse(null);
        Tally total = load.total();
        double perSecond = load.seconds() > 0 ? 1 / load.seconds() : 0;
        return new LoadResult(
                bottleneck != null || load.lostWorkers()
                        ? Verdict.UNDECIDED
                        : Verdict.ofAll(findings.stream().map(Finding::verdict).toList())
                                .orElse(null),
                bottleneck,
                load.stoppedBy(),
                load.interrupted(),
                findings,
                plan.roster().clients(),
                load.connected(),
                load.seconds(),
                total.get(Tally.Count.SENT),
                total.get(Tally.Count.ACKNOWLEDGED),
                total.get(Tally.Count.UNSENT),
                total.due(),
                total.get(Tally.Count.DELIVERED) + total.get(Tally.Count.RETAINED),
                total.get(Tally.Count.LATE),
                total.get(Tally.Count.LOST),
                total.get(Tally.Count.MISSED_WHILE_AWAY),
                total.get(Tally.Count.UNSETTLED),
                total.get(Tally.Count.DUPLICATED),
                plan.standing() ? Long.valueOf(total.get(Tally.Count.OUT_OF_ORDER)) : null,
                Troubles.of(load),
                total.get(Tally.Count.ERRORS),
                total.errors,
                (double) total.get(Tally.Count.SENT) * perSecond,
                (double) total.arrived() * perSecond,
                Spread.of(total.of(LoadLatency.DELIVERY)),
                Spread.of(total.of(LoadLatency.ACKNOWLEDGEMENT)),
                Spread.of(total.of(LoadLatency.CONNECT)),
                load.timeline().recoveries.all().stream()
                        .map(Recoveries.Timed::reported)
                        .toList(),
                load.cpuSeconds(),
                load.busy(),
                Tally.percentileMs(total.lag, 99),
                Tally.percentileMs(total.connectLag, 99),
                load.timeline().brokerCpuPercent(),
                load.timeline().brokerMemoryBytes(),
                load.timeline().seconds(),
                load.workers());
    }

    /** Why the load that ran is not the one that was asked for; nothing where it is, or where nothing was required. */
    public Optional<String> notRun() {
        return requirements.stream()
                .filter(finding -> finding.requirement.equals(AS_ASKED))
                .map(Finding::detail)
                .findFirst();
    }

    public boolean lostWorkers() {
        return workers != null && !workers.lost().isEmpty();
    }

    public Spread spread(LoadLatency kind) {
        return switch (kind) {
            case DELIVERY -> delivery;
            case ACKNOWLEDGEMENT -> acknowledgement;
            case CONNECT -> connect;
            default -> new Spread(0, null, null, null, null, null);
        };
    }
}
