package org.brokercast.bench.check;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.UnaryOperator;
import org.brokercast.bench.client.Protocol;
import org.jspecify.annotations.Nullable;

/** What several clients do on one broker, one step after another. */
public final class Scenario {
    private final Protocol protocol;
    private final List<ScenarioStep> steps;

    /** Leaves out or changes the steps that cannot be played or judged as they stand. */
    Scenario(Protocol protocol, List<ScenarioStep> wanted) {
        this.protocol = protocol;
        List<ScenarioStep> kept = new ArrayList<>();
        Set<String> connected = new HashSet<>();
        // An empty message carries no number, so only its topic tells which one it is.
        Set<String> emptied = new HashSet<>();
        for (ScenarioStep step : wanted) {
            if (step instanceof ScenarioStep.Connect connect) {
                connected.add(step.client());
                boolean clean = protocol == Protocol.V5 ? connect.clean() : !connect.keep();
                kept.add(new ScenarioStep.Connect(step.client(), clean, connect.keep(), connect.will()));
            } else if (connected.contains(step.client()) && step instanceof ScenarioStep.Publish publish) {
                if (publish.bytes() > 0 || emptied.add(publish.topic())) {
                    kept.add(publish.flagged(
                            publish.qos(), publish.retain(), publish.resend() && protocol == Protocol.V311));
                }
            } else if (connected.contains(step.client())) {
                kept.add(step);
                if (step.endsConnection()) {
                    connected.remove(step.client());
                }
            }
        }
        this.steps = List.copyOf(kept);
    }

    Protocol protocol() {
        return protocol;
    }

    List<ScenarioStep> steps() {
        return steps;
    }

    Scenario with(List<ScenarioStep> others) {
        return new Scenario(protocol, others);
    }

    Scenario map(UnaryOperator<ScenarioStep> change) {
        return with(steps.stream().map(change).toList());
    }

    /** The same steps with other topics and filters. */
    Scenario renamed(UnaryOperator<String> rename) {
        return map(step -> step.with(step.client(), rename));
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Scenario that && protocol == that.protocol && steps.equals(that.steps);
    }

    @Override
    public int hashCode() {
        return Objects.hash(protocol, steps);
    }

    @Override
    public String toString() {
        return "MQTT " + protocol + "\n" + String.join("\n", new Transcript(this).lines(steps.size()));
    }
}
