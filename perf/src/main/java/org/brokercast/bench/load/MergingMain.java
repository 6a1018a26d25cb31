package org.brokercast.bench.load;

import java.io.IOException;
import java.io.StringReader;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.brokercast.engine.broker.catalog.BrokerEntry;
import org.brokercast.engine.cap.Accounts;
import org.brokercast.engine.tally.LoadPlan;
import org.brokercast.engine.tally.LoadWatcher;
import org.brokercast.engine.tally.Tally;
import org.brokercast.engine.tally.WorkerSecond;
import org.brokercast.engine.workers.LoadOrders;
import org.brokercast.engine.workers.Reporter;
import org.brokercast.engine.workers.SteadyClock;
import org.brokercast.engine.workers.WorkerLogs;
import org.brokercast.engine.workers.Workers;
import org.brokercast.model.Countdown;
import org.brokercast.model.Progress;
import org.brokercast.model.Units;
import org.brokercast.model.document.Documents;
import org.brokercast.model.recording.Cap;
import org.brokercast.model.requirement.LoadLatency;
import org.brokercast.model.workload.Profile;
import org.brokercast.model.workload.Roster;

/** Feeds a leader the made-up logs of many workers as fast as it takes them, in a JVM with a small heap. */
public final class MergingMain {
    private static final int WORKERS = 200;
    private static final int SECONDS = 120;
    private static final int MESSAGES_A_SECOND = 2500;
    private static final int DIFFERENT_SECONDS = 16;

    private MergingMain() {}

    public static String[] command() {
        String classPath = Stream.of(System.getProperty("java.class.path").split(":", -1))
                .map(entry -> Path.of(entry).toAbsolutePath().toString())
                .collect(Collectors.joining(":"));
        return new String[] {
            System.getProperty("java.home") + "/bin/java", "-Xmx384m", "-cp", classPath, MergingMain.class.getName()
        };
    }

    public static void main(String[] arguments) {
        LoadPlan plan = new LoadPlan(
                Roster.scaled(Profile.namedForLoad("open-point-to-point-large", Path.of("")), 10),
                1,
                1,
                Duration.ofSeconds(SECONDS),
                Duration.ZERO,
                Duration.ofSeconds(15),
                1,
                List.of(),
                true,
                1);
        List<Tally.Packed> tallies = IntStream.range(0, DIFFERENT_SECONDS)
                .mapToObj(MergingMain::madeUp)
                .toList();
        Countdown clock = new Countdown(Duration.ZERO);
        LoadResult result = LoadLeader.run(
                new LoadLeader.Hired((orders, longest, logs) -> start(logs, tallies), WORKERS, Duration.ofMinutes(1)),
                BrokerEntry.resolve("mqtt://localhost", Map.of(), Map.of())
                        .spec()
                        .start(Cap.NONE, Path.of(""), Progress.SILENT),
                plan,
                List.of(),
                new LoadWatcher() {},
                Progress.SILENT);
        double seconds = Units.toMs(clock.spent()) / 1000;
        System.out.println(Units.format(
                "%d s of %d workers and %d clients were merged in %.1f s, which is %.1f times real time: %d of %d latencies. A second is %d bytes of log.",
                SECONDS,
                WORKERS,
                plan.roster().clients(),
                seconds,
                SECONDS / seconds,
                result.latencies().delivery().count(),
                (long) WORKERS * SECONDS * MESSAGES_A_SECOND,
                Documents.toTree(tallies.get(0)).toString().length()));
        Accounts.processFile(ProcessHandle.current().pid(), "status").stream()
                .filter(line -> line.startsWith("VmHWM"))
                .forEach(line -> System.out.println("The process's resident memory peaked at "
                        + Long.parseLong(line.replaceAll("\\D", "")) / 1024 + " MB."));
    }

    /** Latencies that spread over three orders of magnitude, so that the histograms are full. */
    private static Tally.Packed madeUp(int seed) {
        SplittableRandom random = new SplittableRandom(seed);
        Tally tally = new Tally();
        for (int i = 0; i < MESSAGES_A_SECOND; i++) {
            List.of(Tally.Count.SENT, Tally.Count.OFFERED, Tally.Count.DELIVERED)
                    .forEach(count -> tally.add(count, 1));
            for (LoadLatency kind : LoadLatency.values()) {
                tally.time(kind, Math.exp(2 + random.nextGaussian()), 1);
            }
            tally.lag.recordValue(random.nextInt(2000));
        }
        return tally.pack();
    }

    private static Workers start(WorkerLogs logs, List<Tally.Packed> tallies) {
        CompletableFuture<Double> measureAtMs = new CompletableFuture<>();
        List<Reporter> workers = IntStream.range(0, WORKERS)
                .mapToObj(worker -> new Reporter(line -> read(logs, worker, line), Path.of("")))
                .toList();
        new Thread(() -> {
                    workers.forEach(worker -> {
                        worker.say(Reporter.READY, new LoadOrders.Ready(SteadyClock.now(), 1));
                        worker.say(LoadOrders.WARM, true);
                    });
                    double startMs = measureAtMs.join();
                    for (int second = 0; second < SECONDS; second++) {
                        for (int worker = 0; worker < WORKERS; worker++) {
                            workers.get(worker)
                                    .say(
                                            LoadOrders.SECOND,
                                            new WorkerSecond(
                                                    startMs + 1000 * second,
                                                    startMs + 1000 * (second + 1),
                                                    LoadWatcher.Phase.MEASURING,
                                                    5000,
                                                    0,
                                                    true,
                                                    tallies.get((second + worker) % tallies.size())));
                        }
                    }
                    workers.forEach(worker -> worker.say(
                            Reporter.DONE,
                            new LoadOrders.Done(5000, SECONDS, 0, 0, null, null, true, new Tally().pack())));
                })
                .start();
        return new Workers() {
            @Override
            public void signal(int worker, String text) {
                Double at = Documents.fromJson(text, LoadOrders.Signal.class, "signal")
                        .measureAtMs();
                if (at != null) {
                    measureAtMs.complete(at);
                }
            }

            @Override
            public void close() {}
        };
    }

    private static void read(WorkerLogs logs, int worker, String line) {
        try {
            logs.read(worker, new StringReader(line + "\n"));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
