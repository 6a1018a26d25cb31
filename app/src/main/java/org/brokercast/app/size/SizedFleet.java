package org.brokercast.app.size;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import org.brokercast.app.render.PlainAnswer;
import org.brokercast.model.lifecycle.FleetTraffic;
import org.brokercast.model.lifecycle.Peak;
import org.brokercast.model.lifecycle.Scope;
import org.brokercast.model.recording.BrokerInfo;
import org.brokercast.model.recording.MemoryCosts;
import org.brokercast.model.recording.SizeQuestion;
import org.brokercast.model.requirement.Requirement;
import org.brokercast.model.session.Operation;
import org.brokercast.model.workload.Profile;
import org.brokercast.model.workload.Roster;
import org.brokercast.smc.forecast.Forecaster;
import org.brokercast.smc.forecast.OtherMachine;
import org.brokercast.smc.forecast.SizeFigure;
import org.brokercast.smc.forecast.Sizing;
import org.brokercast.smc.queue.FleetCosts;

/**
 * A question to {@code size}, with the figures that answer it.
 *
 * @param memory absent where the model knows nothing of memory
 * @param machine present where the answer is not for the machine that measured the broker
 */
record SizedFleet(
        BrokerInfo broker,
        boolean tls,
        Optional<MemoryCosts> memory,
        Optional<OtherMachine> machine,
        Profile profile,
        SizeQuestion question,
        Sizing sizing) {

    static SizedFleet of(
            Forecaster forecaster,
            Optional<OtherMachine> machine,
            Profile profile,
            SizeQuestion question,
            Sizing sizing) {
        BrokerInfo broker = forecaster.stored().origin().setup().broker();
        boolean tls = forecaster
                .fleetCosts()
                .map(FleetCosts::tls)
                .orElseGet(() -> broker.network().startsWith("mqtts"));
        return new SizedFleet(broker, tls, forecaster.memory(), machine, profile, question, sizing);
    }

    /** At the highest rates of the profile's stages. */
    FleetTraffic traffic() {
        return new FleetTraffic(Roster.ofLoad(Peak.highest(profile).lasting(profile), question.clients()));
    }

    List<MemoryCosts.Part> memoryParts(MemoryCosts memory) {
        return memory.parts(profile, question.clients(), question.withinMs());
    }

    /** Whether the fleet needs more than the one core that the broker can use. */
    boolean outgrowsOneBroker() {
        return Boolean.TRUE.equals(sizing.singleThreaded())
                && sizing.cores() != null
                && sizing.cores().value() > 1;
    }

    /** The command that tries the answer on the real broker. Where one broker is too little, it finds what one carries. */
    String confirmation() {
        List<String> words = new ArrayList<>(List.of("brokercast", "load"));
        words.addAll(question.loadOptions());
        SizeFigure cores = sizing.cores();
        if (cores == null || outgrowsOneBroker()) {
            // A search sets the load itself, and so takes no stages.
            words.addAll(profile.stages().isEmpty() ? List.of("--find-max", "clients") : List.of());
            words.addAll(List.of(
                    "--clients",
                    Long.toString(Math.max(
                            profile.leastClients(),
                            Math.round(sizing.clientsPerCore().low())))));
        } else {
            words.addAll(List.of(
                    "--clients",
                    Integer.toString(question.clients()),
                    "--cpu",
                    Long.toString(Math.round(100 * providedCores(cores))),
                    "--fixed-quota"));
        }
        // A load times no whole sessions, so their connects stand in for them.
        Scope timed =
                new Scope(null, Objects.requireNonNullElse(question.scope().operation(), Operation.CONNECT));
        words.addAll(List.of(
                "--require",
                Requirement.Percentile.of(timed, question.probability(), question.withinMs())
                        .text()));
        return words.stream().map(PlainAnswer::word).collect(Collectors.joining(" "));
    }

    /** The top of the range, rounded up to a whole percent, which is what to give the broker. */
    double providedCores(SizeFigure cores) {
        double top = Math.ceil(100 * cores.high()) / 100;
        return Boolean.TRUE.equals(sizing.singleThreaded()) ? Math.min(1, top) : top;
    }
}
