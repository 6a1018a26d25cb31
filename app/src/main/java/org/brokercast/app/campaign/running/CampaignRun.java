package org.brokercast.app.campaign.running;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import org.brokercast.app.campaign.Campaign;
import org.brokercast.app.campaign.Cell;
import org.brokercast.app.campaign.CellResult;
import org.brokercast.app.campaign.Findings;
import org.brokercast.app.campaign.ResultFolder;
import org.brokercast.app.campaign.results.Results;
import org.brokercast.app.live.Live;
import org.brokercast.engine.folder.WorkFolder;
import org.brokercast.model.Countdown;
import org.brokercast.model.InputException;
import org.brokercast.model.MachineException;
import org.brokercast.model.Progress;
import org.brokercast.model.recording.Cap;
import org.brokercast.model.recording.Setup;
import org.brokercast.model.recording.SpeedControl;

/**
 * Runs those of a campaign's cells that its folder does not hold yet, the cells of one repeat side by side. A cell that fails does
 * not stop the others.
 */
public final class CampaignRun {
    private final Campaign campaign;
    private final ResultFolder folder;
    private final Progress progress;
    private final Live live;
    private final List<CellResult> finished = new ArrayList<>();
    private final Map<Entrant, RunningBroker> brokers = new LinkedHashMap<>();

    /** Those that did not start beside others, perhaps for a port or a file that they share. */
    private final Set<Entrant> crowdedOut = new LinkedHashSet<>();

    private final List<Cell> open = new ArrayList<>();
    private Timetable timetable;
    private SpeedControl speed;
    private Countdown budget = new Countdown(Duration.ZERO);
    private boolean alone;
    private boolean begun;
    private volatile String doing = "";

    /** The {@code speed} applies to a new folder. Every later cell runs at the speed of the first. */
    public CampaignRun(Timetable timetable, ResultFolder folder, SpeedControl speed, Progress progress, Live live) {
        this.live = live;
        this.speed = speed;
        this.timetable = timetable;
        this.campaign = timetable.lineup().campaign();
        this.folder = folder;
        this.progress = progress;
    }

    /** Shortens the measurements to fit a budget, and begins no repeat but the first that would outlast it. */
    public void run(List<Cell> cells, Duration time) {
        budget = new Countdown(time);
        alone = cells.size() == 1;
        try (WorkFolder work = WorkFolder.lock(folder.path())) {
            folder.results().stream()
                    .filter(result -> result.findings() != null)
                    .forEach(finished::add);
            takeSpeedOfEarlierCells();
            OpenCells book = new OpenCells(timetable.lineup(), work, progress);
            open.addAll(book.among(
                    cells,
                    finished.stream()
                            .collect(Collectors.toMap(
                                    CellResult::cell, result -> String.valueOf(result.fingerprint())))));
            timetable.sittings(open).forEach(sitting -> sit(sitting, book));
            for (Entrant entrant : List.copyOf(crowdedOut)) {
                crowdedOut.remove(entrant);
                progress.note(entrant.broker() + " " + entrant.cap().phrase()
                        + " did not start beside the others, and now runs alone.");
                timetable
                        .sittings(open.stream()
                                .filter(cell -> Entrant.of(cell).equals(entrant))
                                .toList())
                        .forEach(sitting -> sit(sitting, book));
            }
        }
    }

    private void takeSpeedOfEarlierCells() {
        SpeedControl earlier = finished.stream()
                .map(result -> Objects.requireNonNull(result.findings()).setup())
                .filter(setup -> setup.broker().launched())
                .map(Setup::sameSpeed)
                .findFirst()
                .orElse(speed);
        if (!earlier.honours(speed)) {
            progress.warn(
                    "--fixed-quota and --reference are ignored: the remaining cells run as the folder's finished ones did.");
        }
        speed = earlier;
    }

    private void sit(List<List<Cell>> repeats, OpenCells book) {
        try {
            for (List<Cell> repeat : repeats) {
                Set<Cap> settled = Results.of(campaign, finished).settled();
                open.removeIf(cell -> !campaign.needs(cell) && settled.contains(cell.cap()));
                List<Cell> cells = repeat.stream()
                        .filter(cell -> open.contains(cell) && !crowdedOut.contains(Entrant.of(cell)))
                        .toList();
                if (!cells.isEmpty() && fits(cells)) {
                    begun = true;
                    runRepeat(cells, book);
                }
            }
        } finally {
            SideBySide.finish(brokers.values().stream()
                    .<Runnable>map(broker -> broker::close)
                    .toList());
            brokers.clear();
        }
    }

    private boolean fits(List<Cell> cells) {
        if (cells.stream().anyMatch(campaign::needs)) {
            timetable = timetable.fitting(budget.left(), open, standing());
        }
        return !begun || timetable.expectedTime(cells, standing()).compareTo(budget.left()) <= 0;
    }

    private Timetable.Standing standing() {
        return new Timetable.Standing(
                brokers.keySet().stream()
                        .filter(entrant ->
                                Objects.requireNonNull(brokers.get(entrant)).runs())
                        .collect(Collectors.toSet()),
                finished.stream()
                        .filter(result ->
                                Objects.requireNonNull(result.findings()).training() != null)
                        .map(result -> Entrant.of(result.cell()))
                        .collect(Collectors.toSet()));
    }

    private void runRepeat(List<Cell> cells, OpenCells book) {
        Timetable.Standing standing = standing();
        Duration left = Collections.max(List.of(
                timetable.estimate(open, standing, budget.left()).likely(), timetable.expectedTime(cells, standing)));
        String label = campaign.repeats() == 1 ? "" : "Repeat " + cells.get(0).repeat() + ": ";
        List<CellRun> runs = new ArrayList<>();
        try {
            cells.forEach(
                    cell -> runs.add(new CellRun(timetable, cell, brokerOf(cell), folder.clear(cell), finished, live)));
            for (Step step : Step.values()) {
                List<CellRun> taking = runs.stream()
                        .filter(run -> run.failure().isEmpty() && timetable.takes(step, run.cell, standing))
                        .toList();
                Countdown expected = new Countdown(left);
                take(
                        step,
                        taking,
                        book,
                        () -> progress.updateWhole(alone ? doing : label + step.activity, expected.left()));
                left = left.minus(timetable.time(
                        step, taking.stream().map(run -> run.cell).toList()));
                if (step == Step.START && cells.size() > 1) {
                    taking.stream()
                            .filter(run -> run.failure().isPresent()
                                    && book.lineup().broker(run.cell).spec().launched())
                            .forEach(run -> crowdedOut.add(Entrant.of(run.cell)));
                }
            }
        } finally {
            runs.forEach(CellRun::close);
        }
        runs.forEach(run -> store(run, book));
    }

    private RunningBroker brokerOf(Cell cell) {
        String subject = alone ? "" : cell.broker() + " " + cell.cap().phrase();
        return brokers.computeIfAbsent(
                Entrant.of(cell),
                entrant -> new RunningBroker(new CellProgress(progress, subject, now -> doing = now)));
    }

    private void take(Step step, List<CellRun> runs, OpenCells book, Runnable show) {
        List<CellRun> rest = new ArrayList<>(runs);
        // The first broker that we started measures the reference speed for all.
        for (CellRun run : runs) {
            if (step == Step.CAP
                    && speed.referenceMicros() == null
                    && book.lineup().broker(run.cell).spec().launched()) {
                rest.remove(run);
                run.take(step, new CellRun.Company(book, speed, 1));
                speed = run.speed().orElse(speed);
            }
        }
        CellRun.Company company = new CellRun.Company(book, speed, runs.size());
        SideBySide.run(
                rest.stream()
                        .map(run -> new SideBySide.Job(timetable.need(step, run.cell), () -> run.take(step, company)))
                        .toList(),
                Timetable.ROOM,
                () -> {
                    synchronized (progress) {
                        show.run();
                    }
                });
    }

    private void store(CellRun run, OpenCells book) {
        RunningBroker broker = brokerOf(run.cell);
        try {
            Findings findings = run.findings();
            CellResult result =
                    CellResult.finished(run.cell, broker.fingerprint(), findings, broker.progress.takeWarnings());
            folder.save(result);
            finished.add(result);
        } catch (MachineException | InputException e) {
            book.fail(run.cell, e, broker.progress);
        }
        if (!crowdedOut.contains(Entrant.of(run.cell))) {
            open.remove(run.cell);
        }
    }
}
