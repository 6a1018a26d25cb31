package org.brokercast.app.campaign;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.brokercast.bench.verify.Evidence;
import org.brokercast.model.Countdown;
import org.brokercast.model.InputException;
import org.brokercast.model.MachineException;
import org.brokercast.model.Progress;
import org.brokercast.model.recording.Cap;

/** Runs those of a campaign's cells that its folder does not hold yet. A cell that fails does not stop the others. */
public final class CampaignRun {
    private final Lineup lineup;
    private final ResultFolder folder;
    private final Progress progress;
    private final List<CellResult> finished = new ArrayList<>();

    public CampaignRun(Lineup lineup, ResultFolder folder, Progress progress) {
        this.lineup = lineup;
        this.folder = folder;
        this.progress = progress;
    }

    /** Begins no cell once {@code budget} is spent. */
    public void run(List<Cell> cells, Duration budget) {
        Countdown clock = new Countdown(budget);
        ResultFolder.exclusively(folder.path(), () -> {
            folder.results().stream()
                    .filter(result -> result.findings() != null)
                    .forEach(finished::add);
            finished.stream()
                    .collect(Collectors.toMap(
                            result -> result.cell().broker(), CellResult::cell, (first, other) -> first))
                    .values()
                    .forEach(this::refuseChange);
            List<Cell> open = cells.stream()
                    .filter(cell ->
                            finished.stream().noneMatch(result -> result.cell().equals(cell)))
                    .toList();
            if (open.size() < cells.size()) {
                progress.note(
                        "Resuming: " + (cells.size() - open.size()) + " of " + cells.size() + " cells are finished.");
            }
            for (int i = 0; i < open.size() && (i == 0 || !clock.expired()); i++) {
                String label =
                        cells.size() == 1 ? "" : "[" + (cells.size() - open.size() + i + 1) + "/" + cells.size() + "] ";
                runCell(open.get(i), label, lineup.expectedTime(open.subList(i, open.size())));
            }
        });
    }

    /** A broker that cannot be found now is no change: its cells fail, and say why. */
    private void refuseChange(Cell cell) {
        try {
            unchanged(cell);
        } catch (MachineException e) {
            progress.warn(String.valueOf(e.getMessage()));
        }
    }

    private String unchanged(Cell cell) {
        String fingerprint = lineup.broker(cell).fingerprint(progress);
        if (finished.stream()
                .anyMatch(result ->
                        result.cell().broker().equals(cell.broker()) && !fingerprint.equals(result.fingerprint()))) {
            throw folder.changed(cell);
        }
        return fingerprint;
    }

    private void runCell(Cell cell, String label, Duration expected) {
        CellProgress own = new CellProgress(progress, label, expected);
        Pipeline pipeline = new Pipeline(lineup, cell, folder.clear(cell), own);
        if (!label.isEmpty()) {
            progress.note(label + cell.phrase());
        }
        try {
            CellResult result =
                    CellResult.finished(cell, unchanged(cell), pipeline.run(earlierEvidence(cell)), own.warnings());
            folder.save(result);
            finished.add(result);
        } catch (MachineException | InputException e) {
            progress.note(cell.phrase() + " failed: " + e.getMessage());
            folder.save(CellResult.failed(cell, String.valueOf(e.getMessage()), own.warnings()));
        }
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
