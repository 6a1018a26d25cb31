package org.brokercast.model.capture;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.withinPercentage;

import java.nio.file.Path;
import org.brokercast.model.capture.LearnedFleet.Sent;
import org.brokercast.model.workload.Rhythm;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class RateLearningTest {
    private static Sent stream(LearnedFleet fleet, String name) {
        return fleet.streams().stream()
                .filter(stream -> stream.name().equals(name))
                .findFirst()
                .orElseThrow(() -> new AssertionError(fleet.yaml()));
    }

    @ParameterizedTest
    @EnumSource(Rhythm.class)
    void findsRateAndRhythmWithFineAndWholeSeconds(Rhythm rhythm, @TempDir Path folder) {
        for (boolean whole : new boolean[] {false, true}) {
            Traffic traffic = new Traffic(95).every(10, rhythm, 1000, 0, i -> "meters/" + i + "/data");
            Sent data = stream((whole ? traffic.inWholeSeconds() : traffic).learn(folder), "data");

            assertThat(data.arrivals()).isEqualTo(rhythm);
            assertThat(data.perSecond()).isCloseTo(100, withinPercentage(3));
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"bc0k3x9zq1/", ""})
    void aFleetsStartDoesNotLowerItsRates(String run, @TempDir Path folder) {
        Traffic traffic = new Traffic(22).every(1, Rhythm.RANDOM, 1000, 6, i -> run + "ev/c-" + i + "/data");
        for (int i = 0; i < 1000; i++) {
            traffic.at(i * 0.006, run + "ev/c-" + i + "/status");
        }
        LearnedFleet fleet = traffic.learn(folder);

        assertThat(stream(fleet, "data").topic()).isEqualTo("ev/{id}/data");
        assertThat(stream(fleet, "data").perSecond()).isCloseTo(1000, withinPercentage(3));
        assertThat(fleet.yaml()).contains("name: status, when: connect");
    }

    @Test
    void theRetainedFloodIsNoRateButCountsSilentDevices(@TempDir Path folder) {
        LearnedFleet fleet = new Traffic(30)
                .stored(400, i -> "lamps/" + i + "/state")
                .every(5, 100, i -> "lamps/" + i + "/state")
                .every(1, 5, i -> "$SYS/broker/load/" + i)
                .learn(folder);

        assertThat(fleet.devices()).isEqualTo(400);
        assertThat(fleet.streams()).hasSize(1);
        assertThat(stream(fleet, "state").retain()).isTrue();
        assertThat(stream(fleet, "state").share()).isEqualTo(0.25);
        assertThat(fleet.perSecond()).isCloseTo(20, withinPercentage(2));
    }

    @Test
    void twoSizesKeepTheirMeanAndTwoQosTheirRates(@TempDir Path folder) {
        Traffic traffic = new Traffic(30);
        int[] sent = {0};
        traffic.bytes = draw -> sent[0]++ % 50 == 0 ? 50_020 : 20;
        traffic.every(1, 100, i -> "cams/" + i + "/data");
        traffic.qos = 2;
        traffic.every(10, 100, i -> "cams/" + i + "/data");
        LearnedFleet fleet = traffic.learn(folder);

        assertThat(fleet.streams()).extracting(Sent::qos).containsExactly(1, 2);
        assertThat(fleet.streams().get(0).meanBytes()).isCloseTo(1020, withinPercentage(1));
        assertThat(fleet.streams().get(1).perSecond()).isCloseTo(10, withinPercentage(2));
    }

    @Test
    void aRolloutIsOneEvent(@TempDir Path folder) {
        Traffic traffic = new Traffic(60).every(5, 100, i -> "ev/" + i + "/data");
        for (int i = 0; i < 10; i++) {
            traffic.at(40 + i * 0.01, "ev/" + i + "/firmware");
        }

        assertThat(traffic.learn(folder).yaml()).contains("at: 40s, to: 10%, topic: \"ev/{each:ev}/firmware\"");
    }

    @Test
    void aCaptureWithoutLiveMessagesIsRefused(@TempDir Path folder) {
        assertThatThrownBy(() -> new Traffic(1).stored(5, i -> "a/" + i).learn(folder))
                .hasMessageContaining("only the retained messages");
    }
}
