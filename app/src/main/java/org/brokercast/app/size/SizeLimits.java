package org.brokercast.app.size;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;
import org.brokercast.model.Units;
import org.brokercast.model.lifecycle.FleetTraffic;
import org.brokercast.model.workload.Profile;
import org.brokercast.smc.forecast.SizeFigure;
import org.brokercast.smc.forecast.Sizing;

/** What would break as a fleet grows, the nearest limit first, and what would break it at its present size. */
record SizeLimits(SizedFleet fleet) {
    /** A core that is less full than this at its limit was not what ran out. */
    private static final double FULL_SHARE = 0.5;

    private static final double USUAL_QUEUE = 1000;
    private static final int USUAL_OPEN_FILES = 1024;

    List<String> sentences() {
        Sizing sizing = fleet.sizing();
        FleetTraffic traffic = fleet.traffic();
        List<String> sentences = new ArrayList<>();
        double perCore = sizing.clientsPerCore().value();
        Optional<Double> memoryFull = clientsThatFillMemory(traffic);
        memoryFull
                .map(clients -> "The memory limit of "
                        + Amounts.bytes(Objects.requireNonNull(fleet.broker().memoryLimitBytes()))
                        + " is reached at about " + Amounts.count(clients) + " clients.")
                .ifPresent(sentences::add);
        sentences.add(memoryFull.filter(clients -> clients < perCore).isPresent() ? 1 : 0, cpu(sizing));
        busiestSubscriber(
                        (group, perSecond) -> "Each client of '" + group + "' gets " + Amounts.count(perSecond)
                                + " messages a second over one connection, which more cores do not speed up. Brokers commonly queue 1,000 messages for a client and drop the rest. This client's queue is that full if it stops reading for "
                                + Amounts.seconds(USUAL_QUEUE / perSecond)
                                + ". Raise that limit (Mosquitto: max_queued_messages), or spread the load over a shared subscription with more members.")
                .ifPresent(sentences::add);
        Double reconnect = sizing.reconnectSeconds();
        if (reconnect != null && reconnect >= 1) {
            sentences.add("If all clients reconnect at once, that alone fills a core for about "
                    + Amounts.seconds(reconnect) + ".");
        }
        if (fleet.question().clients() > USUAL_OPEN_FILES) {
            sentences.add("Each connection takes an open file, so raise the broker's limit (ulimit -n) above "
                    + Units.grouped(fleet.question().clients()) + ".");
        }
        return sentences;
    }

    private String cpu(Sizing sizing) {
        if (sizing.clientsPerCore().value() == 0) {
            return "Single messages take too long, however few clients there are.";
        }
        String clients = "about " + Amounts.count(sizing.clientsPerCore().value()) + " clients";
        Double busy = sizing.busyShare();
        if (sizing.clientsPerCore().value() >= Profile.MAX_LOAD_CLIENTS) {
            return "One core is not full even at " + clients + ".";
        }
        if (busy != null && busy < FULL_SHARE) {
            return Units.format(
                    "Latency breaks before the CPU is full. At %s, messages wait too long for each other, although their work fills only %.0f %% of a core.",
                    clients, 100 * busy);
        }
        return Boolean.TRUE.equals(sizing.singleThreaded())
                ? "The broker's one thread is full at " + clients
                        + ". Past that, messages queue up, and are then dropped."
                : "The CPU runs out, at " + clients
                        + " for the first core. Past that, messages queue up, and are then dropped.";
    }

    private Optional<Double> clientsThatFillMemory(FleetTraffic traffic) {
        Long limit = fleet.broker().memoryLimitBytes();
        SizeFigure needed = fleet.sizing().memoryBytes();
        return fleet.memory().map(memory -> {
            double base = fleet.memoryParts(memory).get(0).bytes();
            return limit == null || needed == null || needed.value() <= base
                    ? null
                    : Math.max(0, traffic.roster().clients() * (limit - base) / (needed.value() - base));
        });
    }

    /** What the cores and the memory do not show: a subscriber that cannot pause without losing messages. */
    Optional<String> caveat() {
        return busiestSubscriber((group, perSecond) -> "Beware that each client of '" + group + "' gets "
                + Amounts.count(perSecond) + " messages a second, and loses some if it stops reading for "
                + Amounts.seconds(USUAL_QUEUE / perSecond)
                + ". Raising the broker's queue limit prevents that, but takes more memory.");
    }

    private Optional<String> busiestSubscriber(BiFunction<String, Double, String> sentence) {
        FleetTraffic traffic = fleet.traffic();
        IntToDoubleFunction each = place ->
                traffic.receivedPerSecond(place) / traffic.groups().get(place).clients();
        return IntStream.range(0, traffic.groups().size())
                .boxed()
                .max(Comparator.comparingDouble(each::applyAsDouble))
                .filter(place -> each.applyAsDouble(place) > USUAL_QUEUE)
                .map(place -> sentence.apply(traffic.groups().get(place).group().name(), each.applyAsDouble(place)));
    }
}
