package org.brokercast.app.campaign.running;

import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.brokercast.app.campaign.Cell;
import org.brokercast.app.campaign.CellResult;
import org.brokercast.app.campaign.Lineup;
import org.brokercast.app.campaign.ResultFolder;
import org.brokercast.engine.folder.WorkFolder;
import org.brokercast.model.MachineException;
import org.brokercast.model.Progress;

/** Says which cells a locked folder still lacks, and keeps results of different builds of a broker apart. */
public record OpenCells(Lineup lineup, WorkFolder work, Progress progress) {
    /**
     * Refuses a broker that has changed.
     *
     * @param finished the fingerprint of each cell that the folder holds, of whichever shard
     */
    public List<Cell> among(List<Cell> cells, Map<Cell, String> finished) {
        finished.forEach((cell, fingerprint) -> work.measured(cell.broker(), fingerprint));
        List<Cell> open = work.remaining(cells, finished::containsKey, "cells", progress);
        Set<String> checked = new HashSet<>();
        // The models of a thesis campaign can be trained without its brokers, once all is recorded.
        if (!open.isEmpty() || lineup.campaign().thesis() == null) {
            finished.keySet().stream()
                    .filter(cell -> checked.add(cell.broker()))
                    .forEach(this::refuseChange);
        }
        return open;
    }

    /** A broker that cannot be found now is no change: its cells fail, and say why. */
    private void refuseChange(Cell cell) {
        try {
            work.requireSame(cell.broker(), lineup.broker(cell).fingerprint(progress));
        } catch (MachineException e) {
            progress.warn(String.valueOf(e.getMessage()));
        }
    }

    /** Of a broker that is about to start. It refuses one that has changed since an earlier cell. */
    public String fingerprint(Cell cell, Progress own) {
        synchronized (work) {
            String fingerprint = lineup.broker(cell).fingerprint(own);
            work.requireSame(cell.broker(), fingerprint);
            work.measured(cell.broker(), fingerprint);
            return fingerprint;
        }
    }

    /** Stores a cell as failed, which stops no other. */
    public void fail(Cell cell, RuntimeException why, CellProgress own) {
        progress.note(cell.phrase() + " failed: " + why.getMessage());
        new ResultFolder(work.path(), lineup.campaign())
                .save(CellResult.failed(cell, String.valueOf(why.getMessage()), own.takeWarnings()));
    }
}
