package org.brokercast.engine.mqtt;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.brokercast.engine.Bench;
import org.brokercast.engine.Benches;
import org.brokercast.engine.Needs;
import org.brokercast.engine.Preparation;
import org.brokercast.engine.Proxy;
import org.brokercast.model.Progress;
import org.brokercast.model.recording.Cap;
import org.brokercast.model.workload.Profile;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The probes against a Mosquitto that is made to behave as hosted brokers do. */
@Timeout(60)
class ProbesTest {
    private static final String PLAIN = "{qos: 2}";
    private static final String FLEET =
            "{qos: 2, groups: [{name: out, count: 1, stay: true, topic: 'a/{client}', connection: {will: {topic: gone}}},"
                    + " {name: in, count: 1, listen: true, filters: ['$share/g/a/#']}]}";

    @TempDir
    Path folder;

    private Bench mosquitto;
    private Proxy proxy;

    private void serve(String setting) throws IOException {
        Needs.program("mosquitto");
        Path config = Files.writeString(
                folder.resolve("own.conf"), "listener {port} {bind}\nallow_anonymous true\n" + setting + "\n");
        mosquitto = Benches.start(
                "mosquitto",
                Map.of("config", config.toString()),
                Benches.settings(Driver.NETTY, Profile.DEFAULT),
                folder);
        proxy = new Proxy(mosquitto.broker().endpoint());
    }

    @AfterEach
    void stop() throws IOException {
        if (proxy != null) {
            proxy.close();
            mosquitto.close();
        }
    }

    /** Returns the profile within what the probe has found. */
    private Profile probe(String yaml, Protocol protocol) throws IOException {
        Profile profile = Profile.read(Files.writeString(folder.resolve("profile.yaml"), yaml));
        try (Bench bench = Bench.open(
                Benches.spec(proxy.url()),
                Benches.settings(Cap.NONE, protocol, profile, Duration.ofSeconds(3)),
                Preparation.FOR_LOAD,
                folder,
                Progress.SILENT)) {
            return bench.settings().profile();
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {PLAIN, FLEET})
    void aSubscriptionThatTakesEffectLateIsNoDenial(String yaml) throws IOException {
        serve("");
        AtomicInteger messages = new AtomicInteger();
        proxy.inject(
                packet -> packet.type() == Proxy.PUBLISH && messages.incrementAndGet() == 1 ? Proxy.Fault.DROP : 0);

        assertThat(probe(yaml, Protocol.V5).highestQos()).isEqualTo(2);
        assertThat(messages).hasValueGreaterThan(1);
    }

    @ParameterizedTest
    @ValueSource(strings = {PLAIN, FLEET})
    void silenceAtQos2IsALimitOfQos1(String yaml) throws IOException {
        serve("");
        proxy.tamper(packet -> packet.type() == Proxy.SUBSCRIBE && packet.bytes()[packet.bytes().length - 1] == 2
                ? Proxy.Fault.DROP
                : 0);

        assertThat(probe(yaml, Protocol.V311).highestQos()).isEqualTo(1);
    }

    @Test
    void aWillAboveTheHighestQosIsLoweredAndNotRefused() throws IOException {
        serve("max_qos 1");

        assertThat(probe("{qos: 0, connection: {will: {topic: gone, qos: 2}}}", Protocol.V5)
                        .highestQos())
                .isEqualTo(1);
    }

    @Test
    void aRetainedWillIsNamedWhereNothingIsRetained() throws IOException {
        serve("retain_available false");

        assertThatThrownBy(() -> probe("connection: {will: {topic: gone, retain: true}}", Protocol.V5))
                .hasMessageContaining("Leave out the retain of the will");
    }

    @Test
    void aBrokerWithoutSharedSubscriptionsIsNotTakenForAnAcl() throws IOException {
        serve("");
        proxy.replace(
                packet -> packet.type() == Proxy.CONNACK ? new byte[] {0x20, 5, 0, 0, 2, 0x2A, 0} : packet.bytes());

        assertThatThrownBy(() -> probe(FLEET, Protocol.V5))
                .hasMessageContaining("shared subscriptions not supported (0x9E)")
                .hasMessageNotContaining("ACL");
    }

    @ParameterizedTest
    @ValueSource(strings = {PLAIN, FLEET})
    void theBrokersOwnWordsReachTheUser(String yaml) throws IOException {
        serve("");
        String said = "use another server (0x9C), with the words \"full\", and it refers to the server \"node-b\"";

        proxy.replace(packet -> packet.type() == Proxy.CONNACK ? withWords(0x20, 0, 0x9C) : packet.bytes());
        assertThatThrownBy(() -> probe(yaml, Protocol.V5)).hasMessageContaining(said);

        proxy.replace(packet -> packet.type() == Proxy.CONNACK ? packet.bytes() : withWords(0xE0, 0x9C));
        assertThatThrownBy(() -> probe(yaml, Protocol.V5)).hasMessageContaining("disconnected by the broker: " + said);
    }

    private static byte[] withWords(int type, int... header) {
        byte[] properties = "\037\0\4full\034\0\6node-b".getBytes(StandardCharsets.US_ASCII);
        ByteBuffer packet = ByteBuffer.allocate(3 + header.length + properties.length);
        packet.put((byte) type).put((byte) (packet.capacity() - 2));
        for (int each : header) {
            packet.put((byte) each);
        }
        return packet.put((byte) properties.length).put(properties).array();
    }
}
