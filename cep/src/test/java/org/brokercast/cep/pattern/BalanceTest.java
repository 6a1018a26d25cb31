package org.brokercast.cep.pattern;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.DoubleRange;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;
import org.junit.jupiter.api.Test;

class BalanceTest {
    @Test
    void theThesisExampleScoresFour() {
        assertThat(Balance.score(List.of(1, 1, 2, 3), Map.of(1, 1.0, 2, 2.0, 3, 1.0)))
                .isEqualTo(4);
        assertThat(Balance.score(List.of(1, 2), Map.of(1, 1.0))).isZero();
    }

    @Property(seed = "1", tries = 200)
    void derivedRatesHaveTheirSumAndScore(
            @ForAll @Size(min = 1, max = 8) List<@IntRange(min = 1, max = 4) Integer> rest,
            @ForAll @DoubleRange(min = 1, max = 1e6) double score) {
        List<Integer> pattern = Stream.concat(Stream.of(7), rest.stream()).toList();

        Map<Integer, Double> rates = Balance.rates(pattern, 1000, score);

        assertThat(Balance.total(rates)).isCloseTo(1000, withinPercentage(1e-6));
        assertThat(Balance.score(pattern, rates)).isCloseTo(score, withinPercentage(1e-4));
        assertThat(rates.get(7)).isGreaterThan(999.999 / pattern.size());
    }

    @Test
    void aRateIsOverTheLastTwentyEvents() {
        ArrivalRates rates = new ArrivalRates();
        IntStream.range(0, 19).forEach(i -> rates.add(0, i * 10_000L));
        assertThat(rates.perType()).isEmpty();

        rates.add(0, 190_000);
        assertThat(rates.perType()).containsEntry(0, 100.0);

        IntStream.rangeClosed(1, 19).forEach(i -> rates.add(0, 190_000 + i * 1000L));
        assertThat(rates.perType()).containsEntry(0, 1000.0);
    }
}
