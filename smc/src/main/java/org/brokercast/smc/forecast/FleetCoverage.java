package org.brokercast.smc.forecast;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.brokercast.model.Progress;
import org.brokercast.model.Setting;
import org.brokercast.model.Units;
import org.brokercast.model.lifecycle.FleetTraffic;
import org.brokercast.model.session.Operation;
import org.brokercast.model.workload.Profile;
import org.brokercast.model.workload.Roster;
import org.brokercast.smc.queue.FleetCosts;
import org.brokercast.smc.queue.Work;

/** Compares a question with what {@code size} recorded. */
record FleetCoverage(Forecaster forecaster, FleetCosts costs) {
    /** Below this, a latency is mostly waking and transit, which are measured for one load alone. */
    private static final double ROUGH_BELOW_MS = 2;

    static void warnOfShort(double withinMs, Progress progress) {
        if (withinMs < ROUGH_BELOW_MS) {
            progress.warn("A model that 'size' made knows latencies below " + Units.plain(ROUGH_BELOW_MS)
                    + " ms only roughly, so the range may be too narrow. Confirm the answer with 'load'.");
        }
    }

    List<String> warnings(int clients, Profile profile, boolean drops) {
        List<String> warnings = new ArrayList<>();
        if (forecaster
                        .cap()
                        .equals(forecaster.stored().origin().setup().broker().cap())
                && forecaster.cap().limits()) {
            warnings.add("This is for the cap that the model was recorded under, " + forecaster.cap()
                    + " % of a core. For a whole core, add " + Setting.CPU.at("100") + ".");
        }
        if (forecaster.cap().percent() > 100) {
            warnings.add(
                    costs.singleThreaded().orElse(true)
                            ? "The broker was not seen to use more than one core, so the forecast is for one."
                            : "Past one core this is an extrapolation, which assumes that the work spreads evenly over the cores.");
        }
        if (clients > costs.recorded().clients()) {
            warnings.add("The recording had " + costs.recorded().clients()
                    + " clients, so the answer for more is an extrapolation. 'size' names what it assumes.");
        }
        unmeasured(new FleetTraffic(Roster.ofFleet(profile, clients)), drops).ifPresent(warnings::add);
        return warnings;
    }

    Optional<String> unmeasured(FleetTraffic traffic, boolean drops) {
        Work work = Work.perSecond(traffic, costs.tls())
                .operations(traffic.roster().profile().main(), Operation.CONNECT, drops ? 1 : 0);
        List<String> names = work.counts().keySet().stream()
                .filter(costs.assumed()::contains)
                .map(cost -> cost.toString().replace('_', ' '))
                .toList();
        return names.isEmpty()
                ? Optional.empty()
                : Optional.of(
                        "These costs were not measured, and are guessed from the others: " + String.join(", ", names)
                                + ". Run 'size' with this profile, or with a larger " + Setting.BUDGET + ".");
    }

    /** About how many clients leave the broker no time to spare. */
    int saturating(Profile profile) {
        double cores = forecaster.cap().limits() ? forecaster.cap().percent() / 100 : 1;
        return Sizer.saturating(forecaster.queue().orElseThrow(), profile, cores);
    }
}
