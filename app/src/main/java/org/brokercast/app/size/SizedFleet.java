package org.brokercast.app.size;

import java.util.List;
import java.util.Optional;
import org.brokercast.model.lifecycle.FleetTraffic;
import org.brokercast.model.lifecycle.Peak;
import org.brokercast.model.recording.BrokerInfo;
import org.brokercast.model.recording.MemoryCosts;
import org.brokercast.model.recording.SizeQuestion;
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

    /** What to provide; nothing where no size meets the requirement. */
    Optional<Purchase> purchase() {
        return Optional.ofNullable(sizing.cores()).map(cores -> Purchase.of(this, cores));
    }

    /** The top of the range, rounded up to a whole percent, which is what to give the broker. */
    double providedCores(SizeFigure cores) {
        double top = Math.ceil(100 * cores.high()) / 100;
        return Boolean.TRUE.equals(sizing.singleThreaded()) ? Math.min(1, top) : top;
    }
}
