package org.brokercast.app.worker;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Function;
import java.util.function.ToIntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.commons.io.FileUtils;
import org.brokercast.app.campaign.Cell;
import org.brokercast.app.campaign.Lineup;
import org.brokercast.app.campaign.ResultFolder;
import org.brokercast.app.campaign.running.CampaignRun;
import org.brokercast.app.campaign.running.Timetable;
import org.brokercast.app.live.Live;
import org.brokercast.engine.broker.BrokerSpec;
import org.brokercast.engine.broker.catalog.BrokerEntry;
import org.brokercast.engine.broker.sidecar.SidecarSpec;
import org.brokercast.engine.workers.Reporter;
import org.brokercast.model.MachineException;
import org.brokercast.model.recording.Cap;

/** One worker of a campaign. It sends its cells back through its log, those of all rivals together, so that none is without the others. */
public final class ShardWorker {
    /** A piece of an archive of cells, and the end of that archive with the list of its cells. */
    public static final String PIECE = "piece";

    public static final String CELLS = "cells";

    private static final int PIECE_BYTES = 48_000;

    /** A node keeps only the last few MB of a log, so it must not be written faster than it is read. */
    private static final Duration PIECE_PAUSE = Duration.ofMillis(50);

    private ShardWorker() {}

    static void run(
            Orders orders, Orders.Shards shards, int number, Map<String, String> environment, Reporter reporter) {
        Path scratch = FileUtils.getTempDirectory().toPath();
        Map<String, BrokerEntry.Resolved> brokers = new LinkedHashMap<>();
        orders.brokers()
                .forEach(named -> brokers.put(
                        named.name(),
                        inPod(named.name(), named.resolve(environment), shards.sidecars(), scratch, reporter)));
        Lineup lineup = new Lineup(shards.campaign(), brokers);
        ResultFolder folder = ResultFolder.claim(scratch.resolve("results"), shards.campaign());
        reporter.say(Reporter.READY, true);
        Collection<List<Cell>> rounds = shards.cells().get(number).stream()
                .collect(Collectors.groupingBy(
                        cell -> List.of(cell.cap(), cell.repeat()), LinkedHashMap::new, Collectors.toList()))
                .values();
        for (List<Cell> rivals : rounds) {
            new CampaignRun(new Timetable(lineup, null, false), folder, shards.speed(), reporter, Live.UNSEEN)
                    .run(rivals, ChronoUnit.CENTURIES.getDuration());
            send(rivals, folder, reporter);
        }
        reporter.say(Reporter.DONE, true);
    }

    private static BrokerEntry.Resolved inPod(
            String name, BrokerEntry.Resolved broker, List<Orders.Place> places, Path scratch, Reporter reporter) {
        ToIntFunction<Cap> number = cap -> IntStream.range(0, places.size())
                .filter(i -> places.get(i).broker().equals(name)
                        && places.get(i).cap().equals(cap))
                .findFirst()
                .orElseThrow();
        Function<Cap, String> container = cap -> WorkerCommand.sidecar(number.applyAsInt(cap));
        BrokerSpec beside = new SidecarSpec(
                broker.spec(),
                container.andThen(scratch::resolve),
                cap -> places.get(number.applyAsInt(cap)).port(),
                cap -> reporter.signal(SidecarNews.class)
                        .map(news -> news.endings().get(container.apply(cap))));
        return places.isEmpty() || !broker.spec().launched()
                ? broker
                : new BrokerEntry.Resolved(beside, broker.access(), broker.entry(), broker.folder());
    }

    private static void send(List<Cell> cells, ResultFolder folder, Reporter reporter) {
        Path archive = folder.path().resolveSibling("cells.zip");
        Map<String, Path> files = new TreeMap<>();
        cells.forEach(cell -> FileUtils.listFiles(folder.folderOf(cell).toFile(), null, true)
                .forEach(file ->
                        files.put(folder.path().relativize(file.toPath()).toString(), file.toPath())));
        try {
            Zip.write(files, Files.newOutputStream(archive));
            try (InputStream in = Files.newInputStream(archive)) {
                for (byte[] piece = in.readNBytes(PIECE_BYTES); piece.length > 0; piece = in.readNBytes(PIECE_BYTES)) {
                    reporter.say(PIECE, piece);
                    LockSupport.parkNanos(PIECE_PAUSE.toNanos());
                }
            }
        } catch (IOException e) {
            throw MachineException.unwritable(archive, e);
        }
        reporter.say(CELLS, cells);
    }
}
