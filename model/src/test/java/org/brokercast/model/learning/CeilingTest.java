package org.brokercast.model.learning;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import java.util.List;
import java.util.Random;
import java.util.Set;
import org.brokercast.model.session.Feature;
import org.brokercast.model.session.Features;
import org.brokercast.model.session.Operation;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CeilingTest {
    /** A step that no line fits, with noise of a row's own and noise that a hundred rows in a row share. */
    private static Split rows(int count, double ownNoise, double sharedNoise) {
        Random random = new Random(1);
        Dataset.Builder builder = new Dataset.Builder(List.of(Feature.ACTIVE_REQUESTS, Feature.MSG_SIZE));
        double shared = 0;
        for (int row = 0; row < count; row++) {
            shared = row % 100 == 0 ? random.nextGaussian() : shared;
            Features features = new Features();
            features.set(Feature.ACTIVE_REQUESTS, random.nextInt(100));
            features.set(Feature.MSG_SIZE, random.nextInt(10_000));
            builder.add(
                    Operation.PUBLISH,
                    features,
                    (features.get(Feature.ACTIVE_REQUESTS) < 50 ? 9 : 11)
                            + ownNoise * random.nextGaussian()
                            + sharedNoise * shared,
                    0,
                    row);
        }
        Dataset all = builder.build();
        return new Split(all.part(row -> row % 5 > 0), all.part(row -> row % 5 == 0), Set.of(), 0);
    }

    @ParameterizedTest
    @CsvSource({"0, 0, 1", "1, 0, 0.5", "0, 1, 0.5", "2, 0, 0.2"})
    void itIsTheShareOfTheVarianceThatTheInputsMake(double ownNoise, double sharedNoise, double share) {
        assertThat(Ceiling.of(rows(50_000, ownNoise, sharedNoise)).orElseThrow().r2Apart())
                .isCloseTo(share, within(0.04));
    }

    @Test
    void noiseOfARowsOwnLowersBothEstimates() {
        assertThat(Ceiling.of(rows(20_000, 1, 0)).orElseThrow().r2()).isCloseTo(0.5, within(0.04));
    }

    @Test
    void rowsThatAllLieCloseInTimeGiveNone() {
        assertThat(Ceiling.of(rows(200, 1, 0))).isEmpty();
    }
}
