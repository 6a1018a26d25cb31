package org.brokercast.cep.experiment;

import com.fasterxml.jackson.annotation.JsonInclude;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.brokercast.cep.predict.Demand;
import org.brokercast.cep.predict.NodeModel;
import org.brokercast.cep.scenario.Operator;
import org.brokercast.model.InputException;
import org.brokercast.model.recording.SpeedControl;
import org.jspecify.annotations.Nullable;

/**
 * One run of one configuration.
 *
 * @param nodeCpuPercent of the first operator's node, where it runs on this machine
 * @param sinks the complex events that each received, in the settling time too
 * @param disturbed whether another run had been seen on the machine
 * @param stalled whether events were held up on their way to a node
 * @param speed of the nodes' caps; absent where it was not stored, and the quotas were fixed
 */
public record Measurement(
        String format,
        int version,
        double seconds,
        @Nullable Double nodeCpuPercent,
        List<Observed> operators,
        Map<String, Long> sinks,
        Boolean disturbed,
        @JsonInclude(JsonInclude.Include.NON_DEFAULT) Boolean stalled,
        @JsonInclude(JsonInclude.Include.NON_NULL) @Nullable SpeedControl speed) {
    static final String FORMAT = "brokercast-cep-measurement";
    static final int VERSION = 1;

    public Measurement {
        operators = List.copyOf(operators);
        sinks = new TreeMap<>(sinks);
        disturbed = Objects.requireNonNullElse(disturbed, false);
        stalled = Objects.requireNonNullElse(stalled, false);
    }

    /** Whether the way to a node failed in it, so that its times are not the node's own. */
    boolean cutOff() {
        return stalled || operators.stream().anyMatch(seen -> seen.lost() > 0);
    }

    public Observed of(Operator operator) {
        return operators.stream()
                .filter(observed -> observed.name().equals(operator.name()))
                .findFirst()
                .orElseThrow(() -> new InputException("A stored configuration lacks operator " + operator.name()
                        + ". Remove it, and run the experiment again."));
    }

    NodeModel.Example example(List<Operator> onNode) {
        return new NodeModel.Example(
                onNode.stream()
                        .map(operator ->
                                new Demand(operator.patterns(), of(operator).rates()))
                        .toList(),
                onNode.stream()
                        .map(this::of)
                        .map(seen -> new NodeModel.Times(seen.processingMs(), seen.latencyMs(), seen.p95Ms()))
                        .toList());
    }
}
