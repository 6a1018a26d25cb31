package org.brokercast.app.campaign;

import java.nio.file.Path;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.brokercast.engine.folder.WorkFolder;
import org.brokercast.model.Countdown;
import org.brokercast.model.InputException;
import org.brokercast.model.MachineException;
import org.brokercast.model.Progress;

/** Takes the unfinished cells of a locked folder in turn. A cell that fails is stored as such, and stops no other. */
public record CellLoop(Lineup lineup, WorkFolder work, Progress progress) {
    /** What a campaign does in one cell. */
    public interface Task {
        /** Measures the cell in its empty folder, and stores the result with the broker's fingerprint. */
        void run(Cell cell, Path home, String fingerprint, CellProgress progress);
    }

    /**
     * Refuses a broker that has changed, and begins no cell but the first once the budget is spent.
     *
     * @param finished the fingerprint of each cell that the folder holds, of whichever shard
     * @param expected about how long some cells take
     */
    public void run(
            List<Cell> cells,
            Map<Cell, String> finished,
            Countdown budget,
            Function<List<Cell>, Duration> expected,
            Task task) {
        finished.forEach((cell, fingerprint) -> work.measured(cell.broker(), fingerprint));
        List<Cell> open = work.remaining(cells, finished::containsKey, "cells", progress);
        Set<String> checked = new HashSet<>();
        // The models of a thesis campaign can be trained without its brokers, once all is recorded.
        if (!open.isEmpty() || lineup.campaign().thesis() == null) {
            finished.keySet().stream()
                    .filter(cell -> checked.add(cell.broker()))
                    .forEach(this::refuseChange);
        }
        for (int i = 0; i < open.size() && (i == 0 || !budget.expired()); i++) {
            String label =
                    cells.size() == 1 ? "" : "[" + (cells.size() - open.size() + i + 1) + "/" + cells.size() + "] ";
            if (!label.isEmpty()) {
                progress.note(label + open.get(i).phrase());
            }
            run(open.get(i), task, new CellProgress(progress, label, expected.apply(open.subList(i, open.size()))));
        }
    }

    /** A broker that cannot be found now is no change: its cells fail, and say why. */
    private void refuseChange(Cell cell) {
        try {
            work.requireSame(cell.broker(), lineup.broker(cell).fingerprint(progress));
        } catch (MachineException e) {
            progress.warn(String.valueOf(e.getMessage()));
        }
    }

    private void run(Cell cell, Task task, CellProgress own) {
        ResultFolder folder = new ResultFolder(work.path(), lineup.campaign());
        Path home = folder.clear(cell);
        try {
            String fingerprint = lineup.broker(cell).fingerprint(own);
            work.requireSame(cell.broker(), fingerprint);
            task.run(cell, home, fingerprint, own);
            work.measured(cell.broker(), fingerprint);
        } catch (MachineException | InputException e) {
            progress.note(cell.phrase() + " failed: " + e.getMessage());
            folder.save(CellResult.failed(cell, String.valueOf(e.getMessage()), own.warnings()));
        }
    }
}
