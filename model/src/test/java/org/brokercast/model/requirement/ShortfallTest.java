package org.brokercast.model.requirement;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import org.brokercast.model.recording.Setup;
import org.brokercast.model.recording.files.Recording;
import org.brokercast.model.workload.Profile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ShortfallTest {
    @TempDir
    Path folder;

    private Profile profile(String keys) throws IOException {
        return Profile.read(Files.writeString(folder.resolve("profile.yaml"), "{stay: true, rate: 1/s, " + keys + "}"));
    }

    @Test
    void aLoweredQosTakesAwayAPassAndNoFailure() {
        Profile asked = Profile.DEFAULT.withQos(2);
        Shortfall lowered = Shortfall.ofBroker(asked, asked.atMostQos(0));

        assertThat(lowered.limit(Verdict.HOLDS)).isEqualTo(Verdict.UNDECIDED);
        assertThat(lowered.limit(Verdict.FAILS)).isEqualTo(Verdict.FAILS);
        assertThat(Shortfall.ofBroker(asked, asked.atMostQos(2)).limit(Verdict.HOLDS))
                .isEqualTo(Verdict.HOLDS);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "stages: [{hold: 5s}, {spike: 5s, to: 300%}] | true",
                "stages: [{hold: 5s}] | false",
                "connectRate: 100/s | true",
                "connection: {inFlight: 10} | true",
                "connection: {inFlight: 1} | false"
            })
    void aStoredRecordingFallsShortUnlessItSaysThatItFollowsTheProfile(String keys, boolean fallsShort)
            throws IOException {
        Profile asked = profile(keys);

        Setup released = Recording.open(Path.of("src/test/resources/recording-v1"))
                .setup()
                .withProfile(asked);

        assertThat(released.shortfall(asked).any()).isEqualTo(fallsShort);
        assertThat(released.withFollowsProfile(true).shortfall(asked).any()).isFalse();
    }

    @Test
    void aLoadMustLastForAllItsStages() throws IOException {
        Profile asked = profile("stages: [{hold: 10s}, {spike: 5s, to: 300%}]");

        assertThat(Shortfall.ofStages(asked, Duration.ofSeconds(3)).any()).isTrue();
        assertThat(Shortfall.ofStages(asked, Duration.ofSeconds(15)).any()).isFalse();
    }
}
