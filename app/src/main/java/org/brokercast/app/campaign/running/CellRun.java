package org.brokercast.app.campaign.running;

import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.brokercast.app.campaign.Campaign;
import org.brokercast.app.campaign.Cell;
import org.brokercast.app.campaign.CellResult;
import org.brokercast.app.campaign.Figure;
import org.brokercast.app.campaign.Findings;
import org.brokercast.app.campaign.FindingsBuilder;
import org.brokercast.app.campaign.Plots;
import org.brokercast.app.campaign.ResultFolder;
import org.brokercast.app.live.LatencyLog;
import org.brokercast.app.live.Live;
import org.brokercast.app.view.RecordingView;
import org.brokercast.app.view.TrainingView;
import org.brokercast.bench.record.CapacitySearch;
import org.brokercast.bench.record.Flood;
import org.brokercast.bench.record.Recorder;
import org.brokercast.bench.record.SeenCapacity;
import org.brokercast.bench.verify.Evidence;
import org.brokercast.bench.verify.Verification;
import org.brokercast.bench.verify.Verifier;
import org.brokercast.bench.verify.VerifyPlan;
import org.brokercast.engine.broker.Broker;
import org.brokercast.engine.fleet.ClientLimit;
import org.brokercast.model.Countdown;
import org.brokercast.model.InputException;
import org.brokercast.model.MachineException;
import org.brokercast.model.Units;
import org.brokercast.model.lifecycle.Schedule;
import org.brokercast.model.lifecycle.Scope;
import org.brokercast.model.recording.Observation;
import org.brokercast.model.recording.SpeedControl;
import org.brokercast.model.recording.files.Recording;
import org.brokercast.model.requirement.Method;
import org.brokercast.model.requirement.Requirement;
import org.brokercast.model.requirement.Shortfall;
import org.brokercast.model.requirement.Verdict;
import org.brokercast.model.workload.Profile;
import org.brokercast.smc.forecast.Capacity;
import org.brokercast.smc.forecast.Forecast;
import org.brokercast.smc.stats.Rigour;
import org.jspecify.annotations.Nullable;

/** Takes one cell through its {@link Step}s, and gathers its findings. After a failure it takes no further one. */
final class CellRun implements AutoCloseable {
    private static final Rigour FOR_A_FORECAST = new Rigour(null, 0.05, 0.05);
    private static final int STAGES = 4;
    private static final int FEWEST_TO_BEGIN_WITH = 6;

    final Cell cell;
    private final Timetable timetable;
    private final Campaign campaign;
    private final RunningBroker broker;
    private final Path folder;
    private final CellProgress progress;
    private final List<CellResult> earlier;
    private final LatencyLog log;
    private final Map<String, Double> figures = new LinkedHashMap<>();
    private final FindingsBuilder findings =
            FindingsBuilder.builder().figures(figures).requirements(List.of());
    private final Map<Integer, Forecast> expected = new HashMap<>();
    private @Nullable Recording recording;
    private @Nullable Recording ranked;
    private @Nullable CellModel model;
    private @Nullable RuntimeException failure;

    /**
     * What the cells that take a step together share.
     *
     * @param cells how many they are
     */
    record Company(OpenCells book, SpeedControl speed, int cells) {}

    /** The cell goes on from what its earlier repeats among the {@code finished} cells saw. */
    CellRun(Timetable timetable, Cell cell, RunningBroker broker, Path folder, List<CellResult> finished, Live live) {
        this.timetable = timetable;
        this.campaign = timetable.lineup().campaign();
        this.cell = cell;
        this.broker = broker;
        this.folder = folder;
        this.progress = broker.progress;
        this.earlier = CellResult.repeats(finished, cell.broker(), cell.cap());
        this.log = live.logging(folder);
    }

    void take(Step step, Company company) {
        try {
            progress.decides(!step.learns() && (step != Step.SEARCH || timetable.quick() != null));
            if (broker.runs()) {
                broker.bench().reseed(campaign.seed() + cell.repeat() - 1);
                broker.bench().observe(log);
            }
            switch (step) {
                case START -> start(company.book);
                case WARM_UP -> broker.bench().warmUp();
                case CAP -> {
                    broker.bench().cap(company.speed);
                    broker.bench().introduce();
                }
                case RECORD -> record();
                case LEARN -> learn(company.cells);
                case RANKED_CASE -> rankedCase();
                case REQUIREMENTS ->
                    findings.requirements(
                            IntStream.range(0, campaign.requirements().size())
                                    .mapToObj(this::testRequirement)
                                    .toList());
                case SEARCH -> search();
                case TEST_FORECAST -> testForecast(Objects.requireNonNull(model));
                case FLOOD -> flood();
                case REST -> readIdleCpu();
            }
        } catch (MachineException | InputException e) {
            failure = e;
            broker.close();
        }
    }

    Optional<RuntimeException> failure() {
        return Optional.ofNullable(failure);
    }

    /** At which its broker runs, if it does. */
    Optional<SpeedControl> speed() {
        return broker.runs() ? Optional.of(broker.bench().settings().speed()) : Optional.empty();
    }

    private void start(OpenCells book) {
        if (!campaign.measuresOnly()) {
            progress.begin(1, STAGES, "starting the broker, and warming it up");
        }
        broker.start(book, cell, folder);
    }

    private void record() {
        progress.begin(2, STAGES, "measuring it under light and heavy loads");
        recording = Recorder.record(broker.bench(), timetable.recording(), folder.resolve("recording"));
    }

    /** All simulating is done here, since it would disturb the cells that measure. */
    private void learn(int models) {
        progress.begin(3, STAGES, "learning what each operation costs, and forecasting other loads");
        CellModel learned = CellModel.learn(Objects.requireNonNull(recording), timetable, models, folder, progress);
        model = learned;
        findings.training(TrainingView.of(learned.choice()))
                .forecast(learned.forecasts())
                .capacity(learned.capacity(sought(), timetable.simulatedSearch(models), progress)
                        .orElse(null));
        IntStream.range(0, campaign.requirements().size())
                .forEach(i -> learned.expect(
                                campaign.planOf(campaign.requirements().get(i)), progress)
                        .ifPresent(forecast -> expected.put(i, forecast)));
        progress.begin(STAGES, STAGES, "testing the forecasts on the broker");
    }

    /** What a capacity must meet. */
    private List<Requirement> sought() {
        QuickSearch quick = timetable.quick();
        return quick != null
                ? quick.requirements()
                : List.of(Objects.requireNonNull(campaign.rank()).rule());
    }

    private void rankedCase() {
        double withinMs = Objects.requireNonNull(campaign.rank()).rule().limitMs();
        double deadlineMs = Units.toMs(campaign.deadline());
        ranked = Recorder.record(broker.bench(), timetable.rankedCase(), folder.resolve(ResultFolder.RANKED));
        for (Observation seen : ranked.observations()) {
            figures.putAll(Figure.of(seen, deadlineMs));
            double inTime = seen.score().shareWithin(withinMs);
            boolean doubtful =
                    seen.score().sessions() == 0 || (inTime < 1 && seen.result().lagged());
            findings.rankedDetail(new Findings.RankedDetail(
                    doubtful ? null : inTime,
                    seen.score().sessions(),
                    Figure.percentiles(seen, deadlineMs),
                    !timetable.restarts()));
        }
    }

    /** A sequential test that is decided takes no more evidence. What goes by observation is observed in every repeat. */
    private Findings.Test testRequirement(int index) {
        VerifyPlan plan = campaign.planOf(campaign.requirements().get(index));
        Evidence before = CellResult.evidence(
                earlier.stream()
                        .filter(result -> result.cell().repeat() < cell.repeat())
                        .toList(),
                cell.broker(),
                cell.cap(),
                index);
        boolean decided = plan.method() == Method.SEQUENTIAL
                && Verification.of(plan, before).verdict() != Verdict.UNDECIDED;
        return new Findings.Test(
                Findings.StoredPlan.of(plan),
                expected.get(index),
                decided ? Evidence.NONE : gather(index, plan, before));
    }

    private Evidence gather(int index, VerifyPlan plan, Evidence before) {
        Profile profile = broker.bench().settings().profile();
        Duration whole = campaign.budgetOf(campaign.requirements().get(index));
        // Every repeat pays the start and the end of a case again.
        Duration share = whole.dividedBy(campaign.repeats())
                .plus(Units.ofMs(Schedule.overheadMs(profile) * (campaign.repeats() - 1) / campaign.repeats()));
        plan.hypotheses().ifPresent(progress::detail);
        progress.detail(plan.introduce(profile, whole)
                + (campaign.repeats() == 1 ? "" : " This repeat adds up to " + Units.clock(share) + " of it."));
        return Verifier.gather(broker.bench(), plan, before, share, folder.resolve("requirement-" + (index + 1)));
    }

    /** A capacity is ranked only if the broker was seen to miss the mark while the recorder kept up. */
    private void search() {
        SeenCapacity seen = CapacitySearch.find(
                broker.bench(),
                likelyCapacity(),
                sought(),
                timetable.search(),
                timetable.overtime(),
                folder.resolve("capacity"));
        findings.confirmed(Findings.Confirmed.of(sought(), seen));
        if (timetable.quick() == null) {
            seen.bracketed(campaign.profile().leastClients())
                    .ifPresentOrElse(
                            clients -> figures.put(Figure.CAPACITY.name(), (double) clients),
                            () -> progress.warn(
                                    "The capacity is not ranked: the search did not find both a load that the broker served in time and one that it missed while the recorder kept up. Cap it, or give rank a lower threshold."));
        }
    }

    /** Where the last search ended, or else the forecast. A first search of a campaign begins with enough clients for a quick answer. */
    private int likelyCapacity() {
        List<Findings> before = earlier.stream()
                .flatMap(result -> Stream.ofNullable(result.findings()))
                .toList();
        int forecast = Stream.concat(
                        Stream.of(findings.capacity()), before.stream().map(Findings::capacity))
                .filter(Objects::nonNull)
                .mapToInt(Capacity::clients)
                .findFirst()
                .orElse(0);
        if (timetable.quick() != null) {
            return forecast > 0
                    ? forecast
                    : Objects.requireNonNull(model).questions().clients().get(0);
        }
        return before.stream()
                .flatMap(each -> Stream.ofNullable(each.confirmed()))
                .flatMapToInt(found -> found.seen().nextStart().stream())
                .reduce((first, later) -> later)
                .orElse(Math.max(forecast, FEWEST_TO_BEGIN_WITH));
    }

    private void testForecast(CellModel learned) {
        Duration budget = timetable.forecastTest();
        Profile profile = learned.forecasts().profile();
        if (Shortfall.ofVarying(profile, budget).any()) {
            return;
        }
        Forecast forecast = learned.worthTesting();
        if (forecast.clients() > ClientLimit.here().clients()) {
            progress.warn("No forecast was tested: " + forecast.clients()
                    + " clients need more open files or ports than this machine allows.");
            return;
        }
        VerifyPlan plan = VerifyPlan.ofForecast(forecast, Scope.SESSIONS, List.of(), profile, FOR_A_FORECAST);
        progress.note(plan.introduce(profile, budget));
        plan.hypotheses().ifPresent(progress::detail);
        findings.tested(new Findings.Test(
                Findings.StoredPlan.of(plan),
                forecast,
                Verifier.gather(broker.bench(), plan, Evidence.NONE, budget, folder.resolve("verification"))));
    }

    private void flood() {
        Flood.messagesPerSecond(broker.bench(), timetable.flood())
                .ifPresent(rate -> figures.put(Figure.MESSAGES.name(), rate));
    }

    private void readIdleCpu() {
        broker.bench().liftCap();
        pause(Timetable.CATCHING_UP);
        Broker idle = broker.bench().broker();
        idle.usage().ifPresent(before -> {
            Countdown time = new Countdown(Timetable.IDLE_READING);
            pause(time.left());
            idle.usage()
                    .ifPresent(after -> figures.put(
                            Figure.IDLE.name(), 100 * (after.cpuMs() - before.cpuMs()) / Units.toMs(time.spent())));
        });
        broker.bench().restoreCap();
    }

    private static void pause(Duration time) {
        try {
            Thread.sleep(time.toMillis());
        } catch (InterruptedException e) {
            throw new CancellationException("interrupted");
        }
    }

    /** Of a cell that has taken all its steps, or else it throws its failure. It reads the recordings, and so waits until no cell measures. */
    Findings findings() {
        if (failure != null) {
            throw failure;
        }
        Recording main = recording != null ? recording : Objects.requireNonNull(ranked);
        return findings.setup(main.setup())
                .recording(RecordingView.of(main))
                .ranked(ranked == null ? null : RecordingView.of(ranked))
                .plots(Plots.of(
                        main,
                        Objects.requireNonNullElse(ranked, main),
                        model == null ? List.of() : model.questions().thresholdsMs(),
                        model == null ? List.of() : model.choice().chosen().predictions()))
                .build();
    }

    @Override
    public void close() {
        log.close();
    }
}
