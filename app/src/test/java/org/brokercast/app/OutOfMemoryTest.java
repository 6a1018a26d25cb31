package org.brokercast.app;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.brokercast.app.console.ExitCode;
import org.brokercast.engine.Bench;
import org.brokercast.engine.Preparation;
import org.brokercast.engine.Settings;
import org.brokercast.engine.broker.catalog.BrokerEntry;
import org.brokercast.engine.mqtt.Access;
import org.brokercast.engine.mqtt.Driver;
import org.brokercast.engine.mqtt.Protocol;
import org.brokercast.model.Defaults;
import org.brokercast.model.Progress;
import org.brokercast.model.recording.Cap;
import org.brokercast.model.recording.files.Recording;
import org.brokercast.model.workload.Profile;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

@Tag("slow")
@Timeout(120)
class OutOfMemoryTest {
    @Test
    void ourOwnLackOfMemoryEndsTheRecordingAndIsNotChargedToTheBroker(@TempDir Path folder)
            throws IOException, InterruptedException {
        Path profile = Files.writeString(folder.resolve("large.yaml"), "{payload: 1000000, think: 0..20ms}");
        Path out = folder.resolve("recording");
        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Xmx48m",
                // A few messages under way fill this, however quick or slow the broker is.
                "-XX:MaxDirectMemorySize=9m",
                "-cp",
                System.getProperty("java.class.path"),
                Main.class.getName()));
        Settings settings = new Settings(
                Cap.NONE, Protocol.V5, Driver.NETTY, Access.OPEN, Profile.DEFAULT, Defaults.DEADLINE, Duration.ZERO, 1);
        try (Bench bench = Bench.open(
                BrokerEntry.resolve("embedded", Map.of(), Map.of()).spec(),
                settings,
                Preparation.WARM,
                folder,
                Progress.SILENT)) {
            command.addAll(List.of(Invocation.arguments(
                    "record --broker " + bench.broker().endpoint()
                            + " --clients 200 --duration 60s --profile {} --out {}",
                    profile,
                    out)));
            Process brokercast = new ProcessBuilder(command)
                    .redirectErrorStream(true)
                    .redirectOutput(folder.resolve("output").toFile())
                    .start();

            int status = brokercast.waitFor();
            assertThat(status).as(Files.readString(folder.resolve("output"))).isEqualTo(ExitCode.MACHINE);
        }
        assertThat(folder.resolve("output"))
                .content()
                .contains("ran out of memory", "-Xmx")
                .doesNotContain("\tat ");
        assertThat(Recording.open(out).manifest().complete()).isFalse();
        Recording.open(out)
                .forEachRow(row -> assertThat(row.outcome().message()).isEmpty());
    }
}
