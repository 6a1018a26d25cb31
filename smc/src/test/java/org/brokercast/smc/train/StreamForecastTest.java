package org.brokercast.smc.train;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.brokercast.model.Progress;
import org.brokercast.model.recording.Cap;
import org.brokercast.model.requirement.Requirement;
import org.brokercast.model.session.Operation;
import org.brokercast.model.workload.Profile;
import org.brokercast.smc.forecast.Outlook;
import org.brokercast.smc.stats.Precision;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A message and its delivery take 0.051 ms on the made-up broker of {@link SizeTrainingTest}. */
class StreamForecastTest {
    private static final String METERS = """
            groups:
              - name: meters
                count: 10000
                filters: ["in/{id}"]
                streams:
                  - {name: readings, rate: 1/10s, arrivals: %s, topic: "up/{id}", payload: 20}
                  - {name: results, answers: commands, after: 10..30ms}
              - name: backend
                count: 1
                fixed: true
                filters: ["up/+"]
                streams: [{name: commands, rate: 20/s, topic: "in/{any:meters}", responseTopic: results}]
            """;

    @TempDir
    Path folder;

    private String fleet = METERS;

    private Outlook forecast(String arrivals, String rule) throws IOException {
        Profile profile = Profile.read(Files.writeString(folder.resolve("p.yaml"), fleet.formatted(arrivals)));
        Requirement.Percentile asked = (Requirement.Percentile) Requirement.parse(rule);
        return SizeTrainingTest.learned(1, 1)
                .atPeak()
                .under(new Cap(100))
                .about(asked.scope())
                .forecast(10_001, profile, List.of(asked.limitMs()), new Precision(0.25, 0.1), 1, Progress.SILENT);
    }

    private double medianMs(String arrivals, String rule) throws IOException {
        return forecast(arrivals, rule).latencies().of(Operation.PUBLISH).percentileMs(50);
    }

    @Test
    void aRoundTripIncludesTheTimeToAnswer() throws IOException {
        assertThat(medianMs("even", "commands.roundTrip.p99<1s")).isCloseTo(20.3, within(1.0));
    }

    @Test
    void metersOnTheClockWaitForEachOther() throws IOException {
        assertThat(medianMs("random", "readings.p99<1s")).isLessThan(1);
        assertThat(medianMs("clock", "readings.p99<1s")).isCloseTo(510.0 / 2, withinPercentage(20));
    }

    @Test
    void theAnswersToABurstAddToItsWork() throws IOException {
        fleet = METERS.replace("rate: 20/s", "rate: 1/20s")
                .replace("any:", "each:")
                .replace("after: 10..30ms", "qos: 1");
        assertThat(medianMs("even", "commands.roundTrip.p99<9s")).isCloseTo(2 * 510.0 / 2, withinPercentage(20));
    }

    /** The commands are in time unless they fall into the first 410 ms of the 10 s after a burst. */
    @Test
    void aRuleWithoutANameIsAboutTheWorstStream() throws IOException {
        assertThat(forecast("clock", "commands.p99<100ms").forecasts().get(0).probability())
                .isCloseTo(0.96, within(0.015));
        assertThat(forecast("clock", "p99<100ms").forecasts().get(0).probability())
                .isCloseTo(0.2, within(0.06));
    }
}
