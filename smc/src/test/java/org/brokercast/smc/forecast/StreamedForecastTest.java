package org.brokercast.smc.forecast;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.within;

import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.brokercast.model.Budget;
import org.brokercast.model.InputException;
import org.brokercast.model.Progress;
import org.brokercast.model.Setting;
import org.brokercast.model.lifecycle.Peak;
import org.brokercast.model.lifecycle.Scope;
import org.brokercast.model.recording.Cap;
import org.brokercast.model.session.Operation;
import org.brokercast.model.workload.Profile;
import org.brokercast.smc.stats.Precision;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StreamedForecastTest {
    private static final Forecaster QUEUE = Forecaster.read(Path.of("src/test/resources/queue-v1.json"));
    private static final List<Double> THRESHOLDS_MS = List.of(2.0, 20.0, 80.0, 400.0);
    private static final Precision ROUGH = new Precision(0.3, 0.1);

    private static double[] estimate(MonteCarlo runs, int sessions) {
        return runs.estimate(60, sessions, 0, 0.03, 1, Progress.SILENT, Budget.unlimited());
    }

    @ParameterizedTest
    @CsvSource({
        "thesis,10,600",
        "thesis,10,800",
        "thesis,1,200",
        "telemetry,1,500",
        "fan-out,1,80",
        "reconnect-storm,10,400"
    })
    void aStreamAgreesWithFollowingEveryClient(String name, double slower, int clients) {
        Profile profile = Profile.named(name, Path.of("")).slower(slower);
        for (Scope scope : List.of(Scope.SESSIONS, new Scope(null, Operation.PUBLISH))) {
            double[] followed =
                    estimate(new MonteCarlo(QUEUE.simulator(), clients, profile, scope, THRESHOLDS_MS), 300);
            double[] streamed = estimate(
                    MonteCarlo.streamed(QUEUE.simulator(), clients, profile, Peak.STEADY, scope, THRESHOLDS_MS), 0);

            assertThat(streamed).containsExactly(followed, within(0.1));
        }
    }

    @Test
    void aMillionClientsAreServedAtALowRateAndNotAtAHighOne() {
        Profile telemetry = Profile.named("telemetry", Path.of(""));
        Forecaster wholeCore = QUEUE.under(new Cap(100));

        assertThat(Stream.of(telemetry.slower(600), telemetry)
                        .map(profile -> wholeCore
                                .forecast(1_000_000, profile, List.of(100.0), ROUGH, 1, Progress.SILENT)
                                .forecasts()
                                .get(0)
                                .probability()))
                .satisfiesExactly(
                        calm -> assertThat(calm).isGreaterThan(0.9),
                        overloaded -> assertThat(overloaded).isZero());
    }

    @Test
    void aRegressionKeepsItsLimitAndNamesTheWayPastIt() {
        Forecaster linear = Forecaster.read(Path.of("src/test/resources/linear-v1.json"));

        assertThatThrownBy(() -> linear.checkClients(1_000_000))
                .isInstanceOf(InputException.class)
                .hasMessageContaining(Setting.MODEL.at("queue"));
        assertThatThrownBy(() -> QUEUE.checkClients(2_000_001))
                .isInstanceOf(InputException.class)
                .hasMessageContaining("2000000");
    }
}
