package org.brokercast.bench.load;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import org.brokercast.engine.Proxy;
import org.brokercast.engine.publish.PublishHandler;
import org.brokercast.model.requirement.Finding;
import org.brokercast.model.requirement.Verdict;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Known faults between a real Mosquitto and a load, which must count each as what it is. */
@Timeout(60)
class LoadFaultsTest extends ProxiedLoad {
    private static final String PAIR =
            "groups: [{name: out, count: 1, stay: true, rate: 200/s, topic: a, payload: 12}, {name: in, count: 1, listen: true, filters: [a]}]";

    /** The number of a message of 12 bytes within its stream, or -1 for any other packet. */
    private static int sequence(Proxy.Packet packet) {
        return packet.type() == Proxy.PUBLISH ? ByteBuffer.wrap(packet.bytes()).getInt(packet.bytes().length - 8) : -1;
    }

    @Test
    void everyMessageIsAccountedFor() throws IOException {
        LoadResult load = run(
                PAIR.replace("count: 1,", "count: 1, qos: 0,"),
                2,
                packet -> switch (sequence(packet)) {
                    case 200, 210, 220 -> Proxy.Fault.DROP;
                    case 230, 240 -> Proxy.Fault.TWICE;
                    case 250 -> 300;
                    case 260 -> 2200;
                    default -> 0;
                },
                "lost=0",
                "duplicated<=2");

        assertThat(load.messages().sent()).isEqualTo(400);
        assertThat(List.of(
                        load.messages().delivered(),
                        load.messages().late(),
                        load.messages().lost(),
                        load.messages().duplicated(),
                        load.messages().outOfOrder()))
                .containsExactly(396L, 1L, 3L, 2L, 2L);
        assertThat(load.requirements())
                .extracting(Finding::detail)
                .startsWith(
                        "3 of 400 deliveries were lost, and 1 came only after the deadline",
                        "2 of 400 deliveries came twice");
        assertThat(load.verdict()).isNotEqualTo(Verdict.HOLDS);
    }

    /** With one message in flight, a closed schedule would show one slow message of 400. The stall covers a tenth of them. */
    @Test
    void aStallShowsAtItsTrueWeight() throws IOException {
        AtomicInteger acknowledgements = new AtomicInteger();
        LoadResult load = run(
                "{count: 1, stay: true, rate: 200/s, topic: a, connection: {inFlight: 1}}",
                2,
                packet -> packet.type() == PublishHandler.PUBACK && acknowledgements.incrementAndGet() == 200 ? 200 : 0,
                "ack.p95<80ms");

        assertThat(load.messages().acknowledged()).isEqualTo(400);
        assertThat(load.latencies().acknowledgement().maxMs()).isGreaterThanOrEqualTo(200);
        assertThat(load.latencies().acknowledgement().p99Ms()).isGreaterThanOrEqualTo(175);
        assertThat(load.verdict()).isNotEqualTo(Verdict.HOLDS);
    }

    @Test
    void aChangedPayloadIsDamagedAndItsMessageLost() throws IOException {
        LoadResult load = run(
                PAIR.replace("payload: 12", "payload: 40"),
                1,
                packet -> {
                    packet.bytes()[packet.bytes().length - 1] ^= packet.type() == Proxy.PUBLISH ? 1 : 0;
                    return 0;
                },
                "ack.p50<1s");

        assertThat(List.of(
                        load.troubles().damaged(),
                        load.messages().lost(),
                        load.messages().delivered()))
                .containsExactly(200L, 200L, 0L);
        assertThat(load.verdict()).isNotEqualTo(Verdict.HOLDS);
    }

    @Test
    void whatAFullSocketTakesInTheEndIsAccepted() throws IOException {
        proxy.tamper(packet -> {
            LockSupport.parkNanos(packet.type() == Proxy.PUBLISH ? 2_000_000 : 0);
            return 0;
        });
        LoadResult load = run("{count: 1, stay: true, think: 0..0ms, qos: 0, payload: 100000}", 1, packet -> 0);

        assertThat(load.messages().sent()).isPositive();
        assertThat(load.troubles().unknown()).isZero();
    }

    @Test
    void retainedMessagesAreClearedAfterwards() throws IOException {
        Set<Integer> payloadBytes = ConcurrentHashMap.newKeySet();
        proxy.tamper(packet -> {
            byte[] bytes = packet.bytes();
            if (packet.type() == Proxy.PUBLISH && (bytes[0] & 1) == 1) {
                payloadBytes.add(bytes.length - bytes[3] - 7);
            }
            return 0;
        });
        run(PAIR.replace("payload: 12", "payload: 12, message: {retain: true}"), 1, packet -> 0);

        assertThat(payloadBytes).containsExactlyInAnyOrder(12, 0);
    }

    @Test
    void messagesThatNeverCameAreSlowerThanAny() throws IOException {
        LoadResult load = run(
                PAIR.replace("count: 1,", "count: 1, qos: 0,"),
                1,
                packet -> sequence(packet) % 2 == 1 ? Proxy.Fault.DROP : 0,
                "p90<1s");

        assertThat(load.messages().lost()).isEqualTo(100);
        assertThat(load.requirements().get(0).detail()).startsWith("50 % of 200 deliveries took longer or never came");
        assertThat(load.verdict()).isNotEqualTo(Verdict.HOLDS);
    }
}
