package org.brokercast.app;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.net.ConnectException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.FutureTask;
import org.HdrHistogram.EncodableHistogram;
import org.HdrHistogram.Histogram;
import org.HdrHistogram.HistogramLogReader;
import org.brokercast.app.console.ExitCode;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Timeout(120)
class LoadCommandTest {
    private static final String QUICK = "load --broker mosquitto --warmup 1ms --json ";

    @TempDir
    Path folder;

    private Path profile(String yaml) throws IOException {
        return Files.writeString(folder.resolve("fleet.yaml"), yaml);
    }

    private static JsonNode load(String words, Path... paths) throws IOException {
        Programs.need("mosquitto");
        return Invocation.of(QUICK + words, paths).json(ExitCode.DONE);
    }

    @ParameterizedTest
    @CsvSource({
        "--qos 0 --protocol 3.1.1,0,600",
        "--qos 1 --threads 3,200,600",
        "--qos 2 --payload 20000,200,600",
        "--tls,200,600",
        "--shared --source-address 127.0.0.1,200,200"
    })
    void theShortFormAccountsForEveryMessage(String options, int acknowledged, int delivered) throws IOException {
        JsonNode load = load("--publishers 20 --rate 10/s --subscribers 3 --duration 1s " + options);

        assertThat(List.of("sent", "acknowledged", "delivered", "lost", "duplicated", "errors"))
                .map(field -> load.get(field).asInt())
                .containsExactly(200, acknowledged, delivered, 0, 0, 0);
        assertThat(load.at("/delivery/p50Ms").asDouble())
                .isPositive()
                .isLessThanOrEqualTo(load.at("/delivery/p99Ms").asDouble());
    }

    @Test
    void theFolderHoldsTheHistogramsTheRowsAndTheVerdict() throws IOException {
        Path out = folder.resolve("out");
        JsonNode load = load("--publishers 10 --rate 20/s --duration 1s --require lost=0 --rows --out {}", out);

        long timed = 0;
        try (HistogramLogReader log =
                new HistogramLogReader(out.resolve("latency.hlog").toFile())) {
            for (EncodableHistogram next = log.nextIntervalHistogram();
                    next != null;
                    next = log.nextIntervalHistogram()) {
                timed += next.getTag().equals("delivery") ? ((Histogram) next).getTotalCount() : 0;
            }
        }
        assertThat(timed).isEqualTo(200);
        assertThat(Files.readAllLines(out.resolve("rows.csv")))
                .filteredOn(row -> row.startsWith("delivery,"))
                .hasSize(200);
        assertThat(new ObjectMapper()
                        .readTree(out.resolve("load.json").toFile())
                        .get("warnings"))
                .isEqualTo(load.get("warnings"));
        assertThat(out.resolve("junit.xml")).content().contains("lost=0").doesNotContain("<failure");
        JsonNode released = new ObjectMapper().readTree(new File("src/test/resources/formats-v1/load.json"));
        assertThat(load.fieldNames()).toIterable().containsAll(released::fieldNames);
        Invocation.of(QUICK + "--publishers 1 --out {}", out).assertRefused(ExitCode.BAD_INPUT, out.toString());
    }

    @Test
    void aRequirementThatFailsExitsWithOne() throws IOException {
        Programs.need("mosquitto");
        Files.writeString(
                folder.resolve("few.conf"), "listener {port} {bind}\nallow_anonymous true\nmax_connections 5\n");
        Path broker = Files.writeString(folder.resolve("few.yaml"), "{broker: mosquitto, config: few.conf}");
        JsonNode load = Invocation.of(
                        "load --broker {} --publishers 9 --duration 1s --warmup 1ms --deadline 1s --require lost=0 --json",
                        broker)
                .json(ExitCode.FAILS);
        assertThat(load.get("connected").asInt()).isLessThan(10);
        assertThat(Invocation.against(load))
                .anyMatch(finding ->
                        finding.matches("the whole load is carried fails: \\d+ clients? had no working connection.*"));
    }

    @Test
    void theAnswerLeadsWithALossAndQuotesTheBrokerOnItsCause() throws IOException {
        Programs.need("mosquitto");
        Files.writeString(
                folder.resolve("short.conf"),
                "listener {port} {bind}\nallow_anonymous true\nmax_queued_messages 1\nmax_inflight_messages 1\n");
        Path broker =
                Files.writeString(folder.resolve("short.yaml"), "{name: short, broker: mosquitto, config: short.conf}");
        Invocation run = Invocation.of(
                "load --broker {} --profile {} --duration 1s --warmup 1ms --deadline 1s", broker, profile("""
                groups:
                  - {name: out, count: 5, stay: true, rate: 20/s, topic: a}
                  - {name: in, count: 1, listen: true, filters: [a], connection: {readRate: 1/s}}
                """));

        assertThat(run.out())
                .containsPattern("(?m)^short lost \\d+ of 100 deliveries")
                .contains("Outgoing messages are being dropped")
                .doesNotContain("none was lost");
    }

    @Test
    void keptSessionsMissNothingOverADropAndRecoveryIsTimed() throws IOException {
        JsonNode load = load("--profile {}", profile("""
        connection: {session: kept, reconnect: 200ms..1s}
        groups:
          - {name: devices, count: 10, stay: true, rate: 20/s, topic: "d/{client}"}
          - {name: readers, count: 2, listen: true, filters: ["d/+"]}
        stages: [{hold: 1s}, {drop: 100%, group: readers}, {hold: 2s}]
        """));

        assertThat(List.of("sent", "delivered", "lost", "missedWhileAway"))
                .map(field -> load.get(field).asInt())
                .containsExactly(600, 1200, 0, 0);
        assertThat(load.at("/connect/count").asInt()).isEqualTo(14);
        assertThat(load.at("/recoveries/0/reconnectedSeconds").asDouble()).isGreaterThanOrEqualTo(0.1);
    }

    @ParameterizedTest
    @CsvSource({"open-fan-out,11,10", "open-point-to-point,20,10", "open-fan-in,11,10", "open-connect,1,0"})
    void theOpenSuiteScales(String name, int clients, int delivered) throws IOException {
        JsonNode load = load(
                "--profile " + name + " --duration 1s --scale " + (name.equals("open-connect") ? "0.0001" : "0.01"));
        assertThat(load.get("connected").asInt()).isEqualTo(clients);
        assertThat(load.get("delivered").asInt()).isEqualTo(delivered);
    }

    @Test
    void clientsThatComeAndGoRunTheirSessions() throws IOException {
        JsonNode load =
                load("--clients 10 --threads 2 --duration 2s --profile {}", profile("{think: 0..20ms, topics: 2}"));
        assertThat(load.get("delivered").asInt()).isPositive();
        assertThat(load.get("lost").asInt()).isZero();
        assertThat(load.get("outOfOrder").asText()).isEqualTo("0");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
        {stay: true, identity: {clientId: "m-{clinet}"}}         | cannot hold {clinet}
        {stay: true, identity: {clientId: meter}}                | {client}
        {streams: [{name: s, rate: 1/s, topic: a}]}              | nobody can receive
        {stay: true, message: {template: "{stamp}{random:9..1}"}} | lower bound comes first
        {stay: true, stages: [{drop: 30%}]}                      | needs time after it
        """)
    void anImpossibleProfileIsRefusedBeforeAnythingConnects(String yaml, String words) throws IOException {
        Invocation.of("load --broker mqtt://127.0.0.1:1 --clients 5 --profile {}", profile(yaml))
                .assertRefused(ExitCode.BAD_INPUT, words);
    }

    @ParameterizedTest
    @CsvSource({
        "--require fast,is not a requirement",
        "--find-max rate,needs something to meet",
        "--subscribers 0 --require lost=0,nobody subscribes",
        "--rows,--rows needs --out",
        "--qos 0 --in-flight 5,--in-flight has no effect",
        "--subscribers 0 --shared,--shared has no effect",
        "--source-address here,takes IP addresses"
    })
    void optionsThatCannotWorkAreRefused(String options, String words) {
        Invocation.of("load --broker mqtt://127.0.0.1:1 --publishers 5 " + options)
                .assertRefused(ExitCode.BAD_INPUT, words);
    }

    @Test
    void prometheusShowsTheLoadAndAnInterruptGivesTheResultSoFar() throws Exception {
        Programs.need("mosquitto");
        int port;
        try (ServerSocket free = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            port = free.getLocalPort();
        }
        FutureTask<Invocation> run = new FutureTask<>(() -> Invocation.of(
                QUICK + "--publishers 4 --rate 50/s --duration 100s --require lost=0 --prometheus " + port));
        Thread thread = new Thread(run);
        thread.start();
        String metrics = "";
        while (!metrics.contains("\nbrokercast_measuring 1") && !run.isDone()) {
            Thread.sleep(100);
            try (InputStream in =
                    URI.create("http://127.0.0.1:" + port + "/metrics").toURL().openStream()) {
                metrics = new String(in.readAllBytes(), StandardCharsets.UTF_8);
            } catch (ConnectException early) {
                metrics = "";
            }
        }
        thread.interrupt();

        JsonNode load = run.get().json(ExitCode.INTERRUPTED);
        assertThat(metrics).contains("\nbrokercast_connected_clients 5.0\n");
        assertThat(load.get("sent").asInt()).isPositive();
        assertThat(load.get("verdict").asText()).isEqualTo("undecided");
    }
}
