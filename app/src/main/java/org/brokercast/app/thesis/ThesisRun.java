package org.brokercast.app.thesis;

import java.nio.file.Path;
import java.time.Duration;
import java.util.Collections;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletionService;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorCompletionService;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.brokercast.app.campaign.Campaign;
import org.brokercast.app.campaign.Cell;
import org.brokercast.app.campaign.Lineup;
import org.brokercast.app.campaign.ResultFolder;
import org.brokercast.app.campaign.running.CellProgress;
import org.brokercast.app.campaign.running.OpenCells;
import org.brokercast.app.live.LatencyLog;
import org.brokercast.app.live.Live;
import org.brokercast.bench.record.Plan;
import org.brokercast.bench.record.Recorder;
import org.brokercast.engine.Bench;
import org.brokercast.engine.Preparation;
import org.brokercast.engine.broker.catalog.BrokerEntry;
import org.brokercast.engine.folder.WorkFolder;
import org.brokercast.model.Countdown;
import org.brokercast.model.InputException;
import org.brokercast.model.MachineException;
import org.brokercast.model.Progress;
import org.brokercast.model.Units;
import org.brokercast.model.cost.ModelKind;
import org.brokercast.model.recording.SpeedControl;
import org.brokercast.model.recording.files.Recording;

/** Does what the folder of a thesis campaign still lacks: first every recording, on a quiet machine, and then the models, side by side. */
public final class ThesisRun {
    /** The threads are few, because each holds a dataset in memory. */
    private static final int THREADS = Math.min(4, Runtime.getRuntime().availableProcessors());
    /** A network that is not a GRU stops by itself after about this long. */
    private static final Duration USUAL_TRAINING = Duration.ofSeconds(45);

    private static final Duration USUAL_READING = Duration.ofSeconds(4);
    /** How long the whole plan takes under a cap of 1 %, on Mosquitto and on a broker with a runtime of its own. */
    private static final Duration LIGHT_AT_ONE_PERCENT = Duration.ofMinutes(15);

    private static final Duration HEAVY_AT_ONE_PERCENT = Duration.ofMinutes(60);
    private static final Duration START = Duration.ofSeconds(10);

    private final Lineup lineup;
    private final Campaign campaign;
    private final ResultFolder folder;
    private final Progress progress;
    private final Live live;
    private final Map<Cell, Study> studies = new LinkedHashMap<>();

    private record Job(Cell cell, ModelVariant experiment) {}

    public ThesisRun(Lineup lineup, ResultFolder folder, Progress progress, Live live) {
        this.live = live;
        this.lineup = lineup;
        this.campaign = lineup.campaign();
        this.folder = folder;
        this.progress = progress;
    }

    /** A rough guess, since the recording lasts as long as the broker needs. */
    public static Duration expectedTime(Lineup lineup, List<Cell> cells) {
        Campaign campaign = lineup.campaign();
        double scale = Objects.requireNonNull(campaign.thesis()).scale();
        return cells.stream()
                .map(cell -> {
                    Duration whole = PublishedResults.brokerOf(campaign, cell).equals("mosquitto")
                            ? LIGHT_AT_ONE_PERCENT
                            : HEAVY_AT_ONE_PERCENT;
                    return START.plus(Collections.min(List.of(
                                    campaign.warmup(),
                                    lineup.broker(cell).spec().leastWarmup())))
                            .plus(Units.ofMs(scale
                                    * Units.toMs(whole)
                                    / (cell.cap().limits()
                                            ? Math.min(100, cell.cap().percent())
                                            : 100)))
                            .plus(trainingTime(campaign, ModelVariant.all(cell.cap()).stream()));
                })
                .reduce(Duration.ZERO, Duration::plus);
    }

    private static Duration trainingTime(Campaign campaign, Stream<ModelVariant> experiments) {
        Duration budget = campaign.train().budget();
        return experiments
                .map(each -> USUAL_READING.plus(
                        each.kind() == ModelKind.GRU
                                ? budget
                                : each.kind().neural()
                                        ? Collections.min(List.of(budget, USUAL_TRAINING))
                                        : Duration.ZERO))
                .reduce(Duration.ZERO, Duration::plus)
                .dividedBy(THREADS);
    }

    /** Begins no recording and no fit once {@code budget} is spent. */
    public void run(List<Cell> cells, Duration budget) {
        Countdown clock = new Countdown(budget);
        try (WorkFolder work = WorkFolder.lock(folder.path())) {
            Map<Cell, String> recorded = new HashMap<>();
            for (Cell cell : campaign.cells()) {
                Study.read(folder, cell).ifPresent(study -> {
                    recorded.put(cell, study.fingerprint());
                    if (cells.contains(cell)) {
                        studies.put(cell, study);
                    }
                });
            }
            OpenCells book = new OpenCells(lineup, work, progress);
            List<Cell> open = book.among(cells, recorded);
            for (int i = 0; i < open.size() && (i == 0 || !clock.expired()); i++) {
                String label =
                        cells.size() == 1 ? "" : "[" + (cells.size() - open.size() + i + 1) + "/" + cells.size() + "] ";
                attempt(open.get(i), book, label, new Countdown(expectedTime(lineup, open.subList(i, open.size()))));
            }
            fitAll(clock);
        }
    }

    /** The thesis's datasets are recorded one at a time, as it did. */
    private void attempt(Cell cell, OpenCells book, String label, Countdown expected) {
        if (!label.isEmpty()) {
            progress.note(label + cell.phrase());
        }
        CellProgress own = new CellProgress(
                progress,
                label.isEmpty() ? "" : cell.phrase(),
                doing -> progress.updateWhole(label + doing, expected.left()));
        try {
            record(cell, folder.clear(cell), book.fingerprint(cell, own), own);
        } catch (MachineException | InputException e) {
            book.fail(cell, e, own);
        }
    }

    private void record(Cell cell, Path home, String fingerprint, CellProgress own) {
        BrokerEntry.Resolved broker = lineup.broker(cell);
        Recording recording;
        try (LatencyLog log = live.logging(home);
                Bench bench = Bench.open(
                        broker.spec(),
                        campaign.settings(cell.cap(), broker.access(), cell.repeat())
                                .withSpeed(SpeedControl.FIXED),
                        Preparation.WARM,
                        home,
                        own)) {
            bench.observe(log);
            recording = Recorder.record(
                    bench, Plan.thesis(Objects.requireNonNull(campaign.thesis()).scale()), home.resolve("recording"));
        }
        keep(Study.of(cell, fingerprint, recording, own.takeWarnings()));
    }

    private void keep(Study study) {
        study.save(folder);
        studies.put(study.cell(), study);
    }

    private void fitAll(Countdown clock) {
        ExecutorService threads = Executors.newFixedThreadPool(THREADS);
        try {
            CompletionService<Optional<Fit>> finished = new ExecutorCompletionService<>(threads);
            IdentityHashMap<Future<Optional<Fit>>, Job> jobs = new IdentityHashMap<>();
            studies.values()
                    .forEach(study -> study.unfitted()
                            .forEach(experiment -> jobs.put(
                                    finished.submit(() -> clock.expired()
                                            ? Optional.empty()
                                            : Optional.of(Fit.of(experiment, folder.folderOf(study.cell()), campaign))),
                                    new Job(study.cell(), experiment))));
            int all = jobs.size();
            while (!jobs.isEmpty()) {
                progress.update(
                        "Training, " + (all - jobs.size()) + " of " + all + " fits done",
                        trainingTime(campaign, jobs.values().stream().map(Job::experiment)));
                Future<Optional<Fit>> next = finished.poll(1, TimeUnit.SECONDS);
                if (next != null) {
                    collect(Objects.requireNonNull(jobs.remove(next)), next);
                }
            }
        } catch (InterruptedException e) {
            throw new CancellationException("interrupted");
        } finally {
            threads.shutdownNow();
        }
    }

    private void collect(Job job, Future<Optional<Fit>> result) throws InterruptedException {
        try {
            result.get()
                    .ifPresent(fit ->
                            keep(Objects.requireNonNull(studies.get(job.cell)).with(fit)));
        } catch (ExecutionException e) {
            if (!(e.getCause() instanceof InputException || e.getCause() instanceof MachineException)) {
                throw ExceptionUtils.asRuntimeException(e.getCause());
            }
            progress.warn(job.cell.phrase() + " has no " + job.experiment.kind() + ": "
                    + e.getCause().getMessage());
        }
    }
}
