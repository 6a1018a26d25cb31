package org.brokercast.bench.check;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.brokercast.bench.client.Limits;

/**
 * What a broker lets a scenario do in one protocol.
 *
 * @param dollar whether clients may use topics that begin with $
 */
record Abilities(Limits limits, boolean dollar) {
    /** Room in a packet for its header, and for a topic with the longest prefix. */
    private static final int PACKET_OVERHEAD_BYTES = 1200;

    /** The scenario without what the broker lacks. */
    Scenario fit(Scenario scenario) {
        return scenario.with(
                scenario.steps().stream().flatMap(step -> fit(step).stream()).toList());
    }

    private Optional<Step> fit(Step step) {
        boolean barred = step.name()
                .filter(name -> (name.startsWith("$") && !dollar) || (Names.wild(name) && !limits.wildcards()))
                .isPresent();
        if (step instanceof Step.Connect connect) {
            Step.Will will = connect.will();
            return Optional.of(connect.leaving(
                    will == null || barred
                            ? null
                            : new Step.Will(
                                    will.topic(),
                                    Math.min(will.qos(), limits.maximumQos()),
                                    will.retain() && limits.retains())));
        }
        if (step instanceof Step.Publish publish && !barred) {
            int room = Math.max(Step.Publish.USUAL_BYTES, limits.maximumPacketBytes() - PACKET_OVERHEAD_BYTES);
            return Optional.of(publish.flagged(
                            Math.min(publish.qos(), limits.maximumQos()),
                            publish.retain() && limits.retains(),
                            publish.resend())
                    .sized(publish.count(), Math.min(publish.bytes(), room)));
        }
        return barred ? Optional.empty() : Optional.of(step);
    }

    /** For the user. */
    List<String> lacks() {
        List<String> lacks = new ArrayList<>();
        Map.of(
                        "topics that begin with $",
                        dollar,
                        "wildcards",
                        limits.wildcards(),
                        "retained messages",
                        limits.retains(),
                        "QoS above " + limits.maximumQos(),
                        limits.maximumQos() >= 2)
                .forEach((feature, has) -> {
                    if (!has) {
                        lacks.add(feature);
                    }
                });
        return lacks.stream().sorted().toList();
    }
}
