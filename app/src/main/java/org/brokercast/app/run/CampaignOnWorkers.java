package org.brokercast.app.run;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;
import org.brokercast.app.campaign.Cell;
import org.brokercast.app.campaign.CellResult;
import org.brokercast.app.campaign.Lineup;
import org.brokercast.app.campaign.ResultFolder;
import org.brokercast.app.campaign.Shard;
import org.brokercast.app.campaign.running.Timetable;
import org.brokercast.app.console.Console;
import org.brokercast.app.option.WorkerOptions;
import org.brokercast.app.worker.Orders;
import org.brokercast.app.worker.ShardWorker;
import org.brokercast.app.worker.WorkerJob;
import org.brokercast.app.worker.Zip;
import org.brokercast.engine.broker.sidecar.Sidecar;
import org.brokercast.engine.workers.Leader;
import org.brokercast.engine.workers.Reporter;
import org.brokercast.engine.workers.WorkerLogs;
import org.brokercast.model.InputException;
import org.brokercast.model.MachineException;
import org.brokercast.model.Units;
import org.brokercast.model.recording.Cap;
import org.brokercast.model.recording.SpeedControl;

/** A campaign whose shards run on workers, and whose cells come back into one folder. */
public final class CampaignOnWorkers {
    /** A broker that boots and warms up under its cap takes far longer than is expected. */
    private static final int MOST_TIMES_EXPECTED = 4;

    private static final Duration SLACK = Duration.ofHours(1);

    private final WorkerOptions options;
    private final Lineup lineup;
    private final SpeedControl speed;
    private final Console console;

    public CampaignOnWorkers(WorkerOptions options, Lineup lineup, SpeedControl speed, Console console) {
        this.options = options;
        this.lineup = lineup;
        this.console = console;
        // Nobody in a pod can change a quota.
        this.speed = options.onKubernetes() ? new SpeedControl(true, speed.referenceMicros()) : speed;
        InputException.require(
                lineup.campaign().rank() != null,
                "Workers run a campaign's file, and not the quick start or the thesis. Name one, or use --shard.");
        InputException.require(
                options.count() == 1
                        || lineup.brokers().values().stream()
                                .allMatch(broker -> broker.spec().launched()),
                "The workers would load a broker that is given by URL at the same time, and disturb each other. Use --workers 1.");
        lineup.brokers()
                .values()
                .forEach(broker -> broker.spec().admit(lineup.campaign().profile()));
        Shard.cells(options.count(), lineup.campaign());
    }

    public void showManifests(boolean json) {
        options.show(job(Shard.cells(options.count(), lineup.campaign())), json, console);
    }

    /** Runs the cells that a locked folder lacks. Returns a sentence on each worker that was lost. */
    public List<String> run(ResultFolder folder) {
        Set<Cell> finished = folder.results().stream()
                .filter(result -> result.findings() != null)
                .map(CellResult::cell)
                .collect(Collectors.toSet());
        List<List<Cell>> open = Shard.cells(options.count(), lineup.campaign()).stream()
                .map(shard ->
                        shard.stream().filter(cell -> !finished.contains(cell)).toList())
                .filter(shard -> !shard.isEmpty())
                .toList();
        if (!finished.isEmpty()) {
            console.note("Resuming: " + (options.count() - open.size()) + " of "
                    + Units.counted(options.count(), "shard") + " are finished.");
        }
        if (open.isEmpty()) {
            return List.of();
        }
        if (!options.onKubernetes() && open.size() > 1) {
            console.warn("The workers share this machine, and disturb each other's measurements.");
        }
        WorkerJob job = job(open);
        Path incoming = folder.path().resolve("incoming");
        FileUtils.deleteQuietly(incoming.toFile());
        try (Leader leader = new Leader(open.size(), logs -> options.start(job, logs, console), console)) {
            Leader.Listener collector = entry ->
                    collect(entry, open.get(entry.worker()), incoming.resolve("worker-" + entry.worker()), folder);
            leader.awaitReady(options.startTime(), collector);
            leader.await(Reporter.DONE, job.longest(), job.longest(), collector);
            return leader.lost();
        } finally {
            FileUtils.deleteQuietly(incoming.toFile());
        }
    }

    /** A cell enters the folder in one step, once all of it has arrived. */
    private void collect(WorkerLogs.Entry entry, List<Cell> shard, Path own, ResultFolder folder) {
        Path archive = own.resolve("cells.zip");
        try {
            if (entry.kind().equals(ShardWorker.PIECE)) {
                FileUtils.writeByteArrayToFile(archive.toFile(), entry.body(byte[].class), true);
            } else if (entry.kind().equals(ShardWorker.CELLS)) {
                Zip.extract(Files.newInputStream(archive), own);
                for (Cell cell : Stream.of(entry.body(Cell[].class))
                        .filter(shard::contains)
                        .toList()) {
                    Path home = folder.clear(cell);
                    Files.createDirectories(home.getParent());
                    Files.move(new ResultFolder(own, folder.campaign()).folderOf(cell), home);
                    console.note("Worker " + entry.worker() + " has sent " + cell.phrase() + ".");
                }
                FileUtils.deleteQuietly(own.toFile());
            }
        } catch (IOException e) {
            throw MachineException.unwritable(own, e);
        }
    }

    private WorkerJob job(List<List<Cell>> shards) {
        List<Sidecar> sidecars = new ArrayList<>();
        List<Orders.Place> places = new ArrayList<>();
        for (Cap cap : options.onKubernetes() ? lineup.campaign().caps() : List.<Cap>of()) {
            for (String broker : lineup.campaign().rivals(cap)) {
                Sidecar.of(lineup.broker(new Cell(broker, cap, 1)).spec(), cap).ifPresent(sidecar -> {
                    sidecars.add(sidecar);
                    places.add(new Orders.Place(broker, cap, sidecar.port()));
                });
            }
        }
        List<Orders.NamedBroker> brokers = lineup.brokers().entrySet().stream()
                .map(named -> Orders.NamedBroker.of(named.getKey(), named.getValue()))
                .toList();
        Duration expected = shards.stream()
                .map(shard -> new Timetable(lineup, null, false).expectedTime(shard, Timetable.Standing.FRESH))
                .max(Comparator.naturalOrder())
                .orElseThrow();
        return new WorkerJob(
                new Orders(
                        brokers,
                        lineup.campaign().protocol(),
                        null,
                        new Orders.Shards(lineup.campaign(), shards, speed, places)),
                shards.size(),
                options.startTime()
                        .plus(expected.multipliedBy(MOST_TIMES_EXPECTED))
                        .plus(SLACK),
                sidecars);
    }
}
