package org.brokercast.model;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class UnitsTest {
    @ParameterizedTest
    @CsvSource({"50ms,50", "1.5s,1500", "3m,180000", "' 2 S',2000", "250us,0.25", "0,0"})
    void readsTimesInAnyUnit(String text, double ms) {
        assertThat(Units.toMs(Units.parseTime(text))).isEqualTo(ms);
    }

    @ParameterizedTest
    @ValueSource(strings = {"50", "-1s", "1,5s", "ms", "5 parsecs", "999999h"})
    void refusesWhatItWouldHaveToGuess(String text) {
        assertThatThrownBy(() -> Units.parseTime(text))
                .isInstanceOf(InputException.class)
                .hasMessageContaining(text);
    }

    @Test
    void writesNumbersWithoutExponents() {
        assertThat(Units.plain(1e7)).isEqualTo("10000000");
        assertThat(Units.brief(0.0123456)).isEqualTo("0.0123");
        assertThat(Units.clock(Duration.ofSeconds(125))).isEqualTo("2m05s");
    }
}
