package org.brokercast.app;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.brokercast.app.console.ExitCode;
import org.brokercast.model.recording.Row;
import org.brokercast.model.recording.files.Recording;
import org.brokercast.model.session.Operation;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The manual's fleet of meters, on a Mosquitto that has a password for each and a strict ACL. */
@Timeout(180)
class MetersTest {
    @TempDir
    Path folder;

    private Path broker;
    private Path profile;

    @BeforeEach
    void configure() throws IOException, InterruptedException {
        Programs.need("mosquitto");
        List<String> logins = Stream.concat(
                        IntStream.rangeClosed(1, 200).mapToObj("meter-%03d"::formatted), Stream.of("backend"))
                .map(name -> name + ":s3cr3t-" + name)
                .toList();
        Files.write(folder.resolve("meters.logins"), logins);
        Path users = Files.write(folder.resolve("users"), logins);
        assertThat(new ProcessBuilder("mosquitto_passwd", "-U", users.toString())
                        .start()
                        .waitFor())
                .isZero();
        Path acl = Files.writeString(
                folder.resolve("acl"), "pattern write meters/%u/#\nuser backend\ntopic read meters/#\n");
        Files.writeString(
                folder.resolve("strict.conf"),
                "user " + System.getProperty("user.name")
                        + "\nlistener {port} {bind}\nset_tcp_nodelay true\npassword_file " + users + "\nacl_file " + acl
                        + "\n");
        broker = Files.writeString(folder.resolve("broker.yaml"), "{broker: mosquitto, config: strict.conf}");
        profile = Files.copy(Path.of("../src/examples/meters.yaml"), folder.resolve("meters.yaml"));
    }

    private void change(String from, String to) throws IOException {
        Files.writeString(profile, Files.readString(profile).replace(from, to));
    }

    @Test
    void everyReadingArrivesAndNoPasswordIsKept() throws IOException {
        Path out = folder.resolve("out");
        Invocation run = Invocation.of(
                "load --broker {} --profile {} --clients 201 --duration 2s --warmup 1ms --json --out {}",
                broker,
                profile,
                out);

        JsonNode load = run.json(ExitCode.DONE);
        assertThat(List.of("connected", "sent", "acknowledged", "delivered", "lost"))
                .map(field -> load.get(field).asInt())
                .containsExactly(201, 200, 200, 200, 0);
        assertThat(run.out() + run.err()).doesNotContain("s3cr3t");
        try (Stream<Path> files = Files.list(out)) {
            assertThat(files)
                    .isNotEmpty()
                    .allSatisfy(file -> assertThat(file).content().doesNotContain("s3cr3t"));
        }
    }

    @Tag("slow")
    @Test
    void theSearchAnswersForTheFleet() throws IOException {
        JsonNode search = Invocation.of(
                        "load --broker {} --profile {} --find-max clients --require p99<2s --duration 4s --warmup 1s --json",
                        broker,
                        profile)
                .json(ExitCode.DONE);
        assertThat(search.get("maxClients").asInt()).isEqualTo(201);
        assertThat(search.get("limitedBy").asText()).contains("logins");
    }

    @Test
    void theRecorderRunsTheSameFleet() throws IOException {
        change("1/2s", "20/s");
        Path out = folder.resolve("out");
        Invocation.of(
                        "record --broker {} --profile {} --clients 6 --duration 2s --warmup 1ms --json --out {}",
                        broker,
                        profile,
                        out)
                .json(ExitCode.DONE);

        List<Row> publishes = new ArrayList<>();
        Recording.open(out).forEachRow(publishes::add);
        publishes.removeIf(row -> row.operation() != Operation.PUBLISH);
        assertThat(publishes)
                .allMatch(row -> row.outcome().success())
                .anyMatch(row -> row.outcome().receivers() == 1);
    }

    @ParameterizedTest
    @ValueSource(strings = {"5", "3.1.1"})
    void aRefusalNamesTheTopicAndTheUser(String protocol) throws IOException {
        change("meters/{username}/reading", "meters/all/{username}");
        Invocation run = Invocation.of(
                "load --broker {} --profile {} --clients 5 --deadline 2s --protocol " + protocol, broker, profile);
        run.assertRefused(ExitCode.MACHINE, "'meters/all/meter-001'");
        assertThat(run.err()).contains("user 'meter-001'");
    }

    @Test
    void aMeterWithoutAPasswordIsRefusedBeforeAnythingConnects() {
        Invocation.of("load --broker mqtt://127.0.0.1:1 --profile {} --clients 202", profile)
                .assertRefused(ExitCode.BAD_INPUT, "no password for user 'meter-201'");
    }
}
