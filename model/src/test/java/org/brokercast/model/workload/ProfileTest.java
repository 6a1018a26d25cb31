package org.brokercast.model.workload;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.brokercast.model.InputException;
import org.brokercast.model.document.Documents;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ProfileTest {
    @TempDir
    Path folder;

    @Test
    void keysThatAreLeftOutKeepTheirDefaultsButAWeightThatIsLeftOutIs0() throws IOException {
        Profile profile = read("\uFEFFThink: 1..2s\r\npayload: 100\r\nweights: {publish: 9}\r\n");

        assertThat(profile)
                .isEqualTo(new Profile(
                        new Think(1000, 2000), new Weights(1, 0, 9, 0, 0), 100, new Payload(100, 100), 1, 10));
    }

    @Test
    void aMisspeltKeyNamesItsLineAndTheNearestKey() {
        assertThatThrownBy(() -> read("qos: 1\ntopcs: 5\nlength: 3\n"))
                .hasMessageContainingAll("profile.yaml, line 2", "topcs", "'topics'");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "think: 500|not a time",
                "think: 5..1ms|lower bound",
                "qos: 3|0, 1 or 2",
                "topics: 1.5|'topics'",
                "payload: 17MB|between 0",
                "weights: {publish: 0, disconnect: 0, subscribe: 0}|nothing to do",
                "weights: {publish: -1}|from 0",
                "{qos: 1, qos: 2}|Duplicate",
                "[1]|keys and values",
                "{think: 5ms, rate: 1/s}|not both",
                "groups: [{listen: true, filters: ['#']}]|more than listen",
                "groups: [{name: a}, {name: A}]|same name",
                "{topic: 'a/{n}', filters: ['b/#']}|matches no group",
                "{topic: 'a/{n}', filters: ['a/#', 'a/+']}|one copy or two",
                "{filters: ['a#']}|not a topic filter"
            })
    void aBadValueIsExplained(String yaml, String words) {
        assertThatThrownBy(() -> read(yaml))
                .isInstanceOf(InputException.class)
                .hasMessageContainingAll("profile.yaml", words);
    }

    @Test
    void aWillsQosCountsAndIsLoweredWithTheRest() throws IOException {
        String yaml = "{qos: %d, connection: {will: {topic: gone, qos: %d, retain: true}}}";
        Profile profile = read(yaml.formatted(0, 2));

        assertThat(profile.highestQos()).isEqualTo(2);
        assertThat(profile.atMostQos(1)).isEqualTo(read(yaml.formatted(0, 1)));
        assertThat(read(yaml.formatted(2, 0)).atMostQos(1)).isEqualTo(read(yaml.formatted(1, 0)));
    }

    private Profile read(String yaml) throws IOException {
        return Profile.read(Files.writeString(folder.resolve("profile.yaml"), yaml));
    }

    @ParameterizedTest
    @ValueSource(strings = {"thesis", "fan-out", "reconnect-storm", "telemetry"})
    void aBuiltInProfileIsTheSameOnceItHasBeenWritten(String name) throws IOException {
        Profile profile = Profile.named(name, folder);

        assertThat(read(Documents.toYaml(profile))).isEqualTo(profile);
        assertThat(profile.equals(Profile.DEFAULT)).isEqualTo(name.equals("thesis"));
    }

    @Test
    void countsAreFilledFirstAndSharesTakeTheRest() throws IOException {
        Profile profile = read("groups: [{name: a, share: 3}, {name: b, share: 1}, {name: c, count: 2}]");
        Roster roster = new Roster(profile, 102);

        assertThat(List.of(roster.size(0), roster.size(1), roster.size(2))).containsExactly(75, 25, 2);
        assertThatThrownBy(() -> profile.check(3)).hasMessageContaining("at least 4 clients");
    }

    @ParameterizedTest
    @CsvSource({
        "'#',true",
        "a/#,true",
        "a/+/b,true",
        "+/+/+,true",
        "a/7/b,true",
        "a/7/b/#,true",
        "a/+,false",
        "a/8/b,false",
        "a/07/b,false",
        "a/7/b/+,false",
        "A/#,false"
    })
    void filtersMatchByTheRulesOfMqtt(String filter, boolean matches) {
        int matched = new TopicPattern("a/{n}/b").matchedBy(filter);

        assertThat(matched == TopicPattern.ALL || matched == 7).isEqualTo(matches);
    }
}
