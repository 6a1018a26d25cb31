package org.brokercast.bench.load;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.DoubleFunction;
import org.HdrHistogram.Histogram;
import org.brokercast.engine.Bench;
import org.brokercast.engine.LoadRun;
import org.brokercast.engine.drive.OtherWorkers;
import org.brokercast.engine.tally.LoadPlan;
import org.brokercast.engine.tally.LoadWatcher;
import org.brokercast.engine.tally.Measured;
import org.brokercast.engine.tally.OnWorkers;
import org.brokercast.engine.tally.Recoveries;
import org.brokercast.engine.tally.Recovery;
import org.brokercast.engine.tally.Tally;
import org.brokercast.engine.tally.Timeline;
import org.brokercast.model.requirement.Finding;
import org.brokercast.model.requirement.LoadLatency;
import org.brokercast.model.requirement.Requirement;
import org.brokercast.model.requirement.Shortfall;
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
 * @param streams empty in a file from before they were counted, as are the groups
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
        @JsonUnwrapped MessageCounts messages,
        @JsonUnwrapped Troubles troubles,
        @JsonUnwrapped Spreads latencies,
        Map<String, PartResult> streams,
        Map<String, PartResult> groups,
        List<Recovery> recoveries,
        @JsonUnwrapped Usage usage,
        List<LoadWatcher.Second> timeline,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable OnWorkers workers) {

    /** What became of the messages. {@code outOfOrder} is absent where the order was not checked. */
    public record MessageCounts(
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
            double sentPerSecond,
            double deliveredPerSecond) {
        static MessageCounts of(Tally total, double seconds) {
            double perSecond = seconds > 0 ? 1 / seconds : 0;
            return new MessageCounts(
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
                    total.get(Tally.Count.OUT_OF_ORDER),
                    (double) (total.get(Tally.Count.SENT) - total.get(Tally.Count.SENT_EARLY)) * perSecond,
                    (double) (total.arrived() - total.get(Tally.Count.ARRIVED_EARLY)) * perSecond);
        }
    }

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
            double longestStallMs,
            long errors,
            Map<String, Long> errorsByCause) {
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
                    Tally.percentileMs(total.correctedStalls, 100),
                    total.get(Tally.Count.ERRORS),
                    total.errors);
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

    /** The spread of each kind of latency. The last five are absent where the load timed none. */
    @JsonInclude(JsonInclude.Include.NON_NULL)
    public record Spreads(
            Spread delivery,
            Spread acknowledgement,
            Spread connect,
            @Nullable Spread subscribe,
            @Nullable Spread unsubscribe,
            @Nullable Spread disconnect,
            @Nullable Spread roundTrip,
            @Nullable Spread will) {
        static Spreads of(Tally total) {
            return new Spreads(
                    Spread.of(total.of(LoadLatency.DELIVERY)),
                    Spread.of(total.of(LoadLatency.ACKNOWLEDGEMENT)),
                    Spread.of(total.of(LoadLatency.CONNECT)),
                    ifAny(total.of(LoadLatency.SUBSCRIBE)),
                    ifAny(total.of(LoadLatency.UNSUBSCRIBE)),
                    ifAny(total.of(LoadLatency.DISCONNECT)),
                    ifAny(total.of(LoadLatency.ROUND_TRIP)),
                    ifAny(total.of(LoadLatency.WILL)));
        }

        private static @Nullable Spread ifAny(Histogram micros) {
            return micros.getTotalCount() == 0 ? null : Spread.of(micros);
        }
    }

    /**
     * What the load took of the machine.
     *
     * @param generatorCpuSeconds of the whole process, over the same stretch as the counts
     * @param generatorBusy the share of a core that the busiest thread used
     */
    public record Usage(
            double generatorCpuSeconds,
            double generatorBusy,
            double generatorLagP99Ms,
            double generatorConnectLagP99Ms,
            @Nullable Double brokerCpuPercent,
            @Nullable Long brokerMemoryBytes) {
        static Usage of(Measured load) {
            return new Usage(
                    load.cpuSeconds(),
                    load.busy(),
                    Tally.percentileMs(load.total().lag, 99),
                    Tally.percentileMs(load.total().connectLag, 99),
                    load.timeline().brokerCpuPercent(),
                    load.timeline().brokerMemoryBytes());
        }
    }

    /** Runs a load, at no higher QoS than the bench found possible. An interrupt ends it early, with the result so far. */
    public static LoadResult of(Bench bench, LoadPlan asked, List<Requirement> requirements, LoadWatcher watcher) {
        LoadPlan plan = asked.atMostQos(bench.settings().profile().highestQos());
        return of(LoadRun.run(bench, plan, watcher, OtherWorkers.ALONE), asked.profile(), requirements);
    }

    static LoadResult of(Measured load, Profile asked, List<Requirement> requirements) {
        LoadPlan plan = load.plan();
        LoadJudge judge = new LoadJudge(load);
        // A search's trials are short on purpose, and its last run has the events.
        Shortfall notRun = Shortfall.ofBroker(asked, plan.profile())
                .and(Shortfall.ofStages(asked, plan.duration()))
                .and(plan.patient() ? Shortfall.ofEvents(asked, plan.duration()) : Shortfall.NONE);
        List<Finding> findings = judge.findings(requirements, notRun);
        String bottleneck = judge.bottleneck().orElse(null);
        return new LoadResult(
                bottleneck != null || load.lostWorkers()
                        ? Verdict.UNDECIDED
                        : Finding.verdictOn(findings).orElse(null),
                bottleneck,
                load.stoppedBy(),
                load.interrupted(),
                findings,
                plan.roster().clients(),
                load.connected(),
                load.seconds(),
                MessageCounts.of(load.total(), load.seconds()),
                Troubles.of(load),
                Spreads.of(load.total()),
                PartResult.ofStreams(load, pick -> judge.findingsOn(pick, requirements, notRun)),
                PartResult.ofGroups(load, pick -> judge.findingsOn(pick, requirements, notRun)),
                load.timeline().recoveries.all().stream()
                        .map(Recoveries.Timed::reported)
                        .toList(),
                Usage.of(load),
                load.timeline().seconds(),
                load.workers());
    }

    /** Why the load that ran is not the one that was asked for; nothing where it is, or where nothing was required. */
    public Optional<String> notRun() {
        return requirements.stream()
                .filter(finding -> finding.requirement() == Requirement.Implied.AS_ASKED)
                .map(Finding::detail)
                .findFirst();
    }

    public boolean lostWorkers() {
        return workers != null && !workers.lost().isEmpty();
    }

    public Spread spread(LoadLatency kind) {
        Spread spread =
                switch (kind) {
                    case DELIVERY -> latencies.delivery;
                    case ACKNOWLEDGEMENT -> latencies.acknowledgement;
                    case CONNECT -> latencies.connect;
                    case SUBSCRIBE -> latencies.subscribe;
                    case UNSUBSCRIBE -> latencies.unsubscribe;
                    case DISCONNECT -> latencies.disconnect;
                    case ROUND_TRIP -> latencies.roundTrip;
                    case WILL -> latencies.will;
                };
        return Objects.requireNonNullElse(spread, new Spread(0, null, null, null, null, null));
    }
}
