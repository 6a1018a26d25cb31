package org.brokercast.cep.node;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.brokercast.cep.pattern.EventPattern;
import org.brokercast.cep.predict.Demand;
import org.brokercast.cep.predict.NodeModel;
import org.brokercast.model.learning.Range;
import org.brokercast.model.neural.Layer;
import org.brokercast.model.neural.Perceptron;
import org.junit.jupiter.api.Test;

class ShedderTest {
    private static final List<EventPattern> PATTERNS =
            List.of(new EventPattern(false, List.of(0, 1, 2), Duration.ofSeconds(1)));
    private static final Demand NEIGHBOUR = demand(17, 17);

    /** The logarithm of its p95 rises evenly with the root of the node's visits: 1 at none, and 9 at four million. */
    private static final NodeModel MODEL = model();

    private static NodeModel model() {
        Perceptron network = new Perceptron(
                Perceptron.Function.IDENTITY,
                Collections.nCopies(4, new Range(0, 2000)),
                new Layer(new float[][] {{0}, {0.25f}, {0}, {0}}, new float[] {0.5f}),
                new Layer(new float[][] {{1}}, new float[1]),
                new Range(1, 9));
        return new NodeModel("", 1, "", List.of(PATTERNS), network, network, network);
    }

    private static Demand demand(double plentiful, double scarce) {
        return new Demand(PATTERNS, Map.of(0, plentiful, 1, scarce, 2, scarce));
    }

    @Test
    void aLoadWithinTheBoundLosesNothing() {
        List<Demand> offered = List.of(demand(500, 100), NEIGHBOUR);

        assertThat(new Shedder(MODEL).keep(offered, 200, 0)).isEqualTo(offered);
    }

    @Test
    void theSurplusGoesFirstAndNoMoreOfItThanNeeded() {
        List<Demand> offered = List.of(demand(2000, 100), NEIGHBOUR);

        List<Demand> kept = new Shedder(MODEL).keep(offered, 200, 0);

        assertThat(kept.get(1)).isEqualTo(NEIGHBOUR);
        assertThat(kept.get(0).rates()).containsEntry(1, 100.0).containsEntry(2, 100.0);
        assertThat(MODEL.worstP95Ms(offered, offered)).isGreaterThan(200);
        assertThat(MODEL.worstP95Ms(offered, kept)).isBetween(70.0, 200.0);
    }

    @Test
    void aBacklogThatTheModelDidNotForeseeMakesItShed() {
        assertThat(new Shedder(MODEL)
                        .keep(List.of(demand(500, 100)), 200, 190)
                        .get(0)
                        .rate())
                .isLessThan(700);
    }
}
