package org.brokercast.smc.stats;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import org.brokercast.model.InputException;
import org.brokercast.model.requirement.Verdict;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SprtTest {
    private static final double RATE = 0.05;
    private static final int TRIALS = 1000;
    private static final int CLIENTS = 12;

    /** Three standard deviations of a rate that is estimated from the trials. */
    private static final double AT_MOST = RATE + 3 * Math.sqrt(RATE * (1 - RATE) / TRIALS);

    @ParameterizedTest
    @ValueSource(doubles = {0.05, 0.5, 0.9, 0.99})
    void aRequirementKeepsBothErrorRates(double required) {
        Claim claim = Claim.requirement(required, null, RATE, RATE);

        for (boolean together : List.of(false, true)) {
            assertThat(share(Verdict.HOLDS, claim, required, together)).isLessThan(AT_MOST);
            assertThat(share(Verdict.HOLDS, claim, claim.probability(), together))
                    .isGreaterThan(1 - AT_MOST);
            assertThat(share(Verdict.HOLDS, claim, 1, together)).isEqualTo(1);
            assertThat(share(Verdict.FAILS, claim, 0, together)).isEqualTo(1);
        }
    }

    @ParameterizedTest
    @ValueSource(doubles = {0, 0.1, 0.25, 0.5, 0.75, 0.9, 1})
    void aForecastIsTestedOnBothSides(double forecast) {
        Claim claim = Claim.forecast(forecast, 0.25, RATE, RATE);

        for (boolean together : List.of(false, true)) {
            assertThat(share(Verdict.HOLDS, claim, forecast, together)).isGreaterThan(1 - AT_MOST);
            DoubleStream.of(forecast - 0.25, forecast + 0.25)
                    .filter(truth -> truth >= 0 && truth <= 1)
                    .forEach(truth -> assertThat(share(Verdict.FAILS, claim, truth, together))
                            .isGreaterThan(1 - AT_MOST));
        }
    }

    @Test
    void holdsAfterTheAnnouncedLeastNumberOfSamplesAndNoSooner() {
        Claim claim = Claim.requirement(0.9, null, RATE, RATE);
        Sprt test = new Sprt(claim);
        for (int i = 0; i < claim.leastSamples(); i++) {
            assertThat(test.verdict()).isEqualTo(Verdict.UNDECIDED);
            test.add(1);
        }

        assertThat(test.verdict()).isEqualTo(Verdict.HOLDS);
        assertThat(test.samples()).isEqualTo(56);
    }

    @Test
    void certaintyCannotBeRequired() {
        assertThatThrownBy(() -> Claim.requirement(1, null, RATE, RATE)).isInstanceOf(InputException.class);
    }

    @Test
    void windowsWaitForTheirSlowSessions() {
        List<Double> samples = new ArrayList<>();
        Windows windows = new Windows(8, samples::add);
        IntStream.range(1, 30).forEach(rank -> windows.add(rank, true));
        assertThat(samples).isEmpty();

        windows.add(0, false);

        assertThat(samples).containsExactly(0.5, 1.0, 1.0);
    }

    /** How often a verdict comes. Where clients stall together, a whole round of sessions shares one fate. */
    private static double share(Verdict verdict, Claim claim, double truth, boolean together) {
        SplittableRandom random = new SplittableRandom(1);
        int count = 0;
        for (int trial = 0; trial < TRIALS; trial++) {
            Sprt test = new Sprt(claim);
            Windows windows = new Windows(CLIENTS, test::add);
            boolean success = false;
            for (long rank = 0; rank % CLIENTS != 0 || test.verdict() == Verdict.UNDECIDED; rank++) {
                success = together && rank % CLIENTS != 0 ? success : random.nextDouble() < truth;
                windows.add(rank, success);
            }
            count += test.verdict() == verdict ? 1 : 0;
        }
        return (double) count / TRIALS;
    }
}
