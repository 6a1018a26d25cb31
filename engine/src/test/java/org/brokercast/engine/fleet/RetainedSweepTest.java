package org.brokercast.engine.fleet;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import org.brokercast.engine.Bench;
import org.brokercast.engine.Benches;
import org.brokercast.engine.Needs;
import org.brokercast.engine.Proxy;
import org.brokercast.engine.mqtt.Access;
import org.brokercast.engine.mqtt.Dialer;
import org.brokercast.engine.mqtt.Driver;
import org.brokercast.engine.mqtt.Endpoint;
import org.brokercast.engine.mqtt.Protocol;
import org.brokercast.model.Progress;
import org.brokercast.model.workload.Profile;
import org.brokercast.model.workload.Roster;
import org.eclipse.paho.mqttv5.client.IMqttMessageListener;
import org.eclipse.paho.mqttv5.client.MqttClient;
import org.eclipse.paho.mqttv5.client.persist.MemoryPersistence;
import org.eclipse.paho.mqttv5.common.MqttException;
import org.eclipse.paho.mqttv5.common.MqttSubscription;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Against a real Mosquitto, on which Paho leaves the messages, and then looks what has stayed. */
@Timeout(60)
class RetainedSweepTest {
    private static final String METERS =
            "{name: meters, count: 40, stay: true, topic: 'm/{client}', message: {retain: true},"
                    + " connection: {will: {topic: 'gone/{client}', retain: true}}}";

    @TempDir
    Path folder;

    private final List<String> warnings = new ArrayList<>();
    private Bench mosquitto;
    private Proxy proxy;
    private MqttClient witness;

    /** A client without a login may do anything, and a user what the rules say. */
    private void serve(String setting, String rules) throws IOException, MqttException {
        Needs.program("mosquitto");
        Path acl = Files.writeString(folder.resolve("acl"), "topic #\n" + rules + "\n");
        Path config = Files.writeString(
                folder.resolve("own.conf"),
                "listener {port} {bind}\nallow_anonymous true\nuser {user}\nacl_file " + acl + "\n" + setting + "\n");
        mosquitto = Benches.start(
                "mosquitto",
                Map.of("config", config.toString()),
                Benches.settings(Driver.NETTY, Profile.DEFAULT),
                folder);
        proxy = new Proxy(mosquitto.broker().endpoint());
        witness = new MqttClient(
                "tcp://127.0.0.1:" + mosquitto.broker().endpoint().port(), "witness", new MemoryPersistence());
        witness.connect();
    }

    @AfterEach
    void stop() throws IOException, MqttException {
        if (witness != null) {
            witness.disconnectForcibly(0, 1, false);
            witness.close();
            proxy.close();
            mosquitto.close();
        }
    }

    private void retain(String... topics) throws MqttException {
        for (String topic : topics) {
            witness.publish(topic, new byte[1], 0, true);
        }
        witness.unsubscribe("none");
    }

    private void retainForEachMeter() throws MqttException {
        for (int meter = 0; meter < 40; meter++) {
            retain("run/m/" + meter, "run/gone/" + meter);
        }
    }

    private List<String> retained() throws MqttException, InterruptedException {
        BlockingQueue<String> heard = new LinkedBlockingQueue<>();
        witness.subscribe(
                new MqttSubscription[] {new MqttSubscription("#", 0)},
                new IMqttMessageListener[] {(topic, message) -> heard.add(topic)});
        witness.publish("end", new byte[1], 0, false);
        List<String> topics = new ArrayList<>();
        for (String topic = heard.take(); !topic.equals("end"); topic = heard.take()) {
            topics.add(topic);
        }
        return topics;
    }

    private void sweep(String yaml, Protocol protocol, IntPredicate ours) throws IOException {
        Profile profile = Profile.read(Files.writeString(folder.resolve("profile.yaml"), yaml));
        try (Dialer dialer = new Dialer(Endpoint.parse(proxy.url()), protocol, Access.OPEN, Driver.NETTY)) {
            RetainedSweep.run(dialer, Roster.scaled(profile, 1), ours, "run", Duration.ofSeconds(10), new Progress() {
                @Override
                public void warn(String message) {
                    warnings.add(message);
                }
            });
        }
    }

    private void sweep(String group) throws IOException {
        sweep("groups: [" + group + "]", Protocol.V5, client -> true);
    }

    @ParameterizedTest
    @EnumSource(Protocol.class)
    void eachLoginClearsItsOwnWhereNoneMayRead(Protocol protocol) throws Exception {
        serve("", "pattern write run/m/%u\npattern write run/gone/%c");
        retainForEachMeter();
        retain("run2/m/0", "m/0");

        sweep(
                "groups: [" + METERS.replace("stay:", "identity: {clientId: '{client}', username: '{id}'}, stay:")
                        + "]",
                protocol,
                client -> true);

        assertThat(retained()).containsExactlyInAnyOrder("run2/m/0", "m/0");
        assertThat(warnings).isEmpty();
    }

    @Test
    void topicsThatAGroupSharesAreClearedAtQos0WhereThatIsAll() throws Exception {
        serve("max_qos 0", "user me\ntopic write run/#");
        retain(IntStream.range(0, 7).mapToObj(n -> "run/t/" + n).toArray(String[]::new));

        sweep("{name: a, count: 2, topic: 't/{n}', topics: 7, identity: {username: me}, message: {retain: true}}");

        assertThat(retained()).isEmpty();
        assertThat(warnings).isEmpty();
    }

    @Test
    void whatABrokerOnlyAcknowledgesOrWeCannotNameIsFoundByReading() throws Exception {
        serve("", "");
        retainForEachMeter();
        retain("run/gone/an-id-of-the-past");
        AtomicInteger clearings = new AtomicInteger();
        proxy.tamper(packet -> {
            if (packet.type() == Proxy.PUBLISH && clearings.incrementAndGet() <= 30) {
                packet.bytes()[0] &= ~1;
            }
            return 0;
        });

        sweep(METERS);

        assertThat(retained()).isEmpty();
        assertThat(warnings).isEmpty();
    }

    @Test
    void itGoesOnAfterAnInterruptAndPassesThatOn() throws Exception {
        serve("", "");
        retainForEachMeter();

        Thread.currentThread().interrupt();
        sweep(METERS);

        assertThat(Thread.interrupted()).isTrue();
        assertThat(retained()).isEmpty();
    }

    @Test
    void aWorkerLeavesTheTopicsOfOthersAndNobodyClearsExactOnes() throws Exception {
        serve("", "");
        retain("run/m/0", "run/m/1", "m/0");

        sweep("groups: [" + METERS + "]", Protocol.V5, client -> client == 0);
        sweep("{exactTopics: true, groups: [" + METERS + "]}", Protocol.V5, client -> true);

        assertThat(retained()).containsExactlyInAnyOrder("run/m/1", "m/0");
    }

    @ParameterizedTest
    @EnumSource(Protocol.class)
    void whatStaysIsCountedInAWarning(Protocol protocol) throws Exception {
        serve("", "user me\ntopic read run/#\ntopic write run/m/#");
        retainForEachMeter();

        sweep("groups: [" + METERS.replace("stay:", "identity: {username: me}, stay:") + "]", protocol, client -> true);

        assertThat(retained()).hasSize(40);
        assertThat(warnings).singleElement().asString().startsWith("Up to 40 retained messages below 'run/'");
    }

    @Test
    void aBrokerThatHangsUpIsNamedInAWarning() throws Exception {
        serve("", "");
        proxy.tamper(packet -> {
            throw new IllegalStateException("ends the connection");
        });

        sweep(METERS);

        assertThat(warnings).singleElement().asString().contains("Up to 80", "closed by the broker");
    }
}
