package org.brokercast.app.forecast;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import org.brokercast.app.console.Subcommand;
import org.brokercast.app.live.LiveOptions;
import org.brokercast.app.option.BrokerOptions;
import org.brokercast.app.option.CommonOptions;
import org.brokercast.app.option.PrecisionOptions;
import org.brokercast.app.option.ProfileOptions;
import org.brokercast.app.option.ShareConverter;
import org.brokercast.app.render.PlainAnswer;
import org.brokercast.app.render.Report;
import org.brokercast.app.render.StoredReport;
import org.brokercast.app.view.CapacityView;
import org.brokercast.app.view.PeakView;
import org.brokercast.bench.record.CapacitySearch;
import org.brokercast.bench.record.SeenCapacity;
import org.brokercast.engine.Settings;
import org.brokercast.engine.broker.catalog.BrokerEntry;
import org.brokercast.model.Budget;
import org.brokercast.model.Defaults;
import org.brokercast.model.InputException;
import org.brokercast.model.lifecycle.Peak;
import org.brokercast.model.recording.BrokerInfo;
import org.brokercast.model.requirement.Instrument;
import org.brokercast.model.requirement.Requirement;
import org.brokercast.model.workload.Profile;
import org.brokercast.smc.forecast.Capacity;
import org.brokercast.smc.forecast.Forecaster;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "capacity",
        description =
                "Tells the most clients that meet a requirement, from a cost model. With --broker, it confirms that number on the broker.",
        footer = {
            "  brokercast capacity model.json --require 'p99<100ms'",
            "  brokercast capacity model.json --within 50ms --probability 0.95",
            "  brokercast capacity model.json --within 50ms --broker mosquitto"
        })
public final class CapacityCommand extends Subcommand {
    // The most that each stage may take of the time that is left, where the broker is tried as well.
    private static final double FORECAST_SHARE = 0.25;
    private static final double WARM_UP_SHARE = 0.35;

    /** The options of a broker that a forecast follows too. */
    private static final Set<String> OF_A_FORECAST = Set.of("--cpu", "--cap", "--cpu-period", "--tls");

    @Mixin
    ModelOptions model;

    @Mixin
    BrokerOptions broker;

    @Option(
            names = "--out",
            paramLabel = "DIR",
            description = "With --broker: keep the recording and a report in this new or empty folder.")
    @Nullable
    Path out;

    @Option(names = "--within", paramLabel = "TIME", description = "How long an operation may take.")
    @Nullable
    Duration within;

    @Option(
            names = "--probability",
            converter = ShareConverter.class,
            paramLabel = "P",
            description = "The share of sessions in which no operation may take longer (default: 95%%).")
    @Nullable
    Double probability;

    @Option(
            names = "--budget",
            paramLabel = "TIME",
            description =
                    "When to stop with the best answer so far (default: 1m, or 4m with --broker; else none with --epsilon or --delta).")
    @Nullable
    Duration budget;

    @Mixin
    ProfileOptions profile;

    @Mixin
    PrecisionOptions precision;

    @Mixin
    LiveOptions watching;

    @Mixin
    CommonOptions common;

    @Override
    public Integer call() {
        List<Requirement> rules = model.scope.all(within, probability);
        Forecaster forecaster = model.forecaster(broker.cap(), broker.kind, broker.tls());
        Profile asked = forecaster.check(
                broker.name == null
                        ? profile.simulatedOrElse(forecaster.profile())
                        : profile.orElse(forecaster.profile()));
        refuseWhatCannotCount(forecaster, asked);
        (broker.name == null ? Instrument.SIMULATION : Instrument.RECORDING).check(rules, asked);
        List<Requirement.Percentile> simulated = Instrument.simulated(rules);
        InputException.require(
                !simulated.isEmpty(),
                "The search begins with a forecast, so add a percentile such as --require 'p99<100ms'.");
        BrokerEntry.Resolved target = broker.name == null ? null : broker.resolve(console);
        Path folder = target == null ? null : console.destinations.folderOrScratch(out, "capacity");
        Duration usual = target != null
                ? Defaults.SEEN_CAPACITY_BUDGET
                : precision.epsilon == null && precision.delta == null ? Defaults.CAPACITY_BUDGET : null;
        Budget time = console.budget(budget == null ? usual : budget);
        Optional<Capacity> found = Capacity.search(
                forecaster.within(target == null ? time : time.share(FORECAST_SHARE)),
                asked,
                simulated,
                precision.orElse(Capacity.precisionFor(simulated)),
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
        BrokerInfo recorded = forecaster.stored().origin().setup().broker();
        Profile atPeak = forecaster.simulated(asked);
        CapacityView view = new CapacityView(recorded, forecaster.cap(), atPeak, rules);
        PeakView peak = new PeakView(asked);
        if (target == null || folder == null || time.interrupted()) {
            return console.deliver(
                    Report.of(peak.in(view.forecast(capacity)), peak.tree(capacity))
                            .then(howToConfirm(forecaster, asked, capacity))
                            .within(time),
                    common.json);
        }
        SeenCapacity seen = confirm(target, forecaster, atPeak, capacity.clients(), rules, folder, time);
        Report report = Report.of(peak.in(view.confirmed(capacity, seen)), peak.tree(new Both(capacity, seen)))
                .with(CapacityView.tries(seen))
                .noting(console.notices())
                .then("to forecast another cap, run: " + console.again("--cpu 100", "--broker", "--cpu"));
        return console.deliver(StoredReport.saved(report.within(time), out), common.json, out);
    }

    private void refuseWhatCannotCount(Forecaster forecaster, Profile asked) {
        if (broker.name != null) {
            InputException.require(
                    !Peak.anyDrop(asked),
                    "The runs of 'capacity --broker' drop no clients, so they cannot confirm an answer for this profile's stages. Leave out --broker, and try the answer with 'load'.");
            return;
        }
        console.given()
                .refuse(
                        name -> name.equals("--out")
                                || name.equals("--prometheus")
                                || (BrokerOptions.has(name) && !OF_A_FORECAST.contains(name)),
                        "without a broker to try the answer on. Add --broker, or ask the model alone.");
        profile.requireKnownTo(forecaster);
    }

    /** Only a load can drop clients, or send streams. */
    private String howToConfirm(Forecaster forecaster, Profile asked, Capacity capacity) {
        if (!Peak.anyDrop(asked) && !asked.streamed()) {
            return "to confirm it, name the broker as you did for the recording: "
                    + console.again("--broker BROKER", "--broker");
        }
        return "to try it" + (asked.stages().isEmpty() ? "" : " with all its stages")
                + ", name the broker as you did for the recording: brokercast load --broker BROKER --profile "
                + (profile.name == null || profile.overrides() ? "PROFILE" : PlainAnswer.word(profile.name))
                + " --clients " + Math.max(asked.leastClients(), capacity.clients()) + " --cpu " + forecaster.cap();
    }

    private record Both(
            @JsonUnwrapped Capacity forecast, @JsonUnwrapped SeenCapacity seen) {}

    private SeenCapacity confirm(
            BrokerEntry.Resolved target,
            Forecaster forecaster,
            Profile asked,
            int forecast,
            List<Requirement> rules,
            Path folder,
            Budget time) {
        Settings settings = broker.matching(forecaster, target, asked, common.seed, console)
                .withMostWarmup(Objects.requireNonNullElse(
                        broker.warmup, time.share(WARM_UP_SHARE).left()));
        return watching.measure(target, settings, folder, out, console, bench -> {
            asked.requireQos(bench.settings().profile().highestQos());
            return CapacitySearch.find(bench, forecast, rules, time.left(), folder);
        });
    }
}
