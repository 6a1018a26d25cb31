package org.brokercast.smc.queue;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SlicesTest {
    @ParameterizedTest(name = "{0}")
    @CsvSource(textBlock = """
            within a slice,            10.02, 0.05, 10.07
            between two slices,        10.50, 0.05, 12.05
            past the end of a slice,   10.08, 0.05, 12.03
            over many slices,          10.50, 1.05, 32.05
            no work,                   10.50, 0,    10.50
            """)
    void aJobRunsOnlyInTheSlices(String name, double readyMs, double demandMs, double endMs) {
        assertThat(new Slices(0.1, 2, -2).end(readyMs, demandMs)).isCloseTo(endMs, within(1e-9));
    }
}
