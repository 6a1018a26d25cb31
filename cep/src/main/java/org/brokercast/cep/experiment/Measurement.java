package org.brokercast.cep.experiment;

import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.brokercast.cep.predict.Demand;
import org.brokercast.cep.predict.NodeModel;
import org.brokercast.cep.scenario.Operator;
import org.brokercast.model.InputException;
import org.jspecify.annotations.Nullable;

/**
 * One run of one configuration.
 *
 * @param nodeCpuPercent of the first operator's node, where it runs on this machine
 * @param sinks the complex events that each received, in the settling time too
 * @param disturbed whether another run had been seen on the machine
 */
public record Measurement(
        String format,
        int version,
        double seconds,
        @Nullable Double nodeCpuPercent,
        List<Observed> operators,
        Map<String, Long> sinks,
        Boolean disturbed) {
    static final String FORMAT = "brokercast-cep-measurement";
    static final int VERSION = 1;

    public Measurement {
        operators = List.copyOf(operators);
        sinks = new TreeMap<>(sinks);
        disturbed = Objects.requireNonNullElse(disturbed, false);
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
