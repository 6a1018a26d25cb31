package org.brokercast.bench.load;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import java.nio.ByteBuffer;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.brokercast.engine.mqtt.Protocol;
import org.brokercast.model.requirement.LoadLatency;
import org.brokercast.model.requirement.Requirement;
import org.brokercast.model.workload.MessageStream;

/** Holds the figures and verdicts of each stream of a simulated load against the {@link Truth}. */
final class StreamProof {
    private StreamProof() {}

    private static List<Truth.Offer> offers(Truth truth, String stream) {
        return truth.offers().stream()
                .filter(offer -> offer.message().stream().equals(stream))
                .toList();
    }

    static void countsAreTrue(SimulatedLoad load, LoadResult result) {
        Truth truth = load.truth;
        result.streams().forEach((name, stream) -> {
            List<Truth.Offer> offers = offers(truth, name);
            LoadResult.MessageCounts counts = stream.messages();
            assertThat(counts.sent())
                    .as("sent of " + name)
                    .isEqualTo(truth.sent().stream()
                            .filter(message -> message.stream().equals(name))
                            .count());
            long arrived = offers.stream().filter(Truth.Offer::arrived).count();
            assertThat(counts.delivered() + counts.late())
                    .as("arrived of " + name)
                    .isBetween(arrived, arrived + truth.retainedRead);
            if (!truth.subscriberLeft) {
                assertThat(counts.lost() + counts.unsettled())
                        .as("lost of " + name)
                        .isEqualTo(offers.stream()
                                .filter(offer -> offer.message().accepted() && !offer.arrived())
                                .count());
            }
        });
        PartResult ask = result.streams().get("ask");
        if (ask != null) {
            long answered = offers(truth, "answer").stream()
                    .filter(Truth.Offer::arrived)
                    .count();
            assertThat(ask.roundTrip().count()).as("round trips").isEqualTo(answered);
            assertThat(ask.unanswered()).as("unanswered").isEqualTo(asked(load) - answered);
            if (load.protocol == Protocol.V5 && answered > 0) {
                assertThat(ask.roundTrip().maxMs())
                        .isCloseTo(Collections.max(roundTripsMs(truth)), withinPercentage(0.3));
            }
        }
    }

    /** Two clients answer, each for itself or as one shared group. */
    private static long asked(SimulatedLoad load) {
        return load.truth.sent().stream()
                        .filter(message -> message.stream().equals("ask"))
                        .count()
                * (load.profile.groups().get(1).sharedAs().isEmpty() ? 2 : 1);
    }

    /** Only the correlation data of MQTT 5 shows an onlooker which request an answer is for. */
    private static List<Double> roundTripsMs(Truth truth) {
        Map<ByteBuffer, Double> askedMs = truth.sent().stream()
                .filter(message -> message.stream().equals("ask"))
                .collect(Collectors.toMap(Truth.Message::correlation, message -> message.plannedMs));
        return offers(truth, "answer").stream()
                .filter(Truth.Offer::arrived)
                .map(offer -> offer.message().plannedMs
                        + offer.latencyMs()
                        - askedMs.get(offer.message().correlation()))
                .toList();
    }

    /** For a requirement that was found to hold. Returns whether it is about all streams together too. */
    static boolean reallyHolds(Requirement requirement, SimulatedLoad load) {
        if (requirement instanceof Requirement.Amount amount && amount.name() != null) {
            assertThat(offers(load.truth, amount.name())).noneMatch(load.truth::owedAndWithheld);
            return false;
        }
        if (!(requirement instanceof Requirement.Percentile rule)) {
            return true;
        }
        LoadLatency kind = rule.kindIn(load.profile);
        if (kind == LoadLatency.ROUND_TRIP) {
            long quick = load.protocol == Protocol.V5
                    ? roundTripsMs(load.truth).stream()
                            .filter(ms -> ms <= 1.002 * rule.limitMs())
                            .count()
                    : offers(load.truth, "answer").stream()
                            .filter(Truth.Offer::arrived)
                            .count();
            assertThat(asked(load) - quick).as(rule.text()).isLessThanOrEqualTo(rule.mayBeSlow(asked(load)));
            return false;
        }
        // A message for a dropped subscriber may wait for as long as the load keeps that away.
        double limitMs = 1.002 * rule.limitMs() + 300 * load.drops();
        for (MessageStream stream : rule.scope().among(load.profile.streams(), load.profile)) {
            List<Truth.Offer> offers = kind == LoadLatency.DELIVERY ? offers(load.truth, stream.name()) : List.of();
            long slow = offers.stream()
                    .filter(offer -> offer.arrived() ? offer.latencyMs() > limitMs : load.truth.owedAndWithheld(offer))
                    .count();
            assertThat(slow)
                    .as("%s of %s", rule.text(), stream.name())
                    .isLessThanOrEqualTo(rule.mayBeSlow(Math.max(offers.size(), rule.samplesNeeded())));
        }
        return rule.group() == null;
    }
}
