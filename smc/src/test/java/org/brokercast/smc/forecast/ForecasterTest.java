package org.brokercast.smc.forecast;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.brokercast.model.InputException;
import org.brokercast.model.Progress;
import org.brokercast.model.Setting;
import org.brokercast.model.cost.ModelKind;
import org.brokercast.model.lifecycle.Scope;
import org.brokercast.model.recording.Cap;
import org.brokercast.model.requirement.Requirement;
import org.brokercast.model.workload.Payload;
import org.brokercast.model.workload.Profile;
import org.brokercast.model.workload.Think;
import org.brokercast.model.workload.Weights;
import org.brokercast.smc.stats.Precision;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class ForecasterTest {
    private static final Precision ROUGH = new Precision(0.15, 0.05);

    @TempDir
    Path folder;

    @ParameterizedTest
    @EnumSource(ModelKind.class)
    void aModelOfVersion1OpensAndForecasts(ModelKind kind) {
        Forecaster forecaster = read(kind);

        List<Forecast> forecasts = forecaster
                .forecast(20, Profile.DEFAULT, List.of(0.001, 10_000.0), ROUGH, 1, Progress.SILENT)
                .forecasts();

        assertThat(forecaster.stored().kind()).isEqualTo(kind);
        assertThat(forecasts).extracting(Forecast::probability).containsExactly(0.0, 1.0);
    }

    @Test
    void theIntervalHoldsMoreThanSamplingError() {
        Forecast forecast = read(ModelKind.QUEUE)
                .forecast(100, Profile.DEFAULT, List.of(10.0), Precision.DEFAULT, 1, Progress.SILENT)
                .forecasts()
                .get(0);

        assertThat(forecast.low()).isLessThan(forecast.samplingLow() - 0.02);
        assertThat(forecast.high()).isGreaterThan(forecast.samplingHigh() + 0.02);
    }

    @Test
    @Tag("slow")
    void capacityIsWhereTheForecastCrossesTheRequirementAndGrowsWithTheCap() {
        Forecaster forecaster = read(ModelKind.QUEUE);

        Capacity capacity = capacityOf(forecaster);

        assertThat(probability(forecaster, capacity.clients())).isGreaterThanOrEqualTo(0.9);
        assertThat(probability(forecaster, capacity.clients() * 11 / 10)).isLessThan(0.9);
        assertThat(capacity.clients()).isStrictlyBetween(capacity.low(), capacity.high());
        assertThat(capacityOf(forecaster.under(new Cap(10))).clients()).isGreaterThan(2 * capacity.low());
    }

    @Test
    void aQuestionOutsideTheRecordingSaysWhatToRecord() {
        Forecaster forecaster = read(ModelKind.QUEUE);
        Profile heavy = new Profile(new Think(0, 500), Weights.DEFAULT, 100, new Payload(5000, 5000), 2, 10);

        assertThat(forecaster.warnings(List.of(100), Profile.DEFAULT)).isEmpty();
        assertThat(forecaster.warnings(List.of(100, 2000), Profile.DEFAULT))
                .singleElement()
                .asString()
                .contains("Record with " + Setting.CLIENTS.at(2000) + " ");
        assertThat(forecaster.warnings(List.of(100), heavy))
                .singleElement()
                .asString()
                .contains("payload size, QoS");
        assertThat(forecaster.under(new Cap(10)).warnings(List.of(200), Profile.DEFAULT))
                .singleElement()
                .asString()
                .contains(Setting.CPU.at(10));
    }

    @Test
    void aSlowKindSaysBeforehandHowLongItTakes() {
        List<String> notes = new ArrayList<>();
        Progress listener = new Progress() {
            @Override
            public void note(String message) {
                notes.add(message);
            }
        };

        Stream.of(ModelKind.values())
                .forEach(kind -> read(kind).announce(List.of(100), Profile.DEFAULT, ROUGH, listener));

        assertThat(notes).hasSize(2).allMatch(note -> note.matches("(gru|mlp-sequence) is slow.* about \\d.*"));
    }

    @Test
    void aRegressionCannotForecastAnotherCap() {
        assertThatThrownBy(() -> read(ModelKind.LINEAR).under(new Cap(10)))
                .isInstanceOf(InputException.class)
                .hasMessageContaining(Setting.MODEL.at("queue"));
    }

    @Test
    void aDamagedModelIsRefusedByName() throws IOException {
        String whole = Files.readString(fixture(ModelKind.QUEUE));
        for (String damaged : List.of(
                whole.substring(0, whole.length() / 2),
                whole.replace("\"wake\"", "\"wok\""),
                whole.replace("\"origin\"", "\"other\""),
                "[".repeat(100_000))) {
            Path file = Files.writeString(folder.resolve("damaged.json"), damaged);

            assertThatThrownBy(() -> Forecaster.read(file))
                    .isInstanceOf(InputException.class)
                    .hasMessageContaining("damaged.json");
        }
    }

    private static Capacity capacityOf(Forecaster forecaster) {
        return Capacity.search(
                        forecaster,
                        Profile.DEFAULT,
                        List.of(Requirement.Percentile.of(Scope.SESSIONS, 0.9, 50)),
                        ROUGH,
                        1,
                        Progress.SILENT)
                .orElseThrow();
    }

    private static double probability(Forecaster forecaster, int clients) {
        return forecaster
                .forecast(clients, Profile.DEFAULT, List.of(50.0), ROUGH, 1, Progress.SILENT)
                .forecasts()
                .get(0)
                .probability();
    }

    private static Forecaster read(ModelKind kind) {
        return Forecaster.read(fixture(kind));
    }

    private static Path fixture(ModelKind kind) {
        return Path.of("src/test/resources/" + kind + "-v1.json");
    }
}
