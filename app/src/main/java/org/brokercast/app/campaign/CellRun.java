package org.brokercast.app.campaign;

import java.nio.file.Path;
import java.time.Duration;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.brokercast.app.live.LatencyLog;
import org.brokercast.app.live.Live;
import org.brokercast.app.view.ForecastView;
import org.brokercast.app.view.RecordingView;
import org.brokercast.app.view.TrainingView;
import org.brokercast.bench.record.CapacitySearch;
import org.brokercast.bench.record.Plan;
import org.brokercast.bench.record.Recorder;
import org.brokercast.bench.record.SeenCapacity;
import org.brokercast.bench.verify.Evidence;
import org.brokercast.bench.verify.Verification;
import org.brokercast.bench.verify.Verifier;
import org.brokercast.bench.verify.VerifyPlan;
import org.brokercast.engine.Bench;
import org.brokercast.engine.Preparation;
import org.brokercast.engine.broker.Broker;
import org.brokercast.engine.broker.catalog.BrokerEntry;
import org.brokercast.engine.fleet.ClientLimit;
import org.brokercast.model.Budget;
import org.brokercast.model.Countdown;
import org.brokercast.model.Units;
import org.brokercast.model.document.Documents;
import org.brokercast.model.learning.Learning;
import org.brokercast.model.lifecycle.Schedule;
import org.brokercast.model.lifecycle.Scope;
import org.brokercast.model.recording.SpeedControl;
import org.brokercast.model.recording.Thinness;
import org.brokercast.model.recording.files.Recording;
import org.brokercast.model.requirement.Instrument;
import org.brokercast.model.requirement.Method;
import org.brokercast.model.requirement.Requirement;
import org.brokercast.model.requirement.Shortfall;
import org.brokercast.model.requirement.Verdict;
import org.brokercast.model.session.Operation;
import org.brokercast.model.workload.Profile;
import org.brokercast.smc.forecast.Capacity;
import org.brokercast.smc.forecast.Forecast;
import org.brokercast.smc.forecast.Forecaster;
import org.brokercast.smc.forecast.Questions;
import org.brokercast.smc.stats.Precision;
import org.brokercast.smc.stats.Rigour;
import org.brokercast.smc.train.Training;
import org.jspecify.annotations.Nullable;

/** Runs one cell: starts its broker, records, trains, forecasts, and tests on the broker. */
final class CellRun {
    private static final Rigour FOR_A_FORECAST = new Rigour(null, 0.05, 0.05);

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

    /** Runs the cell. The test of each requirement goes on from what {@code earlier} repeats saw.  */
    Findings run(SpeedControl speed, List<Evidence> earlier, CellKind kind, Live live) {
        BrokerEntry.Resolved broker = lineup.broker(cell);
        if (!campaign.measuresOnly()) {
            progress.begin(1, STAGES, "starting the broker, and warming it up");
        }
        try (LatencyLog log = live.logging(folder);
                Bench bench = Bench.open(
                        broker.spec(),
                        campaign.settings(cell.cap(), broker.access(), cell.repeat())
                                .withSpeed(speed),
                        Preparation.WARM,
                        folder,
                        progress)) {
            bench.observe(log);
            if (kind instanceof CellKind.MeasureOnly only) {
                return measureOnly(bench, only.rank(), earlier);
            } else if (kind instanceof CellKind.Ranked ranked) {
                return ranked(bench, ranked.rank(), earlier);
            } else if (kind instanceof CellKind.QuickStart quick) {
                return quickStart(bench, quick, earlier);
            }
            Learned learned = learn(bench);
            beginTests();
            return tested(bench, learned, earlier).build();
        }
    }

    /** A cost model with its forecasts, and a reading of the broker from before those were simulated. */
    private record Learned(
            Recording recording,
            Training.Choice choice,
            Forecaster forecaster,
            Questions questions,
            Precision precision,
            ForecastView forecasts,
            long seed,
            Idling idling) {
        Plots plots(Recording shown) {
            return Plots.of(
                    recording, shown, questions.thresholdsMs(), choice.chosen().predictions());
        }
    }

    /** The start of a time in which the broker has nothing to do. */
    private record Idling(Optional<Broker.Usage> before, Countdown time) {
        Idling(Bench bench) {
            this(bench.broker().usage(), new Countdown(LEAST_IDLE));
        }
    }

    private Findings measureOnly(Bench bench, CellSteps.Rank rank, List<Evidence> earlier) {
        Recording ranked = recordRanked(bench, rank);
        Idling idling = new Idling(bench);
        RecordingView view = RecordingView.of(ranked);
        Plots plots = Plots.of(ranked, ranked, List.of(), List.of());
        readIdleCpu(bench, idling);
        return FindingsBuilder.builder()
                .setup(ranked.setup())
                .recording(view)
                .figures(figures)
                .ranked(view)
                .plots(plots)
                .requirements(testRequirements(bench, earlier, plan -> Optional.empty()))
                .build();
    }

    private Findings ranked(Bench bench, CellSteps.Rank rank, List<Evidence> earlier) {
        Recording ranked = recordRanked(bench, rank);
        Learned learned = learn(bench);
        Capacity capacity = capacity(learned.forecaster, learned.recording, rank, learned.seed);
        readIdleCpu(bench, learned.idling);
        beginTests();
        return tested(bench, learned, earlier)
                .ranked(RecordingView.of(ranked))
                .capacity(capacity)
                .plots(learned.plots(ranked))
                .build();
    }

    private Findings quickStart(Bench bench, CellKind.QuickStart quick, List<Evidence> earlier) {
        Learned learned = learn(bench);
        List<Requirement.Percentile> simulated = Instrument.simulated(quick.requirements());
        // It only says where the search on the broker begins.
        Optional<Capacity> rough = Capacity.search(
                learned.forecaster.within(Budget.of(Lineup.CAPACITY_SEARCH)),
                learned.forecaster.profile(),
                simulated,
                Capacity.precisionFor(simulated),
                learned.seed,
                progress);
        beginTests();
        int first = rough.map(Capacity::clients)
                .filter(clients -> clients > 0)
                .orElse(learned.questions.clients().get(0));
        SeenCapacity seen =
                CapacitySearch.find(bench, first, quick.requirements(), quick.searching(), folder.resolve("capacity"));
        return tested(bench, learned, earlier)
                .capacity(rough.orElse(null))
                .confirmed(Findings.Confirmed.of(quick.requirements(), seen))
                .build();
    }

    private Learned learn(Bench bench) {
        progress.decides(false);
        progress.begin(2, STAGES, "measuring it under light and heavy loads");
        Recording recording = Recorder.record(bench, campaign.record().toPlan(), folder.resolve("recording"));
        progress.begin(3, STAGES, "learning what each operation costs, and forecasting other loads");
        long seed = bench.settings().seed();
        Training training = new Training(recording, Learning.DEFAULT, seed, progress);
        Budget time = Budget.of(campaign.train().budget());
        Training.Choice choice = training.choose(campaign.train().model(), time);
        if (time.cutShort()) {
            progress.warn("The budget ended the training early. Raise it for a better fit.");
        }
        Documents.write(folder.resolve(ResultFolder.MODEL), choice.chosen().model());
        // The broker has settled while the model was trained, and has nothing to do while it is simulated.
        Idling idling = new Idling(bench);
        Forecaster forecaster = Forecaster.of(choice.chosen().model());
        Questions questions = questions(recording);
        Precision precision =
                questions.affordable(forecaster.profile(), campaign.forecast().budget());
        ForecastView forecasts =
                ForecastView.of(forecaster, questions, forecaster.profile(), precision, seed, progress);
        return new Learned(recording, choice, forecaster, questions, precision, forecasts, seed, idling);
    }

    private void beginTests() {
        progress.begin(STAGES, STAGES, "testing the forecasts on the broker");
        progress.decides(true);
    }

    /** Tests the requirements and one forecast, and begins the findings of a cell that has a cost model. */
    private FindingsBuilder tested(Bench bench, Learned learned, List<Evidence> earlier) {
        List<Findings.Test> requirements = testRequirements(
                bench,
                earlier,
                plan -> Instrument.simulated(plan.requirements()).stream()
                        .findFirst()
                        .map(rule -> forecast(learned, plan.clients(), rule)));
        progress.decides(false);
        return FindingsBuilder.builder()
                .setup(learned.recording.setup())
                .recording(RecordingView.of(learned.recording))
                .training(TrainingView.of(learned.choice))
                .forecast(learned.forecasts)
                .figures(figures)
                .requirements(requirements)
                .tested(testForecast(bench, learned.forecasts))
                .plots(learned.plots(learned.recording));
    }

    private Forecast forecast(Learned learned, int clients, Requirement.Percentile rule) {
        Profile profile = learned.forecaster.profile();
        learned.forecaster.warnings(List.of(clients), profile).forEach(progress::warn);
        return learned.forecaster
                .about(rule.scope())
                .forecast(clients, profile, List.of(rule.limitMs()), learned.precision, learned.seed, progress)
                .forecasts()
                .get(0);
    }

    private List<Findings.Test> testRequirements(
            Bench bench, List<Evidence> earlier, Function<VerifyPlan, Optional<Forecast>> forecast) {
        return IntStream.range(0, earlier.size())
                .mapToObj(i -> {
                    VerifyPlan plan = campaign.planOf(campaign.requirements().get(i));
                    progress.decides(false);
                    Forecast expected = forecast.apply(plan).orElse(null);
                    progress.decides(true);
                    return new Findings.Test(
                            Findings.StoredPlan.of(plan), expected, gather(bench, i, plan, earlier.get(i)));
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
                Requirement.Percentile.of(Scope.SESSIONS, rank.probability(), withinMs),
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

    private void readIdleCpu(Bench bench, Idling idling) {
        if (idling.before.isEmpty()) {
            return;
        }
        Countdown idle = idling.time;
        try {
            Thread.sleep(idle.left().toMillis());
        } catch (InterruptedException e) {
            throw new CancellationException("interrupted");
        }
        bench.broker()
                .usage()
                .ifPresent(after -> figures.put(
                        Figure.IDLE.name(),
                        100 * (after.cpuMs() - idling.before.get().cpuMs()) / Units.toMs(idle.spent())));
    }

    /** A sequential test that is decided takes no more evidence. What goes by observation is observed in every repeat. */
    private Evidence gather(Bench bench, int index, VerifyPlan plan, Evidence earlier) {
        if (plan.method() == Method.SEQUENTIAL && Verification.of(plan, earlier).verdict() != Verdict.UNDECIDED) {
            return Evidence.NONE;
        }
        Profile profile = bench.settings().profile();
        Duration whole = campaign.budgetOf(campaign.requirements().get(index));
        // Every repeat pays the start and the end of a case again.
        Duration share = whole.dividedBy(campaign.repeats())
                .plus(Units.ofMs(Schedule.overheadMs(profile) * (campaign.repeats() - 1) / campaign.repeats()));
        plan.hypotheses().ifPresent(progress::detail);
        progress.detail(plan.introduce(profile, whole)
                + (campaign.repeats() == 1 ? "" : " This repeat adds up to " + Units.clock(share) + " of it."));
        return Verifier.gather(bench, plan, earlier, share, folder.resolve("requirement-" + (index + 1)));
    }

    private Findings.@Nullable Test testForecast(Bench bench, ForecastView forecasts) {
        Duration budget = campaign.forecast().test();
        if (budget.isZero() || Shortfall.ofVarying(forecasts.profile(), budget).any()) {
            return null;
        }
        Forecast forecast = Collections.min(
                forecasts.forecasts(), Comparator.comparingDouble(f -> Math.abs(f.probability() - TESTED_PROBABILITY)));
        VerifyPlan plan =
                VerifyPlan.ofForecast(forecast, Scope.SESSIONS, List.of(), forecasts.profile(), FOR_A_FORECAST);
        if (forecast.clients() > ClientLimit.here().clients()) {
            progress.warn("No forecast was tested: " + forecast.clients()
                    + " clients need more open files or ports than this machine allows.");
            return null;
        }
        progress.note(plan.introduce(forecasts.profile(), budget));
        plan.hypotheses().ifPresent(progress::detail);
        return new Findings.Test(
                Findings.StoredPlan.of(plan),
                forecast,
                Verifier.gather(bench, plan, Evidence.NONE, budget, folder.resolve("verification")));
    }
}
