package org.brokercast.app.campaign;

import java.math.BigDecimal;
import java.time.Duration;
import org.brokercast.bench.load.LoadRequirement;
import org.brokercast.model.InputException;
import org.brokercast.model.Units;
import org.brokercast.model.requirement.LoadLatency;
import org.brokercast.model.session.Operation;

/** A requirement such as {@code p99<100ms}, for a command or a campaign that asks what share of one operation is within a time. */
public record LatencyRule(Operation operation, double probability, Duration within) {
    public static LatencyRule parse(String text) {
        if (!(LoadRequirement.parse(text) instanceof LoadRequirement.Percentile rule)
                || rule.percentile() == 100
                || rule.kind() == LoadLatency.ACKNOWLEDGEMENT) {
            throw new InputException(
                    "Only 'load' takes '" + text
                            + "'. Here a requirement is a percentile of the publishes or the connects, such as 'p99<100ms' or 'connect.p95<1s'.");
        }
        return new LatencyRule(
                rule.kind() == LoadLatency.CONNECT ? Operation.CONNECT : Operation.PUBLISH,
                BigDecimal.valueOf(rule.percentile()).movePointLeft(2).doubleValue(),
                Units.ofMs(rule.limitMs()));
    }
}
