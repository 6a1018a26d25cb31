package org.brokercast.app;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.Callable;
import org.brokercast.model.Units;
import org.brokercast.model.session.Profile;
import org.brokercast.smc.forecast.Capacity;
import org.brokercast.smc.forecast.Forecaster;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "capacity",
        description = "Finds the most clients that meet a requirement.",
        footer = "  brokercast capacity model.json --within 50ms --probability 0.95")
final class CapacityCommand implements Callable<Integer> {
    private final Console console;

    @Mixin
    ModelOptions model;

    @Option(names = "--within", required = true, paramLabel = "TIME", description = "The threshold.")
    Duration within;

    @Option(
            names = "--probability",
            paramLabel = "P",
            description = "The share of sessions that must meet it (default: 0.95).")
    double probability = 0.95;

    @Mixin
    ProfileOptions profile;

    @Mixin
    PrecisionOptions precision;

    @Mixin
    CommonOptions common;

    CapacityCommand(Console console) {
        this.console = console;
    }

    @Override
    public Integer call() {
        Forecaster forecaster = model.forecaster();
        Profile asked = profile.orElse(forecaster.profile());
        Capacity capacity = Capacity.find(
                forecaster,
                asked,
                Units.toMs(within),
                probability,
                precision.orElse(Capacity.precisionFor(probability)),
                common.seed,
                console);
        forecaster
                .warnings(List.of(Math.max(asked.leastClients(), capacity.clients())), asked)
                .forEach(console::warn);
        if (capacity.low() == 0 && capacity.clients() > 0) {
            console.warn(
                    "The model is not sure enough to promise that probability for any number of clients. Test the answer with 'verify'.");
        }
        if (!capacity.bounded()) {
            console.warn(
                    "The search ended at " + capacity.high()
                            + " clients, far past the recorded loads, so read that figure as 'at least'. Record a heavier load.");
        }
        console.result(
                common.json,
                capacity,
                Units.format(
                        "Up to %d clients keep %s %% of the %s within %s ms (%s).%n"
                                + "Range: %d to %d, from 90 %% intervals that hold drift, model error and sampling error.",
                        capacity.clients(),
                        Units.plain(100 * probability),
                        forecaster.scope().phrase(),
                        Units.plain(Units.toMs(within)),
                        asked.pacing(),
                        capacity.low(),
                        capacity.high()));
        return ExitCode.DONE;
    }
}
