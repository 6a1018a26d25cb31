package org.brokercast.app.command.model;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.brokercast.app.console.Subcommand;
import org.brokercast.app.option.CommonOptions;
import org.brokercast.app.option.PrecisionOptions;
import org.brokercast.app.option.ProfileOptions;
import org.brokercast.model.Budget;
import org.brokercast.model.Defaults;
import org.brokercast.model.Units;
import org.brokercast.model.session.Profile;
import org.brokercast.smc.forecast.Capacity;
import org.brokercast.smc.forecast.Forecaster;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "capacity",
        description = "Finds the most clients that meet a requirement.",
        footer = "  brokercast capacity model.json --within 50ms --probability 0.95")
public final class CapacityCommand extends Subcommand {
    @Mixin
    ModelOptions model;

    @Option(names = "--within", required = true, paramLabel = "TIME", description = "The threshold.")
    Duration within;

    @Option(
            names = "--probability",
            paramLabel = "P",
            description = "The share of sessions that must meet it (default: 0.95).")
    double probability = Defaults.PROBABILITY;

    @Option(
            names = "--budget",
            paramLabel = "TIME",
            description = "When to stop with the best answer so far (default: 1m; none with --epsilon or --delta).")
    @Nullable
    Duration budget;

    @Mixin
    ProfileOptions profile;

    @Mixin
    PrecisionOptions precision;

    @Mixin
    CommonOptions common;

    @Override
    public Integer call() {
        Forecaster forecaster = model.forecaster();
        Profile asked = profile.orElse(forecaster.profile());
        Budget time = console.budget(
                budget == null && precision.epsilon == null && precision.delta == null
                        ? Defaults.CAPACITY_BUDGET
                        : budget);
        Optional<Capacity> found = Capacity.search(
                forecaster.within(time),
                asked,
                Units.toMs(within),
                probability,
                precision.orElse(Capacity.precisionFor(probability)),
                common.seed,
                console);
        if (found.isEmpty()) {
            return console.noAnswer(time);
        }
        Capacity capacity = found.get();
        forecaster
                .warnings(List.of(Math.max(asked.leastClients(), capacity.clients())), asked)
                .forEach(console::warn);
        if (capacity.low() == 0 && capacity.clients() > 0 && !time.cutShort()) {
            console.warn(
                    "The model is not sure enough to promise that probability for any number of clients. Test the answer with 'verify'.");
        }
        if (!capacity.bounded()) {
            console.warn(
                    time.cutShort()
                            ? "The search found no upper end, so read " + capacity.high() + " clients as 'at least'."
                            : "The search ended at " + capacity.high()
                                    + " clients, far past the recorded loads, so read that figure as 'at least'. Record a heavier load.");
        }
        return console.answer(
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
                        capacity.high()),
                time);
    }
}
