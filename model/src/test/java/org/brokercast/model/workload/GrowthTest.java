package org.brokercast.model.workload;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.brokercast.model.InputException;
import org.brokercast.model.document.Documents;
import org.brokercast.model.lifecycle.FleetTraffic;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class GrowthTest {
    private static final String REPORTING = """
            groups:
              - {name: devices, count: 1000, stay: true, rate: 1/s, topic: "d/{client}"}
              - {name: backend, count: 2, listen: true, filters: ["d/+"], %s}
            """;
    private static final String COMMANDS = """
            groups:
              - {name: backend, count: 1, fixed: true, stay: true, rate: 100/s, topic: "c/{n}", %s}
              - {name: devices, listen: true, filters: ["c/{client}"], %s}
            """;

    @TempDir
    Path folder;

    private Profile read(String yaml) throws IOException {
        return Profile.read(Files.writeString(folder.resolve("profile.yaml"), yaml));
    }

    private static List<Integer> sizes(Roster roster) {
        return IntStream.range(0, roster.profile().groups().size())
                .mapToObj(roster::size)
                .toList();
    }

    @Test
    void aFixedGroupKeepsItsCountSoTenTimesTheFleetMakesTenTimesTheDeliveries() throws IOException {
        Profile profile = read(REPORTING.formatted("fixed: true"));

        assertThat(sizes(Roster.scaled(profile, 10))).containsExactly(10_000, 2);
        assertThat(sizes(Roster.scaled(profile, 0.1))).containsExactly(100, 2);
        assertThat(sizes(Roster.ofLoad(profile, 500_000))).containsExactly(499_998, 2);
        assertThat(sizes(new Roster(profile, profile.leastClients()))).containsExactly(1, 2);
        assertThat(new FleetTraffic(Roster.scaled(profile, 10)).deliveriesPerSecond())
                .isCloseTo(20_000, within(1e-6));
        assertThat(read(Documents.toYaml(profile))).isEqualTo(profile);
    }

    @Test
    void listenersThatAreNotFixedGrowInProportion() throws IOException {
        Profile profile = read(REPORTING.formatted("fixed: false"));

        assertThat(sizes(Roster.scaled(profile, 10))).containsExactly(10_000, 20);
        assertThat(sizes(Roster.ofLoad(profile.scalable(), 10_020))).containsExactly(10_000, 20);
    }

    @Test
    void aProfileThatDoesNotSayRunsAtItsOwnSizeAndAsksBeforeItsListenersAreMultiplied() throws IOException {
        Profile profile = read(REPORTING.formatted(""));

        assertThat(sizes(Roster.scaled(profile, 1))).containsExactly(1000, 2);
        assertThat(sizes(Roster.ofLoad(profile, 1002))).containsExactly(1000, 2);
        assertThat(sizes(new Roster(profile, 10_020))).as("a stored case").containsExactly(10_000, 20);
        for (Runnable larger : List.<Runnable>of(
                () -> Roster.scaled(profile, 10),
                () -> Roster.ofLoad(profile, 10_020),
                profile::scalable,
                () -> Profile.named("profile.yaml", folder))) {
            assertThatThrownBy(larger::run)
                    .isInstanceOf(InputException.class)
                    .hasMessageContainingAll("'backend'", "fixed: true", "fixed: false");
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            count: 9 | count: 1, stay: true, topic: c, filters: ['d/+']          | true
            count: 9 | count: 2, listen: true, filters: ['$share/all/d/+']       | true
            share: 1 | listen: true, filters: ['d/+']                            | true
            share: 1 | share: 1, listen: true, filters: ['d/+']                  | false
            share: 1 | count: 2, listen: true, filters: ['d/+']                  | false
            count: 9 | listen: true, filters: ['d/+']                            | false
            count: 9 | count: 9, listen: true, filters: ['d/{client}']           | false
            count: 9 | count: 9, idle: true                                      | false
            """)
    void itAsksOnlyWhatTheProfileLeavesOpen(String devices, String other, boolean asks) throws IOException {
        Profile written = read("groups: [{stay: true, topic: 'd/{client}', " + devices + "}, {" + other + "}]");
        Profile profile = read(Documents.toYaml(written));

        if (asks) {
            assertThatThrownBy(() -> Roster.ofLoad(profile, 1000)).hasMessageContaining("'group 2'");
        } else {
            assertThat(Roster.ofLoad(profile.scalable(), 1000).clients()).isEqualTo(1000);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"open-fan-out", "open-fan-in", "open-point-to-point-large", "open-fan-out-large"})
    void theBuiltInBenchmarksScaleAsAWhole(String name) {
        Profile profile = Profile.named(name, folder);

        assertThat(sizes(Roster.scaled(profile, 3)))
                .isEqualTo(profile.groups().stream()
                        .map(group -> 3 * group.count())
                        .toList());
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            {count: 3, fixed: true}                                | every group is fixed
            groups: [{name: a}, {name: b, fixed: true}]            | needs a count
            groups: [{name: a}, {name: b, count: 2, fixed: false}] | a count never grows
            {fixed: true, groups: [{name: a, count: 2}]}           | inside a group
            """)
    void aFixedThatCannotBeKeptToIsRefused(String yaml, String words) {
        assertThatThrownBy(() -> read(yaml)).hasMessageContainingAll("profile.yaml", words);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            topics: 1000 | count: 1000 | 10000 | 10000
            topics: 1000 | count: 1000 | 100   | 100
            topics: 500  | count: 1000 | 4000  | 2000
            qos: 1       | count: 1000 | 1000  | 1000
            qos: 1       | share: 1    | 20    | 20
            topics: 1000 | share: 1    | 5000  | 5000
            """)
    void topicsThatNameClientsFollowTheFleet(String backend, String devices, int count, int topics) throws IOException {
        Profile profile = read(COMMANDS.formatted(backend, devices));
        Roster roster = Roster.ofLoad(profile, count + 1);

        assertThat(roster.group(0).topics()).isEqualTo(topics);
        assertThat(new FleetTraffic(roster).fanOut()).isCloseTo(1, within(1e-9));
        // A search scales the profile of a small fleet again, and a worker reads it from its orders.
        Profile passedOn = read(Documents.toYaml(Roster.ofLoad(profile, 2).profile()));
        assertThat(passedOn).isEqualTo(profile);
        assertThat(Roster.ofLoad(Roster.ofLoad(profile, 2).profile(), count + 1).profile())
                .isEqualTo(roster.profile());
    }

    @Test
    void topicsThatNameNoClientStayAsTheyAre() {
        assertThat(Roster.ofLoad(Profile.named("fan-out", folder), 5000)
                        .group(0)
                        .topics())
                .isEqualTo(10);
    }
}
