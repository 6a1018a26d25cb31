package org.brokercast.smc.queue;

import java.util.Collections;
import java.util.EnumMap;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;
import org.brokercast.model.lifecycle.FleetTraffic;
import org.brokercast.model.lifecycle.GroupTraffic;
import org.brokercast.model.lifecycle.Peak;
import org.brokercast.model.recording.Cap;
import org.brokercast.model.session.Operation;

/** The cores that each kind of work takes while the broker is busy, and so without the cost of waking. */
public record CpuUse(Map<Cost.Use, Double> cores) {
    /** A model that {@code size} did not make tells bytes and TLS from the rest no more than pings. */
    public static CpuUse of(QueueModel model, FleetTraffic traffic) {
        Map<Cost.Use, Double> cores = new EnumMap<>(Cost.Use.class);
        BiConsumer<Cost.Use, Double> add = (use, more) -> cores.merge(use, more, Double::sum);
        if (model.fleet() == null) {
            byOperation(model, traffic, add);
        } else {
            byCost(model.fleet(), traffic, add);
        }
        return new CpuUse(Collections.unmodifiableMap(cores));
    }

    private static void byCost(FleetCosts costs, FleetTraffic traffic, BiConsumer<Cost.Use, Double> add) {
        Stream.of(Cost.Use.values()).forEach(use -> add.accept(use, 0.0));
        ToDoubleFunction<Cost> prices = costs.prices(traffic);
        Work.perSecond(traffic, costs.tls())
                .counts()
                .forEach((cost, times) -> add.accept(cost.use(), times * prices.applyAsDouble(cost) / 1000));
        add.accept(Cost.Use.IDLE, costs.idleCores());
        add.accept(Cost.Use.CONNECTIONS, costs.idleConnectionCores() * traffic.sum(GroupTraffic::connections));
    }

    private static void byOperation(QueueModel model, FleetTraffic traffic, BiConsumer<Cost.Use, Double> add) {
        Demands demands = Demands.of(model, traffic);
        add.accept(Cost.Use.IDLE, model.get(Parameter.IDLE) / Cap.PERIOD_MS);
        for (int group = 0; group < traffic.groups().size(); group++) {
            for (Operation operation : Operation.ALL) {
                double alone = demands.cores(traffic, group, operation, false);
                add.accept(
                        operation == Operation.PUBLISH
                                ? Cost.Use.PUBLISHES
                                : operation.hasTopic() ? Cost.Use.SUBSCRIPTIONS : Cost.Use.CONNECTIONS,
                        alone);
                add.accept(Cost.Use.DELIVERIES, demands.cores(traffic, group, operation, true) - alone);
            }
        }
    }

    /** The CPU time that it takes for all clients of a fleet to connect and subscribe. */
    public static double reconnectMs(QueueModel model, FleetTraffic traffic) {
        Demands demands = Demands.of(model, traffic);
        double held = traffic.sum(GroupTraffic::subscriptions);
        return traffic.sum(GroupTraffic::connections) * demands.ms(0, Operation.CONNECT, 0, held / 2)
                + held * demands.ms(0, Operation.SUBSCRIBE, 0, held / 2);
    }

    /** The cores that the clients of a peak's drops take while they come back. */
    public static double returnCores(QueueModel model, FleetTraffic traffic, Peak peak) {
        return Demands.of(model, traffic).returnCores(peak, traffic);
    }

    /** The CPU time that it takes when all clients of the group at a place come back after a time. */
    public static double returnMs(QueueModel model, FleetTraffic traffic, int place, double awayMs) {
        return Demands.of(model, traffic)
                .returnMs(traffic, place, traffic.roster().size(place), awayMs);
    }

    public double total() {
        return cores.values().stream().mapToDouble(Double::doubleValue).sum();
    }
}
