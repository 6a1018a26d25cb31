package org.brokercast.bench.load;

import static org.assertj.core.api.Assertions.assertThat;

import io.netty.handler.codec.mqtt.MqttMessageType;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import org.brokercast.engine.Proxy;
import org.brokercast.engine.mqtt.Protocol;
import org.brokercast.model.requirement.Verdict;
import org.brokercast.model.workload.Profile;
import org.eclipse.tahu.message.SparkplugBPayloadDecoder;
import org.eclipse.tahu.message.model.Metric;
import org.eclipse.tahu.message.model.SparkplugBPayload;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Streams, answers, wills and payloads without a stamp, on a real Mosquitto with known faults before it. */
@Timeout(60)
class StreamsTest extends ProxiedLoad {
    private static final String CHARGERS = """
            groups:
              - name: chargers
                count: 20
                connection: {session: kept, offlineBuffer: 3, reconnect: 800ms, will: {topic: "ev/{id}/status", payload: offline, retain: true}}
                filters: ["ev/{id}/cmd", "ev/{id}/firmware"]
                streams:
                  - {name: telemetry, rate: 10/s, topic: "ev/{id}/telemetry", payload: 300}
                  - {name: status, when: connect, topic: "ev/{id}/status", message: {template: online, retain: true}}
                  - {name: results, answers: commands, after: 30ms}
              - name: backend
                count: 1
                fixed: true
                filters: ["ev/+/telemetry", "ev/+/status"]
                streams:
                  - {name: commands, rate: 10/s, topic: "ev/{any:chargers}/cmd", responseTopic: "backend/{id}/results"}
                  - {name: firmware, at: 1s, to: 10%, topic: "ev/{each:chargers}/firmware", payload: 200KB}
            """;
    private static final String ONE_STREAM =
            "groups: [{name: out, count: 1, streams: [{name: s, rate: 20/s, topic: tiny, qos: 0, %s}]}, {name: in, count: 1, listen: true, filters: [tiny]}]";

    private static boolean on(Proxy.Packet packet, String topic) {
        return packet.type() == Proxy.PUBLISH
                && new String(packet.bytes(), 0, Math.min(60, packet.bytes().length), StandardCharsets.ISO_8859_1)
                        .contains(topic);
    }

    @ParameterizedTest
    @EnumSource(Protocol.class)
    void aDelayedStreamAloneFailsWithItsOwnFigure(Protocol spoken) throws IOException {
        protocol = spoken;
        LoadResult load = run(
                CHARGERS,
                2,
                packet -> on(packet, "/cmd") ? 1200 : 0,
                "p90<700ms",
                "commands.roundTrip.p90<700ms",
                "telemetry.lost=0");

        assertThat(load.streams().entrySet())
                .extracting(stream ->
                        stream.getKey() + " " + stream.getValue().messages().sent() + " "
                                + stream.getValue().messages().delivered())
                .containsExactly(
                        "telemetry 400 400", "status 20 20", "results 20 20", "commands 20 20", "firmware 2 2");
        PartResult commands = load.streams().get("commands");
        assertThat(commands.delivery().p50Ms()).isGreaterThanOrEqualTo(1200);
        assertThat(commands.roundTrip().p50Ms())
                .isGreaterThan(commands.delivery().p50Ms() + 28);
        assertThat(commands.verdict()).isNotEqualTo(Verdict.HOLDS);
        assertThat(load.streams().get("telemetry").verdict()).isNotEqualTo(Verdict.FAILS);
        assertThat(load.requirements().get(0).detail())
                .startsWith("in 'commands', which did worst, 100 % of 20 deliveries took longer");
    }

    @Test
    void anUnansweredRequestIsSlowerThanAnyLimit() throws IOException {
        LoadResult load = run(
                CHARGERS.replace("after: 30ms", "qos: 0"),
                2,
                packet -> on(packet, "/results") ? Proxy.Fault.DROP : 0,
                "commands.roundTrip.p50<1h");

        assertThat(load.streams().get("commands").unanswered()).isEqualTo(20);
        assertThat(load.streams().get("commands").messages().lost()).isZero();
        assertThat(load.streams().get("results").messages().lost()).isEqualTo(20);
        assertThat(load.requirements().get(0).detail()).startsWith("100 % of 20 round trips took longer or never came");
    }

    @Test
    void aRequestThatLosesItsResponseTopicIsDamaged() throws IOException {
        LoadResult load = run(CHARGERS, 1, packet -> {
            int at = new String(packet.bytes(), StandardCharsets.ISO_8859_1).indexOf("/results");
            packet.bytes()[at + 1] ^= on(packet, "/cmd") ? 1 : 0;
            return 0;
        });

        assertThat(List.of(
                        load.streams().get("commands").damaged(),
                        load.streams().get("commands").unanswered()))
                .containsOnly(10L);
    }

    /** The devices are away for 400 to 800 ms, in which at least four messages are due to go. */
    @Test
    void droppedDevicesHaveTheirWillsTimedAndSendWhatTheirBuffersKept() throws IOException {
        String staged = CHARGERS + "stages: [{hold: 500ms}, {drop: 50%, group: chargers}, {hold: 3500ms}]";
        Proxy.Fault slowWills =
                packet -> new String(packet.bytes(), StandardCharsets.ISO_8859_1).endsWith("offline") ? 150 : 0;
        LoadResult buffered = run(staged, 4, slowWills, "will.max<100ms");
        LoadResult roomy = run(staged.replace("offlineBuffer: 3", "offlineBuffer: 100"), 4, packet -> 0);

        assertThat(buffered.groups().get("chargers").will().count()).isEqualTo(10);
        assertThat(buffered.groups().get("chargers").will().p50Ms()).isGreaterThanOrEqualTo(150);
        assertThat(buffered.verdict()).isNotEqualTo(Verdict.HOLDS);
        assertThat(buffered.streams().get("status").messages().delivered()).isEqualTo(30);
        assertThat(buffered.streams().get("telemetry").messages().sent()).isLessThanOrEqualTo(790);
        assertThat(roomy.streams().get("telemetry").messages().delivered()).isEqualTo(800);
        assertThat(roomy.messages().lost() + roomy.streams().get("commands").unanswered())
                .isZero();
    }

    @Test
    void whatExpiresWhileItsSubscriberIsAwayIsNotLost() throws IOException {
        LoadResult load = run("""
                groups:
                  - {name: out, count: 1, streams: [{name: s, rate: 20/s, topic: a, expiry: 1s}]}
                  - {name: in, count: 1, listen: true, filters: [a], connection: {session: kept, reconnect: 5s}}
                stages: [{hold: 200ms}, {drop: 100%, group: in}, {hold: 6s}]
                """, 6, packet -> 0);

        assertThat(load.messages().missedWhileAway()).isPositive();
        assertThat(load.messages().lost()).isZero();
    }

    @ParameterizedTest
    @ValueSource(strings = {"payload: 0", "payload: 1..11", "message: {template: 'ON'}", "message: {file: blob.bin}"})
    void aPayloadWithoutAStampGoesAsItIsAndIsTimed(String keys) throws IOException {
        byte[] blob = {0, (byte) 0xFF, '{', 'i', 'd', '}', '\n', 1, 2, 3, 4, 5, 6, ' '};
        Files.write(folder.resolve("blob.bin"), blob);
        protocol = Protocol.V311;
        Set<String> payloads = ConcurrentHashMap.newKeySet();
        LoadResult load = run(ONE_STREAM.formatted(keys), 2, packet -> {
            if (on(packet, "tiny")) {
                payloads.add(new String(packet.bytes(), StandardCharsets.ISO_8859_1).split("/tiny", 2)[1]);
            }
            return on(packet, "tiny") ? 300 : 0;
        });

        assertThat(List.of(
                        load.messages().delivered(), load.latencies().delivery().count()))
                .containsOnly(40L);
        assertThat(load.latencies().delivery().p50Ms()).isGreaterThanOrEqualTo(300);
        assertThat(payloads)
                .allMatch(payload -> keys.contains("blob")
                        ? payload.equals(new String(blob, StandardCharsets.ISO_8859_1))
                        : keys.contains("ON")
                                ? payload.equals("ON")
                                : keys.contains("..") ? payload.length() <= 11 : payload.isEmpty());
    }

    /** Taken in order, each message after the lost one would seem to have taken a period longer. */
    @Test
    void afterALossAmongEqualMessagesNoneIsGivenAWrongTime() throws IOException {
        AtomicInteger seen = new AtomicInteger();
        LoadResult load = run(
                ONE_STREAM.formatted("message: {template: 'ON'}"),
                2,
                packet -> on(packet, "tiny") && seen.incrementAndGet() == 25 ? Proxy.Fault.DROP : 0,
                "p90<1s");

        PartResult stream = load.streams().get("s");
        assertThat(List.of(stream.messages().delivered(), stream.messages().lost()))
                .containsExactly(39L, 1L);
        assertThat(stream.untimed()).isGreaterThanOrEqualTo(15);
        assertThat(stream.delivery().count() + stream.untimed()).isEqualTo(39);
        assertThat(load.verdict()).isEqualTo(Verdict.UNDECIDED);
    }

    @Test
    void equalMessagesOfSeveralSendersThatOvertakeEachOtherAreNotTimed() throws IOException {
        AtomicInteger seen = new AtomicInteger();
        LoadResult load = run(
                ONE_STREAM.formatted("payload: 0").replace("out, count: 1", "out, count: 3"),
                2,
                packet -> on(packet, "tiny") && seen.incrementAndGet() == 40 ? 1000 : 0,
                "max<500ms");

        assertThat(load.messages().delivered()).isEqualTo(120);
        assertThat(load.streams().get("s").untimed()).isGreaterThan(30);
        assertThat(load.verdict()).isEqualTo(Verdict.UNDECIDED);
    }

    @Test
    void aRetainedMessageThatAWillHasClearedIsNotOwed() throws IOException {
        LoadResult load = run(
                CHARGERS.replace("payload: offline", "payload: ''")
                                .replace("fixed: true", "fixed: true\n    connection: {reconnect: 100ms}")
                        + "stages: [{hold: 1200ms}, {drop: 100%, group: chargers}, {hold: 100ms}, {drop: 100%, group: backend}, {hold: 1700ms}]",
                3,
                packet -> 0);

        assertThat(load.streams().get("status").messages().lost()).isZero();
    }

    @Test
    void thoseWhoAnswerAreThereBeforeTheFirstDeviceAsks() throws IOException {
        LoadResult load = run("""
                groups:
                  - {name: meters, count: 50, filters: [all], streams: [{name: hello, when: connect, topic: "hello/{id}", responseTopic: "welcome/{id}"}]}
                  - {name: pool, count: 3, filters: ["$share/p/hello/+"], streams: [{name: welcome, answers: hello, payload: 0}, {name: news, rate: 1/s, topic: all}]}
                """, 1, packet -> packet.type() == MqttMessageType.SUBACK.value() ? 300 : 0);

        assertThat(load.streams().get("hello").roundTrip().count()).isEqualTo(50);
        assertThat(load.streams().get("hello").unanswered()).isZero();
    }

    @Test
    void clientsWithStreamsRunBesideThoseThatComeAndGo() throws IOException {
        LoadResult load = run("""
                groups:
                  - {name: lamps, count: 3, filters: ["lamps/{client}/set"], streams: [{name: state, rate: 10/s, topic: "state/{id}"}, {name: up, when: connect, topic: "up/{id}"}]}
                  - {name: watcher, count: 1, listen: true, filters: ["up/+"]}
                  - {name: apps, count: 3, think: 10..30ms, topic: "lamps/{n}/set", filters: ["state/+"]}
                """, 2, packet -> 0);

        assertThat(load.streams().get("state").messages().sent()).isEqualTo(60);
        assertThat(load.groups().get("watcher").messages().delivered()).isEqualTo(3);
        assertThat(load.streams().values()).allMatch(stream -> stream.messages().delivered() > 0);
        assertThat(load.messages().lost()
                        + load.troubles().damaged()
                        + load.troubles().misdelivered())
                .isZero();
    }

    @Test
    void tahuReadsTheBirthsDataAndDeathsOfSparkplug() throws Exception {
        protocol = Protocol.V311;
        Profile profile = Profile.namedForLoad("sparkplug", folder)
                .slower(0.2)
                .withStages(SimulatedLoad.profile(
                                "{name: nodes, stages: [{hold: 500ms}, {drop: 100%, group: nodes}, {hold: 2500ms}]}")
                        .stages());
        List<byte[]> packets = new CopyOnWriteArrayList<>();
        LoadResult load = run(profile, 3, packet -> {
            if (on(packet, "/nodes-7")
                    && !new String(packet.bytes(), StandardCharsets.ISO_8859_1).matches("(?s).*/nodes-7\\d.*")) {
                packets.add(packet.bytes());
            }
            return 0;
        });

        StringBuilder life = new StringBuilder();
        long seq = 0;
        for (byte[] packet : packets) {
            String text = new String(packet, StandardCharsets.ISO_8859_1);
            String type = text.substring(text.indexOf("/N") + 1, text.indexOf("/nodes-7"));
            int start = text.indexOf("/nodes-7") + 8 + ((packet[0] & 6) == 0 ? 0 : 2);
            SparkplugBPayload payload = new SparkplugBPayloadDecoder()
                    .buildFromByteArray(Arrays.copyOfRange(packet, start, packet.length), null);
            Metric first = payload.getMetrics().get(0);
            life.append(type)
                    .append(first.getName().equals("bdSeq") ? first.getValue() : "")
                    .append(' ');
            seq = type.equals("NBIRTH") ? 0 : seq + 1;
            assertThat(payload.getSeq()).isEqualTo(type.equals("NDEATH") ? null : Long.valueOf(seq));
            assertThat(payload.getMetrics())
                    .hasSize(Map.of("NBIRTH", 12, "NDATA", 10, "NDEATH", 1).get(type));
        }
        assertThat(life.toString()).matches("NBIRTH0 (NDATA )+NDEATH0 NBIRTH1 (NDATA )+(NDEATH1 )?");
        assertThat(load.groups().get("nodes").will().count()).isEqualTo(100);
        assertThat(load.streams().get("data").delivery().count())
                .isEqualTo(load.streams().get("data").messages().sent());
    }
}
