package org.brokercast.smc.queue;

import java.util.Arrays;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import org.brokercast.model.lifecycle.Away;
import org.brokercast.model.lifecycle.FleetTraffic;
import org.brokercast.model.lifecycle.GroupTraffic;
import org.brokercast.model.lifecycle.Peak;
import org.brokercast.model.session.Operation;
import org.brokercast.model.workload.ConnectionHabits;
import org.brokercast.model.workload.MessageStream;
import org.brokercast.model.workload.Retained;
import org.brokercast.model.workload.Roster;

/** The CPU ms that each operation of one fleet takes on a busy broker. Groups go by their places in the profile. */
final class Demands {
    private static final double SUBSCRIPTIONS_PER_GROWTH = 1000;

    /** What an operation costs more that finds the broker idle, however briefly. */
    final double wakeMs;

    /** What the broker uses all the time, spread evenly, besides the model's {@code idle}. */
    final double backgroundCores;

    private final double[][] operationMs;
    private final double[] deliveryMs;
    private final double growth;

    private Demands(double[][] operationMs, double[] deliveryMs, double growth, double wakeMs, double backgroundCores) {
        this.operationMs = operationMs;
        this.deliveryMs = deliveryMs;
        this.growth = growth;
        this.wakeMs = wakeMs;
        this.backgroundCores = backgroundCores;
    }

    static Demands of(QueueModel model, FleetTraffic traffic) {
        return model.fleet() == null ? alike(model, traffic.groups().size()) : of(model.fleet(), traffic);
    }

    /** Works out the fleet's traffic only for a model with {@link FleetCosts}, since that takes time. */
    static Demands of(QueueModel model, Roster roster) {
        return model.fleet() == null
                ? alike(model, roster.profile().groups().size())
                : of(model, new FleetTraffic(roster));
    }

    private static Demands alike(QueueModel model, int groups) {
        double[][] operationMs = new double[groups][];
        double[] deliveryMs = new double[groups];
        Arrays.fill(
                operationMs,
                Operation.ALL.stream()
                        .mapToDouble(operation -> model.get(Parameter.valueOf(operation.name())))
                        .toArray());
        Arrays.fill(deliveryMs, model.get(Parameter.DELIVERY));
        return new Demands(operationMs, deliveryMs, model.get(Parameter.GROWTH), 0, 0);
    }

    private static Demands of(FleetCosts costs, FleetTraffic traffic) {
        ToDoubleFunction<Cost> prices = costs.prices(traffic);
        double[][] operationMs = traffic.groups().stream()
                .map(group -> Operation.ALL.stream()
                        .mapToDouble(operation -> new Work(costs.tls())
                                .operations(group.group(), operation, 1)
                                .ms(prices))
                        .toArray())
                .toArray(double[][]::new);
        double[] deliveryMs = IntStream.range(0, operationMs.length)
                .mapToDouble(place -> traffic.deliveries(place) == 0
                        ? 0
                        : new Work(costs.tls())
                                .deliveries(traffic, place, 1 / traffic.deliveries(place))
                                .ms(prices))
                .toArray();
        double background = costs.idleCores()
                + costs.idleConnectionCores() * traffic.sum(GroupTraffic::connections)
                + new Work(costs.tls())
                                .pings(traffic.sum(GroupTraffic::pingsPerSecond))
                                .ms(prices)
                        / 1000;
        return new Demands(operationMs, deliveryMs, 0, costs.wakeMs(), background);
    }

    /** The same while dropped clients come back, whose work is spread evenly over that time. */
    Demands during(Peak peak, FleetTraffic traffic) {
        return new Demands(operationMs, deliveryMs, growth, wakeMs, backgroundCores + returnCores(peak, traffic));
    }

    /** What it takes to let dropped clients back in as fast as they come, which is within half of their first wait. */
    double returnCores(Peak peak, FleetTraffic traffic) {
        return IntStream.range(0, traffic.roster().profile().groups().size())
                .mapToDouble(place -> returnMs(
                                traffic,
                                place,
                                peak.returning(traffic.roster(), place),
                                traffic.groups()
                                        .get(place)
                                        .group()
                                        .setup()
                                        .connection()
                                        .firstWaitMs())
                        / (traffic.groups()
                                        .get(place)
                                        .group()
                                        .setup()
                                        .connection()
                                        .firstWaitMs()
                                / 2))
                .sum();
    }

    /**
     * For so many clients of the group at a place that were away for a time. Each has its will published, connects and
     * subscribes, gets what was kept or retained for it, and sends what it has kept or sends on a connect.
     */
    double returnMs(FleetTraffic traffic, int place, int returning, double awayMs) {
        Roster roster = traffic.roster();
        GroupTraffic group = traffic.groups().get(place);
        Away away = new Away(traffic, place, awayMs);
        double held = traffic.sum(GroupTraffic::subscriptions);
        double share = (double) returning / group.clients();
        double subscribing =
                group.group().setup().connection().session() == ConnectionHabits.SessionKind.KEPT ? 0 : share;
        double ms = returning * ms(place, Operation.CONNECT, 0, held)
                + subscribing * group.subscriptions() * ms(place, Operation.SUBSCRIBE, 0, held);
        for (MessageStream stream : roster.streams()) {
            int entry = traffic.entryOf(stream);
            double retained = stream.will() ? 0 : Retained.topicsOf(roster, stream) * traffic.deliveries(entry, place);
            ms += share * away.sentOnReturn(stream) * ms(entry, Operation.PUBLISH, traffic.deliveries(entry), held)
                    + deliveryMs[entry] * (share * away.queued(stream) + subscribing * retained);
        }
        return ms;
    }

    double ms(int group, Operation operation, double subscribers, double subscriptions) {
        return (operationMs[group][operation.ordinal()] + deliveryMs[group] * subscribers)
                * (1 + growth * subscriptions / SUBSCRIPTIONS_PER_GROWTH);
    }

    /** What one kind of operation of a group takes, while the broker keeps up. */
    double cores(FleetTraffic traffic, int group, Operation operation, boolean withDeliveries) {
        double subscribers = withDeliveries && operation == Operation.PUBLISH ? traffic.deliveries(group) : 0;
        return traffic.groups().get(group).perSecond(operation)
                * ms(group, operation, subscribers, traffic.sum(GroupTraffic::subscriptions))
                / 1000;
    }
}
