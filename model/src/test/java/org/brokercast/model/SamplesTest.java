package org.brokercast.model;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SamplesTest {
    /** Above the floor, these are Wilks's sample sizes for a one-sided bound at 95 %. */
    @ParameterizedTest
    @CsvSource({"25,20", "50,20", "90,29", "95,59", "5,59", "99,299", "99.9,2995"})
    void aPercentileNeedsMoreSamplesTheFurtherOutItLies(double percentile, long needed) {
        assertThat(Samples.enough(needed, percentile)).isTrue();
        assertThat(Samples.enough(needed - 1, percentile)).isFalse();
    }
}
