package org.brokercast.check;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.brokercast.check.ScenarioStep.Deed;
import org.brokercast.engine.mqtt.Protocol;

/** Leaves out or changes the steps of a scenario that cannot be played or judged as they stand. */
final class PlayableSteps {
    private final Protocol protocol;
    private final List<ScenarioStep> kept = new ArrayList<>();
    private final Map<String, ScenarioStep.Connect> connected = new HashMap<>();
    private final Set<String> known = new HashSet<>();
    private final Set<String> stalled = new HashSet<>();

    /** The clients that have set a topic alias on their present connection. */
    private final Set<String> aliasing = new HashSet<>();

    /** An empty message carries no number, so only its topic tells which one it is. */
    private final Set<String> emptied = new HashSet<>();

    private String bursting = "";
    private boolean restarted;

    private PlayableSteps(Protocol protocol) {
        this.protocol = protocol;
    }

    static List<ScenarioStep> of(Protocol protocol, List<ScenarioStep> wanted) {
        PlayableSteps steps = new PlayableSteps(protocol);
        wanted.forEach(step -> steps.playable(step).map(steps::withItsOptions).ifPresent(steps::keep));
        return List.copyOf(steps.kept);
    }

    private Optional<ScenarioStep> playable(ScenarioStep step) {
        ScenarioStep.Connect connection = connected.get(step.client());
        if (step instanceof ScenarioStep.Connect connect) {
            return Optional.of(
                    connect.starting(protocol == Protocol.V5 ? connect.clean() : !connect.keep(), connect.keep()));
        } else if (step instanceof ScenarioStep.Offend offend) {
            return Optional.of(step)
                    .filter(any -> offend.offence().existsIn(protocol)
                            && (offend.offence() != Offence.STALE_ALIAS || !aliasing.contains(step.client()))
                            && (connection != null || offend.offence().opensConnection()));
        } else if (step instanceof ScenarioStep.Wait || step.is(Deed.BURST) || step.is(Deed.RESTART)) {
            return Optional.of(step).filter(any -> !restarted || !step.is(Deed.RESTART));
        } else if (connection == null) {
            return Optional.empty();
        } else if (step instanceof ScenarioStep.Publish publish) {
            // The standard does not say which message of a burst is the last, and so the one that is retained.
            boolean alone = !bursting.equals(step.client());
            return publish.bytes() > 0 || emptied.add(publish.topic())
                    ? Optional.of(publish.flagged(
                            publish.qos(),
                            publish.retain() && alone,
                            publish.resend() && alone && protocol == Protocol.V311))
                    : Optional.empty();
        } else if (step.is(Deed.FALL_SILENT) && !connection.options().has(Option.KEEP_ALIVE)) {
            return Optional.of(new ScenarioStep.Act(step.client(), Deed.DROP));
        } else if (step.is(Deed.CATCH_UP) || step.is(Deed.REJECT)) {
            return Optional.of(protocol == Protocol.V5 ? step : new ScenarioStep.Act(step.client(), Deed.CATCH_UP))
                    .filter(any -> stalled.contains(step.client()));
        }
        return Optional.of(step);
    }

    private ScenarioStep withItsOptions(ScenarioStep step) {
        ScenarioStep.Connect connection = connected.get(step.client());
        return step.with(step.options()
                .keeping(option -> option.existsIn(protocol)
                        && option.suits(step)
                        && (option != Option.NO_CLIENT_ID || !known.contains(step.client()))
                        && (option != Option.NEW_EXPIRY || (connection != null && connection.keep()))));
    }

    private void keep(ScenarioStep step) {
        String client = step.client();
        kept.add(step);
        if (step.is(Deed.BURST)) {
            bursting = client;
        } else if (!client.equals(bursting) || step instanceof ScenarioStep.Act) {
            bursting = "";
        }
        if (step instanceof ScenarioStep.Connect connect) {
            connected.put(client, connect);
            known.add(client);
            aliasing.remove(client);
            stalled.remove(client);
        } else if (step.endsConnection()) {
            connected.remove(client);
        } else if (step.is(Deed.RESTART)) {
            restarted = true;
            connected.clear();
        } else if (step.options().has(Option.TOPIC_ALIAS)) {
            aliasing.add(client);
        } else if (step.is(Deed.STALL)) {
            stalled.add(client);
        } else if (step.is(Deed.CATCH_UP) || step.is(Deed.REJECT)) {
            stalled.remove(client);
        }
    }
}
