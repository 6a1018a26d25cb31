package org.brokercast.smc.queue;

import com.fasterxml.jackson.annotation.JsonInclude;
import io.soabase.recordbuilder.core.RecordBuilder;
import java.util.Collections;
import java.util.EnumMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.ToDoubleFunction;
import org.brokercast.model.InputException;
import org.brokercast.model.lifecycle.FleetTraffic;
import org.brokercast.model.lifecycle.GroupTraffic;
import org.brokercast.model.recording.MemoryCosts;
import org.brokercast.model.recording.SizeQuestion;
import org.jspecify.annotations.Nullable;

/**
 * What {@code size} learned of a broker. In a queue model, it takes the place of the demand of each operation.
 *
 * @param costsMs CPU time on a busy broker with {@code recorded.clients} clients
 * @param assumed the costs that no series had, and which rest on those of other work
 * @param tls whether the clients connect with TLS
 * @param wakeMs what an operation costs more that finds the broker idle, however briefly
 * @param idleCores the CPU use without any client
 * @param idleConnectionCores the same for each connection, without its pings
 * @param memory absent where it could not be read
 */
@RecordBuilder
public record FleetCosts(
        Map<Cost, Double> costsMs,
        Set<Cost> assumed,
        boolean tls,
        double wakeMs,
        double idleCores,
        double idleConnectionCores,
        Growth growth,
        Recorded recorded,
        @Nullable MemoryCosts memory)
        implements FleetCostsBuilder.With {
    /** A broker of which one thread does this much of the work gains next to nothing from a second core. */
    private static final double ONE_THREAD = 0.9;

    // Standard deviations of the logarithm of the costs. They are assumed, and checked by 'perf/run sizing'.
    private static final double DOUBT_OF_SCALE = 0.06;
    private static final double DOUBT_OF_SCALE_WITH_THREADS = 0.15;
    private static final double DOUBT_PER_DOUBLING_OF_CLIENTS = 0.03;
    private static final double DOUBT_OF_ANOTHER_FLEET = 0.1;

    public FleetCosts {
        Objects.requireNonNull(growth);
        Objects.requireNonNull(recorded);
        for (Cost cost : Cost.values()) {
            InputException.require(costsMs.getOrDefault(cost, 0.0) > 0, "the cost of '" + cost + "' must lie above 0.");
        }
        InputException.require(wakeMs >= 0 && idleCores >= 0 && idleConnectionCores >= 0, "no cost may be negative.");
        costsMs = Collections.unmodifiableMap(new EnumMap<>(costsMs));
        assumed = Collections.unmodifiableSet(new TreeSet<>(assumed));
    }

    /**
     * How the handling of a packet gets dearer.
     *
     * @param clientsExponent it grows with this power of the clients that take turns, since fewer of them fit the processor's caches
     * @param perConnection it also grows by this share for each connection held, where the broker goes through all of them
     * @param perSubscription the same for each subscription
     */
    public record Growth(double clientsExponent, double perConnection, double perSubscription) {
        public Growth {
            InputException.require(
                    clientsExponent >= 0 && perConnection >= 0 && perSubscription >= 0, "no growth may be negative.");
        }

        /** The factor on the handling, which means something only against that of another fleet. */
        public double factor(double busyClients, double connections, double subscriptions) {
            return Math.pow(Math.max(1, busyClients), clientsExponent)
                    * (1 + perConnection * connections + perSubscription * subscriptions);
        }

        public double factor(FleetTraffic traffic) {
            double busy = traffic.sum(
                    group -> group.stream() == null && (group.group().active() || group.subscriptions() > 0)
                            ? group.clients()
                            : 0);
            return factor(busy, traffic.sum(GroupTraffic::connections), traffic.sum(GroupTraffic::subscriptions));
        }
    }

    /**
     * How far the recording went.
     *
     * @param clients the most that sent or received at once
     * @param growthFactor the {@link Growth#factor} of those
     * @param connections the most idle connections that were held
     * @param busiestThreadShare the part of the broker's CPU time that one thread used, where its threads could be seen
     * @param mostQos the highest that the broker allows; absent where that is not known
     */
    public record Recorded(
            int clients,
            double growthFactor,
            int connections,
            boolean tls,
            @Nullable Double busiestThreadShare,
            SizeQuestion question,

            @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable
            Integer mostQos) {
        public Recorded {
            InputException.require(clients > 0 && growthFactor > 0, "a recording has clients, and a growth above 0.");
        }
    }

    /** Whether more than one core is of no use to it; nothing where its threads could not be seen. */
    public Optional<Boolean> singleThreaded() {
        return Optional.ofNullable(recorded.busiestThreadShare).map(share -> share >= ONE_THREAD);
    }

    /** The CPU ms of each cost in a fleet. */
    ToDoubleFunction<Cost> prices(FleetTraffic traffic) {
        double factor = growth.factor(traffic) / recorded.growthFactor;
        return cost -> Objects.requireNonNull(costsMs.get(cost)) * (cost.handling() ? factor : 1);
    }

    /** The doubt about the costs that comes from the distance between the recording and a question. */
    public double doubt(int clients, boolean sameFleet) {
        double doublings = Math.max(0, Math.log((double) clients / recorded.clients) / Math.log(2));
        // A growth that was seen may well level off.
        double perDoubling = Math.hypot(DOUBT_PER_DOUBLING_OF_CLIENTS, growth.clientsExponent * Math.log(2) / 2);
        return Math.sqrt(Math.pow(singleThreaded().orElse(false) ? DOUBT_OF_SCALE : DOUBT_OF_SCALE_WITH_THREADS, 2)
                + Math.pow(perDoubling * doublings, 2)
                + Math.pow(sameFleet && tls == recorded.tls ? 0 : DOUBT_OF_ANOTHER_FLEET, 2));
    }

    FleetCosts slower(double factor) {
        Map<Cost, Double> scaled = new EnumMap<>(costsMs);
        scaled.replaceAll((cost, ms) -> factor * ms);
        return with(costs -> costs.costsMs(scaled)
                .wakeMs(factor * wakeMs)
                .idleCores(factor * idleCores)
                .idleConnectionCores(factor * idleConnectionCores));
    }

    FleetCosts overTls() {
        return tls ? this : withTls(true).withMemory(memory == null ? null : memory.overTls());
    }
}
