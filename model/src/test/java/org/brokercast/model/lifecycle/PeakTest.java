package org.brokercast.model.lifecycle;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import org.brokercast.model.recording.MemoryCosts;
import org.brokercast.model.workload.Profile;
import org.brokercast.model.workload.Roster;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PeakTest {
    private static final MemoryCosts MEMORY = new MemoryCosts(1e7, 1000, 300, 200, null, null, 400.0);

    @TempDir
    Path folder;

    private Profile fleet(String stages, String devices, String backend) throws IOException {
        return Profile.read(Files.writeString(folder.resolve("profile.yaml"), """
                stages: [%s]
                groups:
                  - {name: backend, count: 2, listen: true, filters: ["d/+"], %s}
                  - {name: devices, stay: true, rate: 1/s, payload: 20000, %s}
                """.formatted(stages, backend, devices)));
    }

    private static MemoryCosts.Part part(Profile profile, String name) {
        return MEMORY.parts(profile, 3002, 100).stream()
                .filter(part -> part.name().equals(name))
                .findAny()
                .orElse(new MemoryCosts.Part(name, 0, 0));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            {hold: 1s}                                                      | 1.0
            {hold: 1s}, {spike: 1s, to: 300%}, {hold: 1s}                   | 3.0
            {ramp: 1s, to: 200%}, {spike: 1s, to: 150%}, {ramp: 1s, to: 0%} | 2.0
            {ramp: 1s, to: 50%}, {hold: 1s}                                 | 0.5
            {hold: 1s}, {ramp: 1s, to: 50%}                                 | 1.0
            {ramp: 1s}                                                      | 1.0
            {spike: 1s, to: 300%}, {drop: 30%}, {hold: 1s}                  | 3.0 1.0
            {drop: 30%}, {spike: 1s, to: 300%}                              | 3.0 3.0
            {drop: 0%}, {hold: 1s}                                          | 1.0
            """)
    void thePeaksAreTheHighestRatesAndEachDropAtItsOwnLevel(String stages, String levels) throws IOException {
        Profile profile = fleet(stages, "topic: 'd/{client}'", "");
        List<Peak> peaks = Peak.all(profile);

        assertThat(peaks.stream().map(peak -> Double.toString(peak.level())).collect(Collectors.joining(" ")))
                .isEqualTo(levels);
        assertThat(new FleetTraffic(Roster.ofLoad(peaks.get(0).lasting(profile), 1002)).publishesPerSecond())
                .isCloseTo(1000 * peaks.get(0).level(), within(1e-6));
    }

    @Test
    void dropsAtOneMomentAddUpInTheGroupsThatTheyName() throws IOException {
        Profile profile = fleet("{drop: 10%}, {drop: 20%, group: Devices}, {hold: 1s}", "topic: 'd/{client}'", "");
        Peak peak = Peak.all(profile).get(1);
        Roster roster = Roster.ofLoad(profile, 1002);

        assertThat(List.of(peak.returning(roster, 0), peak.returning(roster, 1)))
                .containsExactly(0, 300);
    }

    @Test
    void theMemoryHoldsAStallAtThePeakAndWhatDroppedSubscribersMiss() throws IOException {
        String stages = "{spike: 1s, to: 500%}, {hold: 1s}";
        String drop = "{drop: 50%, group: backend}, {hold: 1s}";
        String devices = "topic: 'd/{client}'";

        assertThat(part(fleet(stages, devices, ""), "queued messages").count()).isCloseTo(3000, within(1e-6));
        assertThat(part(
                                fleet(drop, devices, "connection: {session: kept, reconnect: 4s..8s}"),
                                "messages for dropped clients")
                        .count())
                .isCloseTo(12_000, within(1e-6));
        assertThat(part(fleet(drop, devices, ""), "messages for dropped clients")
                        .count())
                .isZero();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            topic: 'd/{client}', message: {retain: true}                                         | 3000 | 20410
            topic: 'd/{n}', topics: 50, message: {retain: true}                                  | 50   | 20405
            topic: 'd/{client}', connection: {will: {topic: 'w/{client}', retain: true}}         | 3000 | 417
            topic: 'd/{client}', message: {retain: true}, connection: {will: {topic: 'd/{client}', retain: true}} | 3000 | 20410
            topic: 'd/{client}'                                                                  | 0    | 0
            """)
    void eachTopicHoldsOneRetainedMessage(String devices, double count, double eachBytes) throws IOException {
        assertThat(part(fleet("", devices, ""), "retained messages"))
                .isEqualTo(new MemoryCosts.Part("retained messages", count, eachBytes));
    }

    @Test
    void retainedMessagesThatWentIntoTheCostOfAConnectionAreNotCountedTwice() throws IOException {
        Roster measured = Roster.ofLoad(fleet("", "topic: 'd/{client}', message: {retain: true}", ""), 1000);

        assertThat(new MemoryCosts(1e7, 21_000, 300, 200, null, null, null)
                        .apartFrom(measured)
                        .connection())
                .isCloseTo(21_000 - 20_000 * 0.998, within(1e-6));
        assertThat(new MemoryCosts(1e7, 21_000, 300, 200, null, null, 400.0)
                        .apartFrom(measured)
                        .connection())
                .isEqualTo(21_000);
    }
}
