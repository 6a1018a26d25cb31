package org.brokercast.app.campaign.running;

import java.nio.file.Path;
import java.util.Objects;
import org.brokercast.app.campaign.Cell;
import org.brokercast.engine.Bench;
import org.brokercast.engine.Preparation;
import org.brokercast.engine.broker.catalog.BrokerEntry;
import org.jspecify.annotations.Nullable;

/** An {@link Entrant}'s broker for as long as it runs. Its log stays in the folder of the cell that started it. */
final class RunningBroker implements AutoCloseable {
    final CellProgress progress;
    private @Nullable Bench bench;
    private String fingerprint = "";

    RunningBroker(CellProgress progress) {
        this.progress = progress;
    }

    void start(OpenCells book, Cell cell, Path folder) {
        fingerprint = book.fingerprint(cell, progress);
        BrokerEntry.Resolved broker = book.lineup().broker(cell);
        bench = Bench.open(
                broker.spec(),
                book.lineup().campaign().settings(cell.cap(), broker.access(), cell.repeat()),
                Preparation.NONE,
                folder,
                progress);
    }

    boolean runs() {
        return bench != null;
    }

    Bench bench() {
        return Objects.requireNonNull(bench);
    }

    String fingerprint() {
        return fingerprint;
    }

    @Override
    public void close() {
        Bench open = bench;
        bench = null;
        if (open != null) {
            open.close();
        }
    }
}
