package org.brokercast.bench.size;

import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.Deque;
import java.util.Optional;
import org.brokercast.engine.Bench;
import org.brokercast.engine.broker.process.BrokerMemory;
import org.brokercast.engine.drive.HeldLoad;
import org.brokercast.model.MachineException;
import org.brokercast.model.lifecycle.FleetTraffic;
import org.brokercast.model.lifecycle.GroupTraffic;
import org.brokercast.model.recording.CpuSeries;
import org.brokercast.model.recording.MemoryCosts;
import org.brokercast.model.workload.MessageStream;
import org.brokercast.model.workload.Profile;
import org.brokercast.model.workload.Retained;
import org.brokercast.model.workload.Roster;
import org.brokercast.model.workload.TopicPattern;

/**
 * Finds what a connection, a subscription, a queued message and a retained one take, by adding many of each in turn. Nothing is removed
 * between two readings that are compared, since a broker reuses memory that it has freed.
 */
final class MemorySurvey {
    static final int HOLDERS = 100;
    private static final int TLS_STEP = 50;
    private static final int UNREAD_CLIENTS = 40;

    /** The connections that it holds beside the fleet. */
    static final int MORE_CLIENTS = HOLDERS + 2 * TLS_STEP + UNREAD_CLIENTS + 1;

    private static final Duration QUEUEING = Duration.ofSeconds(1);
    private static final int RETAINING_AT_ONCE = 8;

    private final Bench bench;
    private final CpuMeter meter;

    private final Deque<HeldLoad> held = new ArrayDeque<>();
    private BrokerMemory latest;

    private MemorySurvey(Bench bench, CpuMeter meter, BrokerMemory first) {
        this.latest = first;
        this.bench = bench;
        this.meter = meter;
    }

    /** Nothing where the broker's memory cannot be read. */
    static Optional<MemoryCosts> of(Bench bench, CpuMeter meter, CpuSeries fewer, CpuSeries fleet) {
        return BrokerMemory.of(bench.broker())
                .map(first -> new MemorySurvey(bench, meter, first).measure(fewer, fleet));
    }

    private MemoryCosts measure(CpuSeries fewer, CpuSeries fleet) {
        try {
            held.push(meter.holdPrimed(leavingNothing(fewer)));
            BrokerMemory small = read();
            held.pop().close();
            held.push(meter.holdPrimed(leavingNothing(fleet)));
            BrokerMemory large = read();
            double holderBytes = growthBy(StandardFleets.HOLDERS, HOLDERS, meter.tls()) / HOLDERS;

            // The fleet's growth and the holders are two equations for a connection and a subscription.
            double more = fleet.clients() - fewer.clients();
            double clientBytes = Math.max(0, (double) (large.heldBytes() - small.heldBytes()) / more);
            double filters = (subscriptions(fleet) - subscriptions(fewer)) / more;
            double subscription =
                    Math.max(0, (holderBytes - clientBytes) / (StandardFleets.FILTERS_PER_HOLDER - filters));
            subscription = filters > StandardFleets.FILTERS_PER_HOLDER / 2.0
                    ? holderBytes / StandardFleets.FILTERS_PER_HOLDER
                    : subscription;
            double connection = Math.max(0, clientBytes - subscription * filters);
            return new MemoryCosts(
                    Math.max(
                            0,
                            (double) large.heldBytes()
                                    - connection * fleet.clients()
                                    - subscription * subscriptions(fleet)),
                    connection,
                    subscription,
                    queuedMessageBytes(),
                    meter.tls() || !meter.bothTransports() ? null : Math.max(0, tlsConnectionBytes() - connection),
                    large.outsideHeapBytes() == null ? null : (double) large.outsideHeapBytes(),
                    retainedTopics().map(this::retainedMessageBytes).orElse(null));
        } finally {
            held.forEach(HeldLoad::close);
        }
    }

    /** Retained messages, or more than one under way, would leave their memory behind, and pass for that of the connections. */
    private static CpuSeries leavingNothing(CpuSeries series) {
        return series.as(series.purpose(), series.profile().withoutRetaining(), series.cap(), 1);
    }

    private static double subscriptions(CpuSeries series) {
        return new FleetTraffic(series.roster()).sum(GroupTraffic::subscriptions);
    }

    private double queuedMessageBytes() {
        growthBy(StandardFleets.UNREAD, UNREAD_CLIENTS, meter.tls());
        long before = latest.heldBytes();
        HeldLoad.Sent sent = held.getFirst().queueUp(QUEUEING);
        return Math.max(
                0,
                (double) (read().heldBytes() - before) / (double) Math.max(1, sent.messages() - sent.deliveries())
                        - StandardFleets.UNREAD.main().payload().meanBytes());
    }

    /** A broker need not allow retained messages, so they are tried only for a fleet that has some. */
    private Optional<TopicPattern> retainedTopics() {
        Profile own = bench.settings().profile();
        Roster roster = Roster.ofFleet(own, own.leastClients() + HOLDERS);
        return roster.streams().stream()
                .filter(stream -> Retained.topicsOf(roster, stream) > 0)
                .max(Comparator.comparingInt(stream -> Retained.topicsOf(roster, stream)))
                .map(MessageStream::topic);
    }

    private double retainedMessageBytes(TopicPattern shape) {
        Profile retaining = StandardFleets.retaining(shape);
        growthBy(retaining, 1, meter.tls());
        long before = latest.heldBytes();
        Retained all = Retained.of(Roster.ofFleet(retaining, 1));
        long sent = CpuMeter.whole(held.getFirst().saturate(RETAINING_AT_ONCE, QUEUEING))
                .messages();
        // Each message draws its topic, so some replace an earlier one.
        double kept = -all.messages() * Math.expm1(-(double) sent / all.messages());
        return Math.max(0, (double) (read().heldBytes() - before) / Math.max(1, kept) - all.meanBytes());
    }

    /** The first connections also pay for what TLS sets up once. */
    private double tlsConnectionBytes() {
        growthBy(StandardFleets.IDLE, TLS_STEP, true);
        return growthBy(StandardFleets.IDLE, TLS_STEP, true) / TLS_STEP;
    }

    private double growthBy(Profile profile, int clients, boolean tls) {
        long before = latest.heldBytes();
        held.push(meter.hold(profile, clients, tls));
        return (double) (read().heldBytes() - before);
    }

    private BrokerMemory read() {
        meter.settle();
        latest = BrokerMemory.of(bench.broker())
                .orElseThrow(() -> new MachineException("The broker's memory could no longer be read."));
        return latest;
    }
}
