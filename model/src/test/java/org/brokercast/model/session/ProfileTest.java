package org.brokercast.model.session;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.brokercast.model.InputException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ProfileTest {
    @TempDir
    Path folder;

    @Test
    void keysThatAreLeftOutKeepTheirDefaults() throws IOException {
        Profile profile = read("\uFEFFThink: 1..2s\r\npayload: 100\r\nweights: {publish: 9}\r\n");

        assertThat(profile)
                .isEqualTo(new Profile(
                        new Think(1000, 2000), new Weights(1, 3, 9, 2, 1), 100, new Payload(100, 100), 1, 10));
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
                "payload: 4|between 12",
                "weights: {publish: 0, disconnect: 0, subscribe: 0}|nothing to do",
                "weights: {publish: -1}|from 0",
                "{qos: 1, qos: 2}|Duplicate",
                "[1]|keys and values"
            })
    void aBadValueIsExplained(String yaml, String words) {
        assertThatThrownBy(() -> read(yaml))
                .isInstanceOf(InputException.class)
                .hasMessageContainingAll("profile.yaml", words);
    }

    private Profile read(String yaml) throws IOException {
        return Profile.read(Files.writeString(folder.resolve("profile.yaml"), yaml));
    }
}
