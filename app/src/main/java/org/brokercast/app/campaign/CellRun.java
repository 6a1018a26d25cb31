package org.brokercast.app.campaign;

import java.nio.file.Path;
import java.time.Duration;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.brokercast.app.view.ForecastView;
import org.brokercast.app.view.RecordingView;
import org.brokercast.app.view.TrainingView;
import org.brokercast.bench.record.Plan;
import org.brokercast.bench.record.Recorder;
import org.brokercast.bench.record.SeenCapacity;
import org.brokercast.bench.verify.Evidence;
import org.brokercast.bench.verify.Hypothesis;
import org.brokercast.bench.verify.Verification;
import org.brokercast.bench.verify.Verifier;
import org.brokercast.engine.Bench;
import org.brokercast.engine.Preparation;
import org.brokercast.engine.broker.Broker;
import org.brokercast.engine.broker.catalog.BrokerEntry;
import org.brokercast.engine.fleet.ClientLimit;
import org.brokercast.model.Budget;
import org.brokercast.model.Countdown;
import org.brokercast.model.Defaults;
import org.brokercast.model.Units;
import org.brokercast.model.document.Documents;
import org.brokercast.model.lifecycle.Schedule;
import org.brokercast.model.recording.SpeedControl;
import org.brokercast.model.recording.Thinness;
import org.brokercast.model.recording.files.Recording;
import org.brokercast.model.requirement.Verdict;
import org.brokercast.model.session.Operation;
import org.brokercast.model.workload.Profile;
import org.brokercast.smc.forecast.Capacity;
import org.brokercast.smc.forecast.Forecast;
import org.brokercast.smc.forecast.Forecaster;
import org.brokercast.smc.forecast.Questions;
import org.brokercast.smc.stats.Claim;
import org.brokercast.smc.stats.Precision;
import org.brokercast.smc.train.Training;
import org.jspecify.annotations.Nullable;

/** Runs one cell: starts its broker, records, trains, forecasts, and tests on the broker. */
final class CellRun {
    private static final double FORECAST_ERROR_RATE = 0.05;

    /** The forecast that is tested is the one nearest to this probability, where it can be wrong on both sides. */
    private static final double TESTED_PROBABILITY = 0.7;

    private static final int STAGES = 4;
    static final Duration LEAST_IDLE = Duration.ofSeconds(3);

    private final Lineup lineup;
    private final Campaign campaign;
    private final Cell cell;
    private final Path folder;
    private final CellProgress progress;
    private final Map<String, Double> figures = new LinkedHashMap<>();

    CellRun(Lineup lineup, Cell cell, Path folder, CellProgress progress) {
        this.lineup = lineup;
        this.campaign = lineup.campaign();
        this.cell = cell;
        this.folder = folder;
        this.progress = progress;
    }

    /** Runs the cell. The test of each requirement goes on from what {@code earlier} repeats saw. Only the quick start has a {@code search}. */
    Findings run(SpeedControl speed, List<Evidence> earlier, CampaignRun.@Nullable CapacitySearch search) {
        BrokerEntry.Resolved broker = lineup.broker(cell);
        if (!campaign.measuresOnly()) {
            progress.begin(1, STAGES, "starting the broker, and warming it up");
        }
        try (Bench bench = Bench.open(
                broker.spec(),
                campaign.settings(cell.cap(), broker.access(), cell.repeat()).with(speed),
                Preparation.WARM,
                folder,
                progress)) {
            Recording ranked = campaign.rank() == null ? null : recordRanked(bench, campaign.rank());
            return ranked != null && campaign.measuresOnly()
                    ? measured(bench, ranked, earlier)
                    : forecast(bench, ranked, earlier, search);
        }
    }

    private Findings measured(Bench bench, Recording ranked, List<Evidence> earlier) {
        Countdown idle = new Countdown(LEAST_IDLE);
        Optional<Broker.Usage> beforeIdling = bench.broker().usage();
        RecordingView view = RecordingView.of(ranked);
        Plots plots = Plots.of(ranked, ranked, List.of(), List.of());
        beforeIdling.ifPresent(before -> readIdleCpu(bench, before, idle));
        return new Findings(
                ranked.setup(),
                view,
                null,
                null,
                figures,
                view,
                null,
                null,
                testRequirements(bench, earlier, requirement -> null),
                plots,
                null);
    }

    private Findings forecast(
            Bench bench,
            @Nullable Recording ranked,
            List<Evidence> earlier,
            CampaignRun.@Nullable CapacitySearch search) {
        progress.decides(false);
        progress.begin(2, STAGES, "measuring it under light and heavy loads");
        Recording recording = Recorder.record(bench, campaign.record().toPlan(), folder.resolve("recording"));
        progress.begin(3, STAGES, "learning what each operation costs, and forecasting other loads");
        long seed = bench.settings().seed();
        Training.Choice choice = new Training(recording, seed, campaign.train().budget(), progress)
                .choose(campaign.train().model());
        Documents.write(folder.resolve(ResultFolder.MODEL), choice.chosen().model());
        // The broker has settled while the model was trained, and has nothing to do while it is simulated.
        Countdown idle = new Countdown(LEAST_IDLE);
        Optional<Broker.Usage> beforeIdling = bench.broker().usage();
        Forecaster forecaster = Forecaster.of(choice.chosen().model());
        Questions questions = questions(recording);
        Precision precision =
                questions.affordable(forecaster.profile(), campaign.forecast().budget());
        ForecastView forecasts =
                ForecastView.of(forecaster, questions, forecaster.profile(), precision, seed, progress);
        Capacity capacity = campaign.rank() != null
                ? capacity(forecaster, recording, campaign.rank(), seed)
                : search == null ? null : roughCapacity(forecaster, search.requirement(), seed);
        Plots plots = Plots.of(
                recording,
                Objects.requireNonNullElse(ranked, recording),
                questions.thresholdsMs(),
                choice.chosen().predictions());
        if (ranked != null && beforeIdling.isPresent()) {
            readIdleCpu(bench, beforeIdling.get(), idle);
        }
        progress.begin(STAGES, STAGES, "testing the forecasts on the broker");
        progress.decides(true);
        Findings.Confirmed confirmed = search == null
                ? null
                : new Findings.Confirmed(
                        search.requirement(),
                        SeenCapacity.find(
                                bench,
                                capacity == null || capacity.clients() == 0
                                        ? questions.clients().get(0)
                                        : capacity.clients(),
                                search.requirement(),
                                search.budget(),
                                folder.resolve("capacity")));
        List<Findings.Test> requirements = testRequirements(bench, earlier, requirement -> {
            forecaster
                    .warnings(List.of(requirement.clients()), forecaster.profile())
                    .forEach(progress::warn);
            return forecaster
                    .about(requirement.scope())
                    .forecast(
                            requirement.clients(),
                            forecaster.profile(),
                            List.of(Units.toMs(requirement.within())),
                            precision,
                            seed,
                            progress)
                    .forecasts()
                    .get(0);
        });
        progress.decides(false);
        return new Findings(
                recording.setup(),
                RecordingView.of(recording),
                TrainingView.of(choice),
                forecasts,
                figures,
                ranked == null ? null : RecordingView.of(ranked),
                capacity,
                testForecast(bench, forecasts),
                requirements,
                plots,
                confirmed);
    }

    /** It only says where the search on the broker begins. */
    private @Nullable Capacity roughCapacity(Forecaster forecaster, SeenCapacity.Requirement requirement, long seed) {
        return Capacity.search(
                        forecaster.about(requirement.scope()).within(Budget.of(Lineup.CAPACITY_SEARCH)),
                        forecaster.profile(),
                        requirement.withinMs(),
                        requirement.probability(),
                        Capacity.precisionFor(requirement.probability()),
                        seed,
                        progress)
                .orElse(null);
    }

    private List<Findings.Test> testRequirements(
            Bench bench, List<Evidence> earlier, Function<Requirement, @Nullable Forecast> forecast) {
        return IntStream.range(0, earlier.size())
                .mapToObj(i -> {
                    progress.decides(false);
                    Forecast expected = forecast.apply(campaign.requirements().get(i));
                    progress.decides(true);
                    return testRequirement(bench, i, earlier.get(i), expected);
                })
                .toList();
    }

    private Recording recordRanked(Bench bench, CellSteps.Rank rank) {
        Recording recording = Recorder.record(
                bench, Plan.fixed(List.of(rank.clients()), rank.duration()), folder.resolve(ResultFolder.RANKED));
        recording
                .observations()
                .forEach(
                        seen -> figures.putAll(Figure.of(seen, recording.setup().deadlineMs())));
        return recording;
    }

    private Questions questions(Recording recording) {
        Questions own = Questions.from(recording);
        CellSteps.Forecasts asked = campaign.forecast();
        return new Questions(
                asked.clients().isEmpty() ? own.clients() : asked.clients(),
                asked.within().isEmpty()
                        ? own.thresholdsMs()
                        : asked.within().stream().map(Units::toMs).distinct().toList());
    }

    /** A capacity is the broker's own only if it was seen to miss the mark while the recorder kept up. */
    private Capacity capacity(Forecaster forecaster, Recording recording, CellSteps.Rank rank, long seed) {
        double withinMs = Units.toMs(rank.within());
        Capacity capacity = Capacity.find(
                forecaster,
                forecaster.profile(),
                withinMs,
                rank.probability(),
                Capacity.precisionFor(rank.probability()),
                seed,
                progress);
        boolean reached = recording.observations().stream()
                .anyMatch(seen -> !seen.result().lagged() && seen.score().shareWithin(withinMs) < rank.probability());
        if (recording.observations().stream()
                        .mapToLong(seen ->
                                seen.score().latencies().of(Operation.ALL).count())
                        .sum()
                < Thinness.LEAST_OPERATIONS) {
            progress.warn(
                    "The capacity is not ranked, because its model learned from too few operations. Record for longer.");
        } else if (reached && (capacity.bounded() || capacity.clients() < capacity.high())) {
            figures.put(Figure.CAPACITY.name(), (double) capacity.clients());
        } else {
            progress.warn("The capacity is not ranked: the broker never missed " + Units.plain(withinMs)
                    + " ms under a load that the recorder kept up with. Cap it, or give rank a lower threshold.");
        }
        return capacity;
    }

    private void readIdleCpu(Bench bench, Broker.Usage before, Countdown idle) {
        try {
            Thread.sleep(idle.left().toMillis());
        } catch (InterruptedException e) {
            throw new CancellationException("interrupted");
        }
        bench.broker()
                .usage()
                .ifPresent(after -> figures.put(
                        Figure.IDLE.name(), 100 * (after.cpuMs() - before.cpuMs()) / Units.toMs(idle.spent())));
    }

    private Findings.Test testRequirement(Bench bench, int index, Evidence earlier, @Nullable Forecast forecast) {
        Requirement requirement = campaign.requirements().get(index);
        Hypothesis hypothesis = requirement.hypothesis(campaign.verify());
        Profile profile = bench.settings().profile();
        if (Verification.of(hypothesis, earlier).verdict() != Verdict.UNDECIDED) {
            return new Findings.Test(hypothesis, forecast, Evidence.NONE);
        }
        Duration whole = campaign.budgetOf(requirement);
        // Every repeat pays the start and the end of a case again.
        Duration share = whole.dividedBy(campaign.repeats())
                .plus(Units.ofMs(Schedule.overheadMs(profile) * (campaign.repeats() - 1) / campaign.repeats()));
        progress.detail(hypothesis.announce(profile, whole)
                + (campaign.repeats() == 1 ? "" : " This repeat adds up to " + Units.clock(share) + " of it."));
        return new Findings.Test(
                hypothesis,
                forecast,
                Verifier.gather(bench, hypothesis, earlier, share, folder.resolve("requirement-" + (index + 1))));
    }

    private Findings.@Nullable Test testForecast(Bench bench, ForecastView forecasts) {
        Duration budget = campaign.forecast().test();
        if (budget.isZero()) {
            return null;
        }
        Forecast forecast = Collections.min(
                forecasts.forecasts(), Comparator.comparingDouble(f -> Math.abs(f.probability() - TESTED_PROBABILITY)));
        Hypothesis hypothesis = new Hypothesis(
                Claim.forecast(
                        forecast.probability(), Defaults.FORECAST_MARGIN, FORECAST_ERROR_RATE, FORECAST_ERROR_RATE),
                forecast.clients(),
                forecast.withinMs());
        if (forecast.clients() > ClientLimit.here().clients()) {
            progress.warn("No forecast was tested: " + forecast.clients()
                    + " clients need more open files or ports than this machine allows.");
            return null;
        }
        progress.note(hypothesis.announce(forecasts.profile(), budget));
        return new Findings.Test(
                hypothesis,
                forecast,
                Verifier.gather(bench, hypothesis, Evidence.NONE, budget, folder.resolve("verification")));
    }
}
