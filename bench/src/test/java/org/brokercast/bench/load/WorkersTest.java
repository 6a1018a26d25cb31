package org.brokercast.bench.load;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.brokercast.engine.Bench;
import org.brokercast.engine.Benches;
import org.brokercast.engine.Needs;
import org.brokercast.engine.Proxy;
import org.brokercast.engine.broker.catalog.BrokerEntry;
import org.brokercast.engine.mqtt.Protocol;
import org.brokercast.engine.tally.LoadPlan;
import org.brokercast.engine.tally.LoadWatcher;
import org.brokercast.engine.workers.LoadOrders;
import org.brokercast.engine.workers.Reporter;
import org.brokercast.engine.workers.WorkerLogs;
import org.brokercast.engine.workers.Workers;
import org.brokercast.model.MachineException;
import org.brokercast.model.Progress;
import org.brokercast.model.document.Documents;
import org.brokercast.model.requirement.Requirement;
import org.brokercast.model.requirement.Verdict;
import org.brokercast.model.workload.Profile;
import org.brokercast.model.workload.Roster;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** Workers as threads, with known faults between them and a real Mosquitto. */
@Tag("slow")
@Timeout(120)
class WorkersTest {
    private static final String PUBLISHERS =
            "{name: out, count: 6, stay: true, rate: 50/s, topic: 'a/{client}', payload: 12, qos: 0}";

    @TempDir
    Path folder;

    private Bench mosquitto;
    private Proxy proxy;
    private final ExecutorService threads = Executors.newCachedThreadPool();

    /** The worker whose second signal is held back. */
    private int heldBack = -1;

    /** The worker to which every signal takes long. */
    private int farAway = -1;

    @BeforeEach
    void start() throws IOException {
        Needs.program("mosquitto");
        mosquitto = Benches.start("mosquitto", Profile.DEFAULT, folder);
        proxy = new Proxy(mosquitto.broker().endpoint());
    }

    @AfterEach
    void stop() throws IOException {
        threads.shutdownNow();
        if (proxy != null) {
            proxy.close();
            mosquitto.close();
        }
    }

    private LoadResult run(String yaml, int seconds, String... required) throws IOException {
        Profile profile = Profile.read(Files.writeString(folder.resolve("profile.yaml"), yaml));
        LoadPlan plan = new LoadPlan(
                Roster.scaled(profile, 1),
                1,
                1,
                Duration.ofSeconds(seconds),
                Duration.ZERO,
                Duration.ofSeconds(2),
                1,
                List.of(),
                true,
                1);
        return LoadLeader.run(
                new LoadLeader.Hired(this::startThreads, 3, Duration.ofSeconds(60)),
                mosquitto.broker(),
                plan,
                Stream.of(required).map(Requirement::parse).toList(),
                new LoadWatcher() {},
                Progress.SILENT);
    }

    private Workers startThreads(LoadOrders orders, Duration longest, WorkerLogs logs) {
        IntStream.range(0, orders.workers())
                .forEach(worker -> threads.execute(() -> {
                    Reporter reporter =
                            new Reporter(line -> logs.line(worker, line), folder.resolve("signal-" + worker));
                    try {
                        LoadWorker.run(
                                orders,
                                worker,
                                BrokerEntry.resolve(proxy.url(), Map.of(), Map.of()),
                                Protocol.V311,
                                reporter);
                    } catch (MachineException e) {
                        reporter.say(Reporter.FAILED, e.getMessage());
                    }
                }));
        return new Workers() {
            @Override
            public void signal(int worker, String text) {
                long delay =
                        worker == farAway || (worker == heldBack && text.matches(".*\"measureAtMs\":\\d.*")) ? 6 : 0;
                Runnable write = () -> Documents.writeText(folder.resolve("signal-" + worker), text);
                if (delay == 0) {
                    write.run();
                } else {
                    CompletableFuture.delayedExecutor(delay, TimeUnit.SECONDS).execute(write);
                }
            }

            @Override
            public void close() {}
        };
    }

    private static boolean isClock(Proxy.Packet packet) {
        return new String(packet.bytes(), StandardCharsets.ISO_8859_1).contains("-clock/");
    }

    /** The number of a message of 12 bytes within its stream, or -1 for any other packet. */
    private static int sequence(Proxy.Packet packet) {
        return packet.type() == Proxy.PUBLISH && !isClock(packet)
                ? ByteBuffer.wrap(packet.bytes()).getInt(packet.bytes().length - 8)
                : -1;
    }

    @Test
    void aSecondCopyHidesNoLossInASharedGroupThatOtherWorkersSendTo() throws IOException {
        // The warm-up is over long before a stream's 400th message.
        proxy.inject(
                packet -> sequence(packet) == 400 ? Proxy.Fault.DROP : sequence(packet) == 401 ? Proxy.Fault.TWICE : 0);

        LoadResult load =
                run("groups: [" + PUBLISHERS + ", {name: in, count: 3, listen: true, filters: ['$share/g/a/#']}]", 9);

        assertThat(List.of(
                        load.messages().sent(),
                        load.messages().delivered(),
                        load.messages().lost(),
                        load.messages().duplicated(),
                        load.messages().unsettled()))
                .containsExactly(2700L, 2694L, 6L, 6L, 0L);
    }

    @Test
    void whatADroppedSubscriberMissesFromOtherWorkersIsNoLoss() throws IOException {
        LoadResult load = run(
                "{groups: [" + PUBLISHERS
                        + ", {name: in, count: 2, listen: true, filters: ['a/#'], connection: {reconnect: 400ms..1s}}], stages: [{hold: 1s}, {drop: 50%, group: in}, {hold: 3s}]}",
                4);

        assertThat(load.messages().missedWhileAway() + load.troubles().excused())
                .isPositive()
                .isEqualTo(2400 - load.messages().delivered());
        assertThat(load.messages().lost()).isZero();
        assertThat(load.recoveries().get(0).reconnectedSeconds()).isGreaterThanOrEqualTo(0.2);
    }

    @Test
    void aLimitWithinTheClocksBoundIsUndecidedAlsoWhereTheirTopicsAreForbidden() throws IOException {
        proxy.inject(packet -> isClock(packet) ? Proxy.Fault.DROP : 0);

        LoadResult load =
                run("groups: [" + PUBLISHERS + ", {name: in, count: 3, listen: true, filters: ['a/#']}]", 1, "p50<1us");

        assertThat(load.messages().delivered()).isEqualTo(900);
        assertThat(load.workers().clockBoundMs()).isPositive();
        assertThat(load.requirements().get(0).verdict()).isEqualTo(Verdict.UNDECIDED);
    }

    @Test
    void aWorkerWhoseSignalsAreAlwaysSlowIsGivenTheTime() throws IOException {
        farAway = 2;

        LoadResult load =
                run("groups: [" + PUBLISHERS + ", {name: in, count: 6, listen: true, filters: ['a/{client}']}]", 1);

        assertThat(load.workers().lost()).isEmpty();
        assertThat(load.messages().delivered()).isEqualTo(300);
    }

    @Test
    void aLateWorkerLeavesItUndecidedWithWhatTheOthersMeasured() throws IOException {
        heldBack = 2;

        LoadResult load = run(
                "groups: [" + PUBLISHERS + ", {name: in, count: 6, listen: true, filters: ['a/{client}']}]",
                1,
                "lost=0");

        assertThat(load.verdict()).isEqualTo(Verdict.UNDECIDED);
        assertThat(load.workers().lost()).singleElement().asString().contains("Worker 2", "late");
        assertThat(load.workers().clockBoundMs()).isNull();
        assertThat(List.of(load.messages().delivered(), load.messages().lost())).containsExactly(200L, 0L);
    }
}
