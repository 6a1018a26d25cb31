package org.brokercast.app.option;

import java.nio.file.Path;
import java.util.List;
import org.brokercast.model.InputException;
import org.brokercast.model.cost.ModelKind;
import org.brokercast.model.workload.Payload;
import org.brokercast.model.workload.Profile;
import org.brokercast.model.workload.Roster;
import org.brokercast.model.workload.Think;
import org.brokercast.smc.forecast.Forecaster;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** How clients behave. */
public final class ProfileOptions {
    @Option(
            names = "--profile",
            paramLabel = "FILE",
            description = "A profile in YAML, or a built-in one such as thesis, fan-out, reconnect-storm or telemetry.")
    @Nullable
    public String name;

    @Option(
            names = "--think",
            paramLabel = "RANGE",
            description =
                    "The pause before each operation, such as 0..500ms. Overrides the profile's think times and rates.")
    @Nullable
    public Think think;

    @Option(
            names = "--payload",
            paramLabel = "BYTES",
            description = "Such as 256 or 100..500. Overrides the profile's payload sizes.")
    @Nullable
    String payload;

    @Option(names = "--qos", paramLabel = "0|1|2", description = "Overrides the QoS of all the profile's groups.")
    @Nullable
    Integer qos;

    /** Whether an option changes the profile. */
    public boolean overrides() {
        return think != null || changesMessages();
    }

    /** Whether {@code --payload} or {@code --qos} was given. */
    public boolean changesMessages() {
        return payload != null || qos != null;
    }

    /** For a fleet of any size, whose sessions are to be recorded. */
    public Profile orElse(Profile fallback) {
        return simulatedOrElse(fallback).withSessions();
    }

    /** The same for one that is only sized or simulated, and so may have streams. */
    public Profile simulatedOrElse(Profile fallback) {
        return given(fallback).scalable();
    }

    private Profile given(Profile fallback) {
        return changed(
                name == null
                        ? fallback
                        : Profile.namedForLoad(name, Path.of("")).sending());
    }

    /** For fleets of these sizes alone, which the profile may suit without saying how it grows. */
    public Profile orElse(Profile fallback, List<Integer> clients) {
        return simulatedOrElse(fallback, clients).withSessions();
    }

    public Profile simulatedOrElse(Profile fallback, List<Integer> clients) {
        Profile profile = given(fallback);
        clients.forEach(count -> Roster.ofLoad(profile, count));
        return profile;
    }

    /** Refuses an override that would change nothing in a model's answer. */
    public void requireKnownTo(Forecaster forecaster) {
        boolean queue = forecaster.stored().kind() == ModelKind.QUEUE;
        String remedy = ". Record with a profile that has it, or ask a model that 'size' made.";
        InputException.require(
                payload == null || !queue || forecaster.fleetCosts().isPresent(),
                "--payload has no effect on a queue model that 'train' made, which does not know what a payload's size costs"
                        + remedy);
        InputException.require(
                qos == null || queue,
                "--qos has no effect on a " + forecaster.stored().kind()
                        + " model, which does not know what a QoS costs" + remedy);
    }

    private Profile changed(Profile given) {
        Profile profile = payload == null ? given : given.withPayload(Payload.parse(payload));
        profile = qos == null ? profile : profile.withQos(qos);
        return think == null ? profile : profile.withThink(think);
    }
}
