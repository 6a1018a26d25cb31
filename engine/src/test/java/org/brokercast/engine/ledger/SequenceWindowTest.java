package org.brokercast.engine.ledger;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.TreeSet;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;
import org.junit.jupiter.api.Test;

class SequenceWindowTest {
    @Property(tries = 200, seed = "1")
    void itJudgesEveryArrivalAsASetOfAllNumbersWould(
            @ForAll @Size(max = 400) List<@IntRange(max = 700) Integer> numbers,
            @ForAll @IntRange(min = Integer.MAX_VALUE - 900) int first,
            @ForAll @IntRange(max = 700) int from,
            @ForAll @IntRange(max = 300) int count) {
        SequenceWindow window = new SequenceWindow(first);
        TreeSet<Integer> seen = new TreeSet<>();
        for (int number : numbers) {
            Arrival expected = !seen.add(number)
                    ? Arrival.DUPLICATE
                    : number < seen.last() ? Arrival.OUT_OF_ORDER : Arrival.IN_ORDER;

            assertThat(window.add(first + number)).isEqualTo(expected);
            assertThat(window.missing(first + from, count))
                    .isEqualTo(count - seen.subSet(from, from + count).size());
        }
    }

    @Test
    void endlessLossTakesBoundedMemory() {
        SequenceWindow window = new SequenceWindow(0);
        for (int number = 1; number < 200_000; number += 2) {
            assertThat(window.add(number)).isSameAs(Arrival.IN_ORDER);
            window.forgetOld(number, 1000, number);
        }

        assertThat(window.rememberedBits()).isBetween(1000, 10_000);
        assertThat(window.add(199_000)).isSameAs(Arrival.OUT_OF_ORDER);
        assertThat(window.add(197_000)).isSameAs(Arrival.DUPLICATE);
    }

    @Test
    void itForgetsNothingAboveItsLimitAndNothingThatWasNotOvertaken() {
        SequenceWindow window = new SequenceWindow(0);
        window.add(10);
        window.forgetOld(0, 1000, 5);
        window.forgetOld(1000, 1000, 50);
        assertThat(window.missing(0, 60)).isEqualTo(59);

        window.forgetOld(1001, 1000, 50);
        assertThat(window.missing(0, 60)).isEqualTo(54);

        window.add(55);
        window.forgetOld(3000, 1000, 50);
        assertThat(window.missing(0, 60)).isEqualTo(48);
    }

    @Test
    void aNumberFarAheadIsDamagedAndTakesNoMemory() {
        SequenceWindow window = new SequenceWindow(7);

        assertThat(window.add(7 + (1 << 27))).isEqualTo(Arrival.DAMAGED);
        assertThat(window.rememberedBits()).isZero();
    }
}
