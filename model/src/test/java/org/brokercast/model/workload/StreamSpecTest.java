package org.brokercast.model.workload;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.brokercast.model.document.Documents;
import org.brokercast.model.lifecycle.Away;
import org.brokercast.model.lifecycle.FleetTraffic;
import org.brokercast.model.requirement.Instrument;
import org.brokercast.model.requirement.Requirement;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class StreamSpecTest {
    private static final String FLEET =
            "groups: [{name: d, count: 10, filters: ['in/{id}'], streams: [%s]}, {name: b, count: 1, fixed: true, filters: ['up/#'], streams: [%s]}]";
    private static final String UP = "{name: up, rate: 1/s, topic: 'up/{id}'}";
    private static final String DOWN = "{name: down, rate: 1/s, topic: 'in/{any:d}'}";

    @TempDir
    Path folder;

    private Profile read(String yaml) throws IOException {
        return Profile.read(Files.writeString(folder.resolve("profile.yaml"), yaml));
    }

    @ParameterizedTest
    @ValueSource(strings = {"chargers", "sparkplug"})
    void aStoredProfileMeansTheSame(String name) throws IOException {
        Profile profile = Profile.namedForLoad(name, folder);
        assertThat(read(Documents.toYaml(profile))).isEqualTo(profile);
    }

    @Test
    void theTargetsAndAnswersFollowTheFleet() {
        FleetTraffic traffic = new FleetTraffic(Roster.scaled(Profile.namedForLoad("chargers", folder), 10));

        assertThat(traffic.roster().streams())
                .filteredOn(MessageStream::written)
                .extracting(stream ->
                        stream.name() + " " + stream.topics() + " " + Math.round(traffic.sentIn(stream, 100_000)))
                .containsExactly(
                        "telemetry 1 100000",
                        "status 1 10000",
                        "results 1 2000",
                        "commands 10000 2000",
                        "firmware 10000 1000");
        assertThat(traffic.deliveriesPerSecond()).isCloseTo(1040, within(1e-6));
        assertThat(traffic.roster().group(10_000).filters()).contains("backend/backend-{client}/results");
    }

    @Test
    void anOutageFillsTheQueuesAndNoMoreThanTheBuffers() {
        FleetTraffic traffic = new FleetTraffic(Roster.scaled(Profile.namedForLoad("chargers", folder), 1));
        Away anHour = new Away(traffic, 0, 3_600_000);

        assertThat(traffic.roster().streams())
                .extracting(stream -> Math.round(anHour.queued(stream)) + " " + Math.round(anHour.sentOnReturn(stream)))
                .containsExactly("0 100000", "0 1000", "0 72000", "72000 0", "0 0", "0 1000");
    }

    @Test
    void topicsMayDifferInANumberThatNoPlaceholderGives() throws IOException {
        String two = "{name: a, rate: 1/s, topic: 'up/{id}/pm25'}, {name: b, rate: 1/s, topic: 'up/{id}/pm10'}";
        assertThat(read(FLEET.formatted(two, DOWN)).streams()).hasSize(3);
        assertThatThrownBy(() -> read(FLEET.formatted(two.replace("{id}/pm10", "d-3/pm25"), DOWN)))
                .hasMessageContaining("may name the same topic");
    }

    @Test
    void aTargetIsNamedAsItsOwnFilterNamesIt() throws IOException {
        Profile profile = read(FLEET.replace("in/{id}", "in/no-{client+1:03}").formatted(UP, DOWN));
        assertThat(profile.streams().get(1).topic()).hasToString("in/no-{n+1:03}");
    }

    @ParameterizedTest
    @CsvSource({"200KB,204800", "1.5 kb,1536", "1..2KB,1024..2048", "500..2KB,500..2048", "0,0", "3 B..1MiB,3..1048576"
    })
    void sizesTakeUnits(String written, String bytes) {
        assertThat(Payload.parse(written)).hasToString(bytes);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '`',
            value = {
                "{name: x, rate: 1/s, topic: 'else/{id}'}|nobody can receive the stream 'x'",
                "{name: x, topic: 'up/x'}|needs one of rate, when, at and answers",
                "{name: x, rate: 1/s, at: 5s, topic: 'up/x'}|needs one of",
                "{name: x, rate: 1/s}|needs a topic",
                "{name: down, rate: 1/s, topic: 'up/x'}|two streams have the name",
                "{name: connect, rate: 1/s, topic: 'up/x'}|word of the requirements",
                "{name: x, answers: dwon}|Did you mean 'down'",
                "{name: x, answers: down}|either a topic of its own, or a responseTopic",
                "{name: y, answers: x}, {name: x, rate: 1/s, topic: 'up/{any:c}', responseTopic: r}|stream 'x', the profile has no group 'c'",
                "{name: x, rate: 1/s, topic: 'up/{id}/{any:b}'}|not both",
                "{name: x, rate: 1/s, topic: 'up/x', responseTopic: 'r/{id}'}|nobody answers",
                "{name: x, rate: 1/s, topic: 'up/x', responseTopic: 'r/{id}'}, {name: y, answers: x}|cannot answer 'x'",
                "{name: x, rate: 1/s, topic: 'up/x', to: 120%}|up to 100%",
                "{name: x, rate: 1/s, topic: 'up/x', expiry: 500ms}|whole seconds"
            })
    void aStreamThatCannotWorkIsExplained(String streams, String words) {
        assertThatThrownBy(() -> read(FLEET.formatted(streams, DOWN))).hasMessageContainingAll("profile.yaml", words);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '`',
            value = {
                "comands.p99<1s|Did you mean 'commands'",
                "results.roundTrip.p99<1s|Name the request",
                "telemetry.connect.p99<1s|belong to a group",
                "telemetry.errors=0|all clients together",
                "will.p99<1s|drop"
            })
    void aRequirementOnWhatCannotHappenIsExplained(String rule, String words) {
        assertThatThrownBy(() -> Instrument.LOAD.check(
                        Requirement.parse(List.of(rule)), Profile.namedForLoad("chargers", folder)))
                .hasMessageContaining(words);
    }
}
