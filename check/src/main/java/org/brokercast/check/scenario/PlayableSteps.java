package org.brokercast.check.scenario;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.brokercast.check.scenario.ScenarioStep.Connect;
import org.brokercast.check.scenario.ScenarioStep.Deed;
import org.brokercast.check.standard.Offence;
import org.brokercast.engine.mqtt.Protocol;
import org.jspecify.annotations.Nullable;

/** Leaves out or changes the steps of a scenario that cannot be played or judged as they stand. */
final class PlayableSteps {
    private final Protocol protocol;
    private final List<ScenarioStep> kept = new ArrayList<>();
    private final Map<String, Connect> connected = new HashMap<>();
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
        wanted.forEach(step -> Optional.ofNullable(steps.playable(step))
                .map(steps::withItsOptions)
                .ifPresent(steps::keep));
        return List.copyOf(steps.kept);
    }

    private @Nullable ScenarioStep playable(ScenarioStep step) {
        Connect connection = connected.get(step.client());
        if (step instanceof Connect connect) {
            return connect.starting(protocol == Protocol.V5 ? connect.clean() : !connect.keep(), connect.keep());
        } else if (step instanceof ScenarioStep.Offend offend) {
            boolean forbidden = offend.offence().existsIn(protocol)
                    && (offend.offence() != Offence.STALE_ALIAS || !aliasing.contains(step.client()));
            return forbidden
                            && (connection != null || offend.offence().opening().isPresent())
                    ? step
                    : null;
        } else if (step instanceof ScenarioStep.Wait || step.is(Deed.BURST) || step.is(Deed.RESTART)) {
            return restarted && step.is(Deed.RESTART) ? null : step;
        } else if (connection == null) {
            return null;
        } else if (step instanceof ScenarioStep.Publish publish) {
            // The standard does not say which message of a burst is the last, and so the one that is retained.
            boolean alone = !bursting.equals(step.client());
            boolean resend = publish.resend() && alone && protocol == Protocol.V311;
            return publish.bytes() > 0 || emptied.add(publish.topic())
                    ? publish.flagged(publish.qos(), publish.retain() && alone, resend)
                    : null;
        } else if (step.is(Deed.FALL_SILENT) && !connection.options().has(Option.KEEP_ALIVE)) {
            return Deed.DROP.by(step.client());
        } else if (step.is(Deed.CATCH_UP) || step.is(Deed.REJECT)) {
            return !stalled.contains(step.client())
                    ? null
                    : protocol == Protocol.V5 ? step : Deed.CATCH_UP.by(step.client());
        }
        return step;
    }

    private ScenarioStep withItsOptions(ScenarioStep step) {
        Connect connection = connected.get(step.client());
        return step.keeping(option -> option.existsIn(protocol)
                && option.suits(step)
                && (option != Option.NO_CLIENT_ID || !known.contains(step.client()))
                && (option != Option.NEW_EXPIRY || (connection != null && connection.keep())));
    }

    private void keep(ScenarioStep step) {
        String client = step.client();
        kept.add(step);
        if (step.is(Deed.BURST)) {
            bursting = client;
        } else if (!client.equals(bursting) || step instanceof ScenarioStep.Act) {
            bursting = "";
        }
        if (step instanceof Connect connect) {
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
