package org.brokercast.bench.load;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.TreeSet;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;
import org.brokercast.bench.load.SequenceWindow.Arrival;
import org.junit.jupiter.api.Test;

class SequenceWindowTest {
    private static final double FOREVER = Double.MAX_VALUE;

    @Property(tries = 200, seed = "1")
    void itJudgesEveryArrivalAsASetOfAllNumbersWould(
            @ForAll @Size(max = 400) List<@IntRange(max = 700) Integer> numbers) {
        SequenceWindow window = new SequenceWindow();
        TreeSet<Integer> seen = new TreeSet<>();
        for (int number : numbers) {
            Arrival expected = !seen.add(number)
                    ? Arrival.DUPLICATE
                    : number < seen.last() ? Arrival.OUT_OF_ORDER : Arrival.IN_ORDER;
            assertThat(window.add(number, 0, FOREVER)).isEqualTo(expected);
        }
    }

    @Test
    void endlessLossTakesBoundedMemory() {
        SequenceWindow window = new SequenceWindow();
        for (int number = 1; number < 2_000_000; number += 2) {
            assertThat(window.add(number, number, 1000)).isSameAs(Arrival.IN_ORDER);
        }
        assertThat(window.rememberedBits()).isLessThan(10_000);
    }

    @Test
    void aNumberFarAheadIsDamagedAndTakesNoMemory() {
        SequenceWindow window = new SequenceWindow();
        assertThat(window.add(1 << 30, 0, FOREVER)).isEqualTo(Arrival.DAMAGED);
        assertThat(window.rememberedBits()).isZero();
    }
}
