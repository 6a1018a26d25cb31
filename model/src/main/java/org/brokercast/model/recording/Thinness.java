package org.brokercast.model.recording;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.brokercast.model.Units;

/** Tells when a recording holds too little to learn from. */
public final class Thinness {
    /** With fewer, the slowest one in a hundred is known from under ten operations. */
    public static final int LEAST_OPERATIONS = 1000;

    private static final int LEAST_DELIVERIES = 30;

    /** Above this share of its cap, a broker's own timers are much of what is measured. */
    public static final double MUCH_IDLE_SHARE = 0.25;

    private Thinness() {}

    public static List<String> warnings(List<Observation> observations, BrokerInfo broker) {
        long operations = observations.stream()
                .mapToLong(seen -> seen.score().latencies().answered().count())
                .sum();
        long deliveries = observations.stream()
                .mapToLong(seen -> seen.result().messages().due())
                .sum();
        List<String> warnings = new ArrayList<>();
        if (operations < LEAST_OPERATIONS) {
            warnings.add("The recording is too thin to learn from: the broker answered "
                    + Units.counted(operations, "operation") + " that count, and a model needs " + LEAST_OPERATIONS
                    + " or more. Record for longer" + (broker.cap().limits() ? ", or under a larger cap." : "."));
        }
        if (deliveries < LEAST_DELIVERIES && observations.stream().anyMatch(Thinness::couldDeliver)) {
            warnings.add(
                    "Only " + deliveries
                            + " of the recorded messages had a subscriber, so a model cannot tell what a delivery costs. Record for longer, or with fewer topics in the profile.");
        }
        idleWarning(broker).ifPresent(warnings::add);
        return warnings;
    }

    /** Where a broker's own timers use much of its cap, whatever is measured under it. */
    public static Optional<String> idleWarning(BrokerInfo broker) {
        return broker.idleShare()
                .filter(share -> share > MUCH_IDLE_SHARE)
                .flatMap(share -> broker.idlePhrase())
                .map(idle -> "The cap is small for this broker. " + idle
                        + " The figures then say more about its timers than about its clients, so use a larger cap.");
    }

    private static boolean couldDeliver(Observation seen) {
        return seen.result().traffic() != null
                && seen.of().profile().groups().stream()
                        .anyMatch(group ->
                                group.weights().publish() > 0 && group.weights().subscribe() > 0);
    }
}
