package org.brokercast.app.campaign;

import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.brokercast.app.live.Live;
import org.brokercast.bench.verify.Evidence;
import org.brokercast.engine.folder.WorkFolder;
import org.brokercast.model.Countdown;
import org.brokercast.model.Progress;
import org.brokercast.model.recording.Cap;
import org.brokercast.model.recording.Setup;
import org.brokercast.model.recording.SpeedControl;

/** Runs those of a campaign's cells that its folder does not hold yet. A cell that fails does not stop the others. */
public final class CampaignRun {
    private final Lineup lineup;
    private final ResultFolder folder;
    private final Progress progress;
    private final Live live;
    private final SpeedControl speed;
    private final List<CellResult> finished = new ArrayList<>();

    /** The {@code speed} applies to a new folder. Every later cell runs at the speed of the first. */
    public CampaignRun(Lineup lineup, ResultFolder folder, SpeedControl speed, Progress progress, Live live) {
        this.live = live;
        this.speed = speed;
        this.lineup = lineup;
        this.folder = folder;
        this.progress = progress;
    }

    /** Begins no cell once {@code budget} is spent. */
    public void run(List<Cell> cells, Duration budget) {
        run(cells, budget, CellKind.of(lineup.campaign()));
    }

    /** The same, for cells of a kind that the campaign does not tell. */
    public void run(List<Cell> cells, Duration budget, CellKind kind) {
        try (WorkFolder work = WorkFolder.lock(folder.path())) {
            folder.results().stream()
                    .filter(result -> result.findings() != null)
                    .forEach(finished::add);
            new CellLoop(lineup, work, progress)
                    .run(
                            cells,
                            finished.stream()
                                    .collect(Collectors.toMap(
                                            CellResult::cell, result -> String.valueOf(result.fingerprint()))),
                            new Countdown(budget),
                            open -> lineup.expectedTime(open)
                                    .plus(
                                            kind instanceof CellKind.QuickStart quick
                                                    ? quick.searching()
                                                    : Duration.ZERO),
                            (cell, home, fingerprint, own) -> runCell(cell, home, fingerprint, own, kind));
        }
    }

    private void runCell(Cell cell, Path home, String fingerprint, CellProgress own, CellKind kind) {
        Findings findings =
                new CellRun(lineup, cell, home, own).run(speedOfEarlierCells(), earlierEvidence(cell), kind, live);
        CellResult result = CellResult.finished(cell, fingerprint, findings, own.warnings());
        folder.save(result);
        finished.add(result);
    }

    private SpeedControl speedOfEarlierCells() {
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
        return earlier;
    }

    private List<Evidence> earlierEvidence(Cell cell) {
        List<CellResult> earlier = finished.stream()
                .filter(result -> result.cell().repeat() < cell.repeat())
                .toList();
        return IntStream.range(0, lineup.campaign().requirements().size())
                .mapToObj(i -> evidence(earlier, cell.broker(), cell.cap(), i))
                .toList();
    }

    /** What all repeats of a broker and cap saw of one requirement, in the order of the repeats. */
    public static Evidence evidence(List<CellResult> results, String broker, Cap cap, int requirement) {
        return CellResult.repeats(results, broker, cap).stream()
                .map(result -> Objects.requireNonNull(result.findings())
                        .requirements()
                        .get(requirement)
                        .evidence())
                .reduce(Evidence.NONE, Evidence::then);
    }
}
