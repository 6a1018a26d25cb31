package org.brokercast.smc.queue;

import java.util.Collections;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToDoubleFunction;
import org.brokercast.model.lifecycle.FleetTraffic;
import org.brokercast.model.lifecycle.GroupTraffic;
import org.brokercast.model.session.Operation;
import org.brokercast.model.workload.Group;

/** How often a broker pays each {@link Cost} for something. */
public final class Work {
    private final Map<Cost, Double> counts = new EnumMap<>(Cost.class);
    private final boolean tls;

    /** Nothing yet, on connections with TLS or without. */
    public Work(boolean tls) {
        this.tls = tls;
    }

    /** What a fleet asks for in one second. */
    public static Work perSecond(FleetTraffic traffic, boolean tls) {
        Work work = new Work(tls);
        for (int place = 0; place < traffic.groups().size(); place++) {
            GroupTraffic group = traffic.groups().get(place);
            Operation.ALL.forEach(operation -> work.operations(group.group(), operation, group.perSecond(operation)));
            work.deliveries(traffic, place, group.perSecond(Operation.PUBLISH)).pings(group.pingsPerSecond());
        }
        return work;
    }

    /** Adds operations of a group, without the deliveries of its publishes. */
    public Work operations(Group group, Operation operation, double times) {
        return switch (operation) {
            case CONNECT -> add(Cost.CONNECT, times).add(Cost.TLS_HANDSHAKE, tls ? times : 0);
            case SUBSCRIBE, UNSUBSCRIBE -> add(Cost.SUBSCRIBE, times).encrypt(2 * times, 0);
            case PUBLISH ->
                messages(List.of(Cost.PUBLISH, Cost.PUBLISH_ACK, Cost.PUBLISH_RELEASE), group.qos(), times)
                        .bytes(Cost.BYTE_IN, group, times);
            case DISCONNECT -> this;
        };
    }

    /** Adds the deliveries of so many publishes of the group at a place. */
    public Work deliveries(FleetTraffic traffic, int place, double publishes) {
        Group sender = traffic.groups().get(place).group();
        for (int i = 0; i < traffic.groups().size(); i++) {
            Group receiver = traffic.groups().get(i).group();
            double times = publishes * traffic.deliveries(place, i);
            messages(
                            List.of(Cost.DELIVERY, Cost.DELIVERY_ACK, Cost.DELIVERY_RELEASE),
                            Math.min(sender.qos(), receiver.qos()),
                            times)
                    .add(Cost.SHARED_DELIVERY, receiver.sharedAs().isEmpty() ? 0 : times)
                    .bytes(Cost.BYTE_OUT, sender, times);
        }
        return this;
    }

    public Work pings(double times) {
        return add(Cost.PING, times).encrypt(2 * times, 0);
    }

    /** A message takes one packet at QoS 0, two at QoS 1, and four at QoS 2. */
    private Work messages(List<Cost> byQos, int qos, double times) {
        byQos.subList(0, qos + 1).forEach(cost -> add(cost, times));
        return encrypt((1 << qos) * times, 0);
    }

    private Work bytes(Cost direction, Group sender, double messages) {
        double bytes = messages * sender.payload().meanBytes();
        return add(direction, bytes).encrypt(0, bytes);
    }

    private Work encrypt(double packets, double bytes) {
        return tls ? add(Cost.TLS_PACKET, packets).add(Cost.TLS_BYTE, bytes) : this;
    }

    private Work add(Cost cost, double times) {
        if (times > 0) {
            counts.merge(cost, times, Double::sum);
        }
        return this;
    }

    /** Those that occur at all. */
    public Map<Cost, Double> counts() {
        return Collections.unmodifiableMap(counts);
    }

    /** What it comes to, at a price for each cost. */
    public double ms(ToDoubleFunction<Cost> price) {
        return counts.entrySet().stream()
                .mapToDouble(count -> count.getValue() * price.applyAsDouble(count.getKey()))
                .sum();
    }
}
