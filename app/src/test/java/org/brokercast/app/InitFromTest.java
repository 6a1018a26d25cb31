package org.brokercast.app;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.brokercast.app.console.ExitCode;
import org.brokercast.engine.Bench;
import org.brokercast.engine.Benches;
import org.brokercast.engine.Needs;
import org.brokercast.model.workload.MessageStream;
import org.brokercast.model.workload.Profile;
import org.brokercast.model.workload.Roster;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class InitFromTest {
    private static final String FLEET = """
            groups:
              - name: secret
                count: 40
                streams:
                  - {name: power, rate: 5/s, topic: "grid/{id}/power", payload: 50..150, qos: 2, message: {retain: true}}
              - {name: backend, count: 1, fixed: true, listen: true, filters: ["#"]}
            """;

    private static String capture() {
        return IntStream.range(0, 1000)
                .mapToObj(i -> "{\"tst\":" + (1_700_000_000 + i / 10) + ",\"topic\":\"grid/secret-" + i % 50
                        + (i % 200 < 50 ? "/cmd" : "/power")
                        + "\",\"qos\":1,\"retain\":0,\"payloadlen\":6,\"payload\":\"secret\"}\n")
                .collect(Collectors.joining());
    }

    private static double perSecond(Profile profile, double scale) {
        Roster roster = Roster.scaled(profile, scale);
        return roster.streams().stream()
                .mapToDouble(stream -> stream.trigger() instanceof MessageStream.Repeated repeated
                        ? repeated.rate().perSecond() * stream.perFiring(roster.size(stream.place()))
                        : 0)
                .sum();
    }

    @Test
    void aScaleOfTenIsTenTimesTheTrafficWithItsCommands(@TempDir Path folder) throws IOException {
        Path out = folder.resolve("fleet.yaml");
        Invocation run = Invocation.reading(capture(), "init profile --from - --json --out {}", out);

        assertThat(run.json(0).path("devices").asInt()).isEqualTo(50);
        assertThat(run.out() + run.err() + Files.readString(out)).doesNotContain("secret");
        assertThat(perSecond(Profile.read(out), 10)).isCloseTo(100, withinPercentage(3));
        Invocation.reading(capture(), "init profile --from - --out {}", out)
                .assertRefused(ExitCode.BAD_INPUT, "is not overwritten");
    }

    @Test
    void aRefusalLeavesNoFile(@TempDir Path folder) {
        Path out = folder.resolve("fleet.yaml");
        Map.of(
                        "profile --from -", "is no capture",
                        "campaign --from -", "on a campaign",
                        "profile --duration 1m", "without --from",
                        "profile --from - --username u", "unless --from is a URL")
                .forEach((words, why) -> Invocation.reading("hello", "init " + words + " --out {}", out)
                        .assertRefused(ExitCode.BAD_INPUT, why));

        assertThat(folder).isEmptyDirectory();
    }

    @Test
    @Tag("slow")
    void mosquittoSubAndListeningBothShowALoad(@TempDir Path folder) throws Exception {
        Needs.program("mosquitto");
        Needs.program("mosquitto_sub");
        Path capture = folder.resolve("capture.jsonl");
        JsonNode heard;
        try (Bench mosquitto = Benches.start("mosquitto", Profile.DEFAULT, folder)) {
            String url = mosquitto.broker().endpoint().toString();
            Process subscriber = new ProcessBuilder(
                            Invocation.arguments("mosquitto_sub -q 2 -t # -F %j -h 127.0.0.1 -p "
                                    + mosquitto.broker().endpoint().port()))
                    .redirectOutput(capture.toFile())
                    .start();
            Invocation.Apart listener = Invocation.apart(
                    folder, Map.of(), "init --json --from " + url + " --out {}", folder.resolve("heard.yaml"));
            try {
                listener.awaitMessage("Listening to");
                Invocation.of(
                        "load --broker " + url + " --warmup 1s --duration 4s --profile {} --out {}",
                        Files.writeString(folder.resolve("fleet.yaml"), FLEET),
                        folder.resolve("load"));
            } finally {
                subscriber.destroy();
                listener.process().destroy();
            }
            subscriber.waitFor();
            Invocation ended = listener.await();
            heard = ended.json(ended.exitCode());
        }
        JsonNode read = Invocation.of("init --json --from {} --out {}", capture, folder.resolve("read.yaml"))
                .json(0);

        for (JsonNode learned : List.of(heard, read)) {
            JsonNode power = learned.at("/streams/power");
            assertThat(learned.path("streams")).hasSize(1);
            assertThat(learned.path("devices").asInt()).isEqualTo(40);
            assertThat(power.path("perSecond").asDouble()).isCloseTo(200, withinPercentage(5));
            assertThat(power.path("meanBytes").asDouble()).isCloseTo(100, withinPercentage(5));
            assertThat(power.path("qos").asInt()).isEqualTo(2);
            assertThat(power.path("retain").asBoolean()).isTrue();
            assertThat(learned.toString()).doesNotContain("secret");
        }
    }
}
