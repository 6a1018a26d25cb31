package org.brokercast.bench;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.brokercast.engine.Bench;
import org.brokercast.engine.Benches;
import org.brokercast.engine.Needs;
import org.brokercast.engine.Settings;
import org.brokercast.engine.mqtt.Driver;
import org.brokercast.engine.mqtt.Protocol;
import org.brokercast.engine.run.Watcher;
import org.brokercast.model.MachineException;
import org.brokercast.model.recording.Cap;
import org.brokercast.model.recording.Case;
import org.brokercast.model.recording.Role;
import org.brokercast.model.recording.files.Recording;
import org.brokercast.model.workload.Payload;
import org.brokercast.model.workload.Profile;
import org.brokercast.model.workload.Think;
import org.brokercast.model.workload.Weights;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Programs that we start, with settings and limits of the user's. */
@Timeout(120)
class LaunchTest {
    private static final Profile ONE_TOPIC = Benches.profile(10, new Weights(1, 100, 10, 0, 0), 1, 1, 20);

    @TempDir
    Path folder;

    @BeforeEach
    void needsMosquitto() {
        Needs.program("mosquitto");
    }

    @Test
    void withItsOwnDefaultsMosquittoShowsNaglesPlateauAndWithTheFairSettingsItDoesNot() {
        // At QoS 0 a subscriber sends nothing back that could carry its ACK.
        Profile hurried = Benches.profile(0, Weights.DEFAULT, 2, 0, 20);
        for (boolean defaults : List.of(true, false)) {
            Path out = folder.resolve("defaults-" + defaults);
            try (Bench bench = Benches.start(
                    "mosquitto", Map.of("defaults", defaults), Benches.settings(Driver.NETTY, hurried), out)) {
                List<String> warnings =
                        Recordings.record(bench, 3, 3, out).manifest().warnings();

                assertThat(warnings.stream().anyMatch(warning -> warning.contains("Nagle")))
                        .as("%s", warnings)
                        .isEqualTo(defaults);
            }
        }
    }

    @ParameterizedTest
    @EnumSource(Driver.class)
    void theBrokersMaximumQosAndReceiveMaximumAreHonoured(Driver driver) throws IOException {
        Map<String, Object> keys = config("max_qos 1\nmax_inflight_messages 1\n");
        try (Bench bench = Benches.start(
                "mosquitto",
                keys,
                Benches.settings(driver, Benches.profile(0, new Weights(1, 100, 10, 0, 0), 1, 2, 20)),
                folder)) {
            Recording recording = Recordings.record(bench, 3, 1, folder);

            assertThat(recording.setup().profile().main().qos()).isEqualTo(1);
            assertThat(Benches.rows(recording)).allMatch(row -> row.outcome().success());
        }
    }

    @Test
    @Tag("slow")
    void anIdleClientPingsAsOftenAsTheBrokerDemands() throws IOException {
        Profile sleepy = new Profile(new Think(9000, 9000), Weights.DEFAULT, 1, new Payload(12, 12), 1, 2);
        try (Bench bench = Benches.start(
                "mosquitto",
                config("max_keepalive 10\nlog_type all\n"),
                Benches.settings(Driver.NETTY, sleepy),
                folder)) {
            bench.newRunner().run(new Case(0, Role.TRAIN, 1, sleepy, 0, null), new Watcher() {});
        }

        assertThat(folder.resolve("broker.log")).content().contains("Received PINGREQ");
    }

    @Test
    void anyProgramIsABrokerAndItsArgumentsMeetNoShell() throws IOException {
        Needs.caps();
        Files.writeString(folder.resolve("a b;$HOME.conf"), "listener {port} {bind}\nallow_anonymous true\n");
        Path entry = Files.writeString(
                folder.resolve("mine.yaml"),
                "name: mine\ncommand: [mosquitto, -c, '{config}']\nconfig: 'a b;$HOME.conf'\n");
        Settings capped = Benches.settings(new Cap(50), Protocol.V5, ONE_TOPIC, Duration.ofSeconds(15));

        try (Bench bench = Benches.start(entry.toString(), Map.of(), capped, folder)) {
            assertThat(Recordings.record(bench, 2, 1, folder).setup().broker().phrase())
                    .matches("mine \\(2\\..*\\) at a 50 % cap");
        }
    }

    @Test
    void anOutOfMemoryKillIsAResult() {
        Needs.caps();
        Profile bulky = new Profile(
                new Think(0, 0), new Weights(1, 100, 10, 0, 0), 1, new Payload(16_000_000, 16_000_000), 1, 20);

        try (Bench bench =
                Benches.start("mosquitto", Map.of("memory", "12m"), Benches.settings(Driver.NETTY, bulky), folder)) {
            assertThatThrownBy(() -> Recordings.record(bench, 2, 5, folder))
                    .isInstanceOf(MachineException.class)
                    .hasMessageContaining("out of memory");
        }

        assertThat(Recording.open(folder).manifest().warnings()).anyMatch(warning -> warning.contains("out of memory"));
        assertThat(folder.resolve("broker-exit.json")).content().contains("\"outOfMemory\" : true");
    }

    private Map<String, Object> config(String lines) throws IOException {
        String text = "listener {port} {bind}\nallow_anonymous true\nset_tcp_nodelay true\n" + lines;
        return Map.of(
                "config", Files.writeString(folder.resolve("own.conf"), text).toString());
    }
}
